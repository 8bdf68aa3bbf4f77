"""Drawing from a trained Barros model."""

import math

import numpy as np
import torch

from paraph.papers import weights
from paraph.papers.barros import networks
from paraph.papers.barros.frames import Sheet, from_frame
from paraph.papers.barros.recipe import NOISE, Recipe
from paraph.protocols import Generated, SampleRequest
from paraph.training.checkpoint import Checkpoint
from paraph.types import Kind, Pixels

_TURN = math.pi / 8  # how far from a kept latent a sample strays at variation 1; at 4 it would be wholly new


class BarrosSampler:
    """Consecutive samples come from the late epochs in turn, each near a latent that the discriminator favoured."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self.kinds: tuple[Kind, ...] = ("genuine", "forgery") if checkpoint.has_part("forgery") else ("genuine",)
        self._trained = {kind: checkpoint.part(kind) for kind in self.kinds}
        self._references = tuple(range(checkpoint.manifest["references"]))

    def sample(self, request: SampleRequest, index: int) -> Generated:
        sheet = Sheet(**self._trained[request.kind].manifest["page"])
        sources = self._references if request.kind == "genuine" else ()
        return Generated(from_frame(self.frame(request, index), sheet), sources)

    @torch.no_grad()
    def frame(self, request: SampleRequest, index: int) -> Pixels:
        """The network's own output, as rows x columns x channels."""
        trained = self._trained[request.kind]
        recipe, late = Recipe(**trained.manifest["recipe"]), trained.part("epochs")
        epochs = list(late.manifest["parts"])
        snapshot = late.part(epochs[(request.seed + index) % len(epochs)])

        rng = np.random.default_rng([request.seed, index])
        latent = rng.choice(snapshot.part("best").tensors["latents"]).copy()
        angle = _TURN * request.variation
        kept = latent[:NOISE] - recipe.noise_mean
        latent[:NOISE] = recipe.noise_mean + math.cos(angle) * kept + math.sin(angle) * rng.normal(size=NOISE)

        # Expanded for each sample, so that a loaded model holds one byte a weight and threads share nothing.
        network = networks.generator(recipe)
        network.load_state_dict(weights.from_bytes_each(snapshot.part("weights").tensors), assign=True)
        image = network(torch.from_numpy(latent)[None])[0]
        return np.asarray(((image + 1) * 127.5).round().permute(1, 2, 0), np.uint8, order="C")
