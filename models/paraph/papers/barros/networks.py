"""The networks of the thesis's Appendix A, at any of its sizes. They are built without weights."""

from itertools import pairwise

import torch
from torch import Tensor, nn

from paraph.papers.barros.recipe import CODE_RANGE, NOISE, Recipe

_LEAK = 0.2
_KERNEL, _STRIDE, _PADDING = 4, 2, 1  # each level halves or doubles the sides
_FEWEST_SEED_ROWS = 4
_DENSE_WIDTHS = (4, 8, 16)  # in the recipe's widths


def generator(recipe: Recipe) -> nn.Sequential:
    """From a latent row to an image between -1 and 1."""
    with torch.device("meta"):
        if recipe.family == "gan":
            shape = recipe.channels, recipe.rows, recipe.columns
            sizes = [recipe.inputs, *_dense_sizes(recipe)]
            return nn.Sequential(*_dense(sizes), nn.Unflatten(1, shape), nn.Tanh())
        widths, seed_shape = _pyramid(recipe)
        layers: list[nn.Module] = [
            nn.Unflatten(1, (recipe.inputs, 1, 1)),
            nn.ConvTranspose2d(recipe.inputs, widths[-1], seed_shape, bias=False),
        ]
        for wide, narrow in pairwise(reversed(widths)):
            layers += [
                _normalisation(wide),
                nn.ReLU(inplace=True),
                nn.ConvTranspose2d(wide, narrow, _KERNEL, _STRIDE, _PADDING, bias=False),
            ]
        return nn.Sequential(*layers, nn.Tanh())


def discriminator(recipe: Recipe) -> nn.Sequential:
    """From an image to the logit of its being real, and then the original InfoDCGAN's estimate of the code."""
    with torch.device("meta"):
        if recipe.family == "gan":
            return nn.Sequential(nn.Flatten(), *_dense([*reversed(_dense_sizes(recipe)), 1]))
        widths, seed_shape = _pyramid(recipe)
        layers: list[nn.Module] = []
        for narrow, wide in pairwise(widths):
            layers += [
                nn.Conv2d(narrow, wide, _KERNEL, _STRIDE, _PADDING, bias=False),
                _normalisation(wide),
                nn.LeakyReLU(_LEAK, True),
            ]
        verdict = nn.Conv2d(widths[-1], 1 + recipe.recovers_code, seed_shape, bias=False)
        return nn.Sequential(*layers, verdict, nn.Flatten())


def draw_latents(recipe: Recipe, count: int, rng: torch.Generator) -> Tensor:
    """Noise, then the one-hot label of the single class, then the continuous code."""
    noise = recipe.noise_mean + torch.randn(count, NOISE, generator=rng)
    label = torch.ones(count, int(recipe.has_label))
    code = torch.empty(count, int(recipe.has_code)).uniform_(-CODE_RANGE, CODE_RANGE, generator=rng)
    return torch.cat([noise, label, code], dim=1)


def _pyramid(recipe: Recipe) -> tuple[list[int], tuple[int, int]]:
    """Channels from the image inwards, and the innermost shape: 4x4, or 5x8 for the rectangular size."""
    levels = (recipe.rows // _FEWEST_SEED_ROWS).bit_length() - 1
    widths = [recipe.channels, *(recipe.width << level for level in range(levels))]
    return widths, (recipe.rows >> levels, recipe.columns >> levels)


def _normalisation(channels: int) -> nn.Module:
    """Trained on batches of one, the network relies on each image's own statistics, when sampling too."""
    return nn.BatchNorm2d(channels, track_running_stats=False)


def _dense_sizes(recipe: Recipe) -> list[int]:
    return [*(times * recipe.width for times in _DENSE_WIDTHS), recipe.channels * recipe.rows * recipe.columns]


def _dense(sizes: list[int]) -> list[nn.Linear | nn.LeakyReLU]:
    return [layer for pair in pairwise(sizes) for layer in (nn.Linear(*pair), nn.LeakyReLU(_LEAK))][:-1]
