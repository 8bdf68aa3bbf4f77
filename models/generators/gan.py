"""Adversarial training of the code generator on one writer's measured codes."""

import numpy as np
import torch
from torch.nn.functional import leaky_relu, softplus

from models.checkpoint import Checkpoint
from models.generators.codes import generate, prior_weights
from models.protocols import Monitor, TrainingOptions
from signatures.types import Floats

_EPOCHS = 30
_STEPS_AN_EPOCH = 8
_BATCH = 128
_CRITIC_WIDTH = 64
_LEARNING_RATE = 6e-3
# How many references the prior is worth, for the directions in which a writer varies and for the amount.
_PRIOR_DIRECTIONS, _PRIOR_AMOUNT = 4, 1.5


def train_codes(codes: Floats, options: TrainingOptions, monitor: Monitor) -> Checkpoint:
    """`codes` has a row for each reference, measured from the mean of them all."""
    rng = np.random.default_rng(options.seed)
    known, size = codes.shape
    epochs = options.epochs or _EPOCHS

    def tensor(values: Floats) -> torch.Tensor:
        return torch.tensor(values, dtype=torch.float32, device=monitor.device)

    weights = {name: tensor(values).requires_grad_() for name, values in prior_weights(size, options.seed).items()}
    critic = [
        tensor(rng.normal(0, spread, shape)).requires_grad_()
        for spread, shape in ((size**-0.5, (size, _CRITIC_WIDTH)), (0, _CRITIC_WIDTH), (0, _CRITIC_WIDTH), (0, size))
    ]
    generator_optimiser, critic_optimiser = (
        torch.optim.Adam(group, _LEARNING_RATE, (0.5, 0.99), weight_decay=1e-3, fused=True)
        for group in (list(weights.values()), critic)
    )

    def judge(batch: torch.Tensor) -> torch.Tensor:
        hidden, bias, output, squares = critic
        # The squares let it see too little variety at once, which a few rectifiers are slow to learn.
        return leaky_relu(batch @ hidden + bias, 0.2) @ output + (batch.square() - 1) @ squares

    losses: dict[str, list[float]] = {"generator": [], "discriminator": []}
    for epoch in range(epochs):
        for optimiser in (generator_optimiser, critic_optimiser):
            optimiser.param_groups[0]["lr"] = _LEARNING_RATE * (1 - epoch / epochs)
        shape = (_STEPS_AN_EPOCH, _BATCH, size)
        for real, noise in zip(tensor(_examples(codes, rng)), tensor(rng.standard_normal(shape)), strict=True):
            made = generate(weights, noise)
            critic_loss = softplus(-judge(real)).mean() + softplus(judge(made.detach())).mean()
            _descend(critic_optimiser, critic_loss)
            generator_loss = softplus(-judge(made)).mean()
            _descend(generator_optimiser, generator_loss)
        losses["generator"].append(generator_loss.item())
        losses["discriminator"].append(critic_loss.item())
        monitor.progress((epoch + 1) / epochs)
    trained = {name: values.detach().cpu().numpy() for name, values in weights.items()}
    return Checkpoint(trained, {"known": known, "losses": losses})


def _examples(codes: Floats, rng: np.random.Generator) -> Floats:
    """An epoch of the writer's codes, blurred by the prior so that memorising them cannot win."""
    known, size = codes.shape
    freedom = known - 1
    trust = freedom / (freedom + _PRIOR_DIRECTIONS)
    measured = float(np.sum(codes**2)) / size
    amount = np.sqrt((measured + _PRIOR_AMOUNT) / (freedom + _PRIOR_AMOUNT))
    directions = codes * np.sqrt(known / max(measured, 1e-6))
    picks = rng.integers(known, size=(_STEPS_AN_EPOCH, _BATCH))
    own = directions[picks] * rng.choice([-1, 1], (*picks.shape, 1))
    return np.asarray(amount * (np.sqrt(trust) * own + np.sqrt(1 - trust) * rng.standard_normal(own.shape)))


def _descend(optimiser: torch.optim.Optimizer, loss: torch.Tensor) -> None:
    optimiser.zero_grad()
    loss.backward(inputs=optimiser.param_groups[0]["params"])
    optimiser.step()
