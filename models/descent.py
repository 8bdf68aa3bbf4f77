"""One step of training, for either side of a GAN."""

import torch


def descend(optimiser: torch.optim.Optimizer, loss: torch.Tensor) -> None:
    """Computes gradients for this optimiser's weights alone."""
    torch.autograd.backward(loss, inputs=optimiser.param_groups[0]["params"])
    optimiser.step()
    optimiser.zero_grad()
