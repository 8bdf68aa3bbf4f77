"""From what a device or scanner recorded to the signature alone. What is already clean passes unchanged."""
