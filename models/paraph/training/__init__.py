"""What every trained model uses: steps, devices and checkpoints."""
