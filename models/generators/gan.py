"""Adversarial training of the code generator on one writer's measured codes."""

from collections.abc import Callable

import numpy as np
import torch
from torch.nn.functional import softplus

from models.descent import descend
from models.generators.codes import LATENT, CodeGenerator, generate, likely_unsteadiness, prior_weights
from signatures.types import Floats

EPOCHS = 20
_STEPS_AN_EPOCH = 8
_BATCH = 256
_CRITIC_WIDTH = 64
_LEARNING_RATE = 1.5e-2
_MATCHING = 3
_PRIOR_DIRECTIONS = 4  # how many references the prior is worth, for the directions in which a writer varies


def train_codes(
    codes: Floats, seed: int, epochs: int, device: str, progress: Callable[[float], None]
) -> tuple[CodeGenerator, dict[str, list[float]]]:
    """`codes` has a row for each reference, measured from the mean of them all. Also returns the loss curves."""
    rng = np.random.default_rng(seed)
    known, size = codes.shape

    def tensor(values: Floats) -> torch.Tensor:
        return torch.tensor(values, dtype=torch.float32, device=device)

    weights = {name: tensor(values).requires_grad_() for name, values in prior_weights(size).items()}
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
        return (batch @ hidden + bias).abs() @ output + (batch.square() - 1) @ squares

    losses: dict[str, list[float]] = {"generator": [], "discriminator": []}
    for epoch in range(epochs):
        for optimiser in (generator_optimiser, critic_optimiser):
            optimiser.param_groups[0]["lr"] = _LEARNING_RATE * (1 - epoch / epochs)
        shape = (_STEPS_AN_EPOCH, _BATCH, LATENT + size)
        for real, noise in zip(tensor(_examples(codes, rng)), tensor(rng.standard_normal(shape)), strict=True):
            made = generate(weights, noise)
            critic_loss = softplus(-judge(real)).mean() + softplus(judge(made.detach())).mean()
            descend(critic_optimiser, critic_loss)
            # Matching second moments as well stops the two from circling each other in so short a training.
            # Taking each half of the batch once keeps its sampling noise from counting as a mismatch.
            first, second = (_moments(a) - _moments(b) for a, b in zip(made.chunk(2), real.chunk(2), strict=True))
            mismatch = (first * second).sum() / size
            generator_loss = softplus(-judge(made)).mean() + _MATCHING * mismatch
            descend(generator_optimiser, generator_loss)
        losses["generator"].append(generator_loss.item())
        losses["discriminator"].append(critic_loss.item())
        progress((epoch + 1) / epochs)
    trained = {name: values.detach().cpu().numpy() for name, values in weights.items()}
    return CodeGenerator(trained, known), losses


def _examples(codes: Floats, rng: np.random.Generator) -> Floats:
    """An epoch of the writer's codes, blurred by the prior so that memorising them cannot win."""
    known, size = codes.shape
    freedom = known - 1
    trust = freedom / (freedom + _PRIOR_DIRECTIONS)
    measured = float(np.sum(codes**2)) / size
    amount = likely_unsteadiness(measured, known)
    directions = codes * np.sqrt(known / max(measured, 1e-6))
    picks = rng.integers(known, size=(_STEPS_AN_EPOCH, _BATCH))
    own = directions[picks] * rng.choice([-1, 1], (*picks.shape, 1))
    return np.asarray(amount * (np.sqrt(trust) * own + np.sqrt(1 - trust) * rng.standard_normal(own.shape)))


def _moments(batch: torch.Tensor) -> torch.Tensor:
    return batch.T @ batch / len(batch)
