"""The default image generator: a GAN moves the references' strokes, and their own ink is laid along them again."""

from dataclasses import dataclass, fields

import numpy as np

from models.checkpoint import Checkpoint
from models.generators.codes import CodeGenerator, untrained
from models.generators.fluency import fluent
from models.generators.image.registration import layout_code, residual
from models.generators.image.sampler import ImageSampler
from models.generators.image.source import Source
from models.generators.image.strokes import Strokes
from models.generators.layout import CODE_SIZE, Layout, normalise
from models.protocols import Monitor, TrainingOptions, TrainingSet
from models.sketch import most_typical, nearest_others
from signatures.types import ImageSignature

_PARTNERS = 4


@dataclass(frozen=True)
class StrokeGan:
    """Without `learns`, it is the prior alone: each reference varies as the population's signatures do."""

    learns: bool

    def train(self, data: TrainingSet, options: TrainingOptions, monitor: Monitor) -> Checkpoint:
        from models.generators.image.lifting import lift

        lifted = [lift(reference) for reference in data.references if isinstance(reference, ImageSignature)]
        points = [normalise(strokes.nodes)[0] for strokes in lifted]
        anchor = most_typical(data.references)
        layout = Layout.of(points[anchor])
        codes = np.zeros((len(lifted), CODE_SIZE))
        partners = nearest_others(data.references, _PARTNERS if self.learns else 0)
        network = untrained(CODE_SIZE)
        if self.learns:
            from models.generators.gan import train_codes

            for i in set(range(len(lifted))) - {anchor}:
                codes[i] = -layout_code(layout, lifted[i], points[i], lifted[anchor], points[anchor])
            codes -= codes.mean(axis=0)
            network = train_codes(codes, options, monitor)

        aligned = [normalise(own - layout.basis(own) @ code)[0] for own, code in zip(points, codes, strict=True)]
        parts = {"network": network, "layout": Checkpoint({"axes": layout.axes, "spread": layout.spread})}
        for i, strokes in enumerate(lifted):
            shifts = [residual(strokes, aligned[i], lifted[j], aligned[j], layout.letter) for j in partners[i]]
            shifts = [fluent(s, aligned[i], strokes.continues, strokes.links, layout.letter) for s in shifts]
            tensors = {field.name: getattr(strokes, field.name) for field in fields(Strokes)}
            tensors |= {"code": codes[i], "residuals": np.array(shifts, np.float32).reshape(-1, len(points[i]), 2)}
            parts[str(i)] = Checkpoint(tensors, {"partners": partners[i]})
        return Checkpoint.join(parts, references=len(lifted), losses=network.manifest["losses"])

    def load(self, checkpoint: Checkpoint) -> ImageSampler:
        layout = Layout(**checkpoint.part("layout").tensors)
        sources = []
        for part in (checkpoint.part(str(i)) for i in range(checkpoint.manifest["references"])):
            strokes = Strokes(**{field.name: part.tensors[field.name] for field in fields(Strokes)})
            partners = tuple(part.manifest["partners"])
            sources.append(Source(strokes, layout, part.tensors["code"], partners, part.tensors["residuals"]))
        return ImageSampler(sources, CodeGenerator.load(checkpoint.part("network")))


GENERATOR = StrokeGan(learns=True)
PRIOR = StrokeGan(learns=False)
