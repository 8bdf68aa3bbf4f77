"""Adversarial training of the code generator on one writer's measured codes."""

from collections.abc import Callable

import numpy as np
import torch
from torch.nn.functional import softplus

from paraph.synthesis.latent.network import LATENT, CodeGenerator, generate, likely_unsteadiness, prior_weights
from paraph.training.steps import GraphStep, adam, loss_curves, optimise, set_rate
from paraph.types import Floats

EPOCHS = 20
_STEPS_AN_EPOCH = 8
_BATCH = 256
_CRITIC_WIDTH = 64
_LEARNING_RATE, _BETAS, _WEIGHT_DECAY = 1.5e-2, (0.5, 0.99), 1e-3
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
    optimisers = [adam(group, _LEARNING_RATE, _BETAS, decay=_WEIGHT_DECAY) for group in (weights.values(), critic)]

    def judge(batch: torch.Tensor) -> torch.Tensor:
        hidden, bias, output, squares = critic
        # The squares let it see too little variety at once, which a few rectifiers are slow to learn.
        return (batch @ hidden + bias).abs() @ output + (batch.square() - 1) @ squares

    def contest(real: torch.Tensor, noise: torch.Tensor) -> torch.Tensor:
        made = generate(weights, noise)
        critic_loss = softplus(-judge(real)).mean() + softplus(judge(made.detach())).mean()
        optimise(optimisers[1], critic_loss)
        # Matching second moments as well stops the two from circling each other in so short a training.
        # Taking each half of the batch once keeps its sampling noise from counting as a mismatch.
        first, second = (_moments(a) - _moments(b) for a, b in zip(made.chunk(2), real.chunk(2), strict=True))
        mismatch = (first * second).sum() / size
        generator_loss = softplus(-judge(made)).mean() + _MATCHING * mismatch
        optimise(optimisers[0], generator_loss)
        return torch.stack([generator_loss, critic_loss])

    step, curves = GraphStep(contest, optimisers), []
    for epoch in range(epochs):
        set_rate(optimisers, _LEARNING_RATE * (1 - epoch / epochs))
        shape = (_STEPS_AN_EPOCH, _BATCH, LATENT + size)
        batches = zip(tensor(_examples(codes, rng)), tensor(rng.standard_normal(shape)), strict=True)
        curves.append([step(real, noise) for real, noise in batches][-1])
        progress((epoch + 1) / epochs)
    trained = {name: values.detach().cpu().numpy() for name, values in weights.items()}
    return CodeGenerator(trained, known), loss_curves(curves)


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
