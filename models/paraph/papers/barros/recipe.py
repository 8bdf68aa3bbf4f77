"""Everything that decides one training, from the model's name and the user's options."""

from dataclasses import dataclass
from typing import Literal

from paraph.papers.options import PAPER_WIDTH, BarrosOptions, DcganOptions, InfodcganOptions, Preprocessing

Family = Literal["gan", "dcgan", "cdcgan", "infodcgan"]

NOISE = 100
CODE_RANGE = 2.0

_PAPER_SIZES = {"gan": "64x64", "dcgan": "64x64", "cdcgan": "256x256", "infodcgan": "256x256"}
_PAPER_EPOCHS = {"gan": 200, "dcgan": 200, "cdcgan": 200, "infodcgan": 400}
_PAPER_RATE, _PAPER_MOMENTUM = 1e-4, 0.9

_NARROW_SIZE, _NARROW_WIDTH, _NARROW_STEPS = "160x256", 8, 3000
_NARROW_RATE = 3e-3  # at the thesis's rate, a narrow generator never catches up with its discriminator
_NARROW_MOMENTUM = 0.5
# A narrow generator learns only from an input with a steady part. The conditional models have their label for that.
_NARROW_NOISE_MEAN = 0.25


@dataclass(frozen=True)
class Recipe:
    family: Family
    rows: int
    columns: int
    width: int
    preprocessing: Preprocessing
    epochs: int
    learning_rate: float
    momentum: float
    noise_mean: float
    recovers_code: bool
    seed: int

    @classmethod
    def of(cls, family: Family, options: BarrosOptions, images: int) -> "Recipe":
        narrow = isinstance(options, DcganOptions) and options.preset == "narrow"
        rows, columns = map(int, (options.size or (_NARROW_SIZE if narrow else _PAPER_SIZES[family])).split("x"))
        width = options.width or (_NARROW_WIDTH if narrow else PAPER_WIDTH)
        return cls(
            family,
            rows,
            columns,
            width,
            preprocessing=options.preprocessing,
            # The narrow preset counts steps, so that it takes as long for one image as for twenty.
            epochs=options.epochs or (-(-_NARROW_STEPS // images) if narrow else _PAPER_EPOCHS[family]),
            learning_rate=_NARROW_RATE * _NARROW_WIDTH / max(width, _NARROW_WIDTH) if narrow else _PAPER_RATE,
            momentum=_NARROW_MOMENTUM if narrow else _PAPER_MOMENTUM,
            noise_mean=_NARROW_NOISE_MEAN if narrow and family == "dcgan" else 0.0,
            recovers_code=isinstance(options, InfodcganOptions) and options.variant == "original",
            seed=options.seed,
        )

    @property
    def channels(self) -> int:
        return 3 if self.preprocessing == "resize" else 1

    @property
    def has_label(self) -> bool:
        return self.family in ("cdcgan", "infodcgan")

    @property
    def has_code(self) -> bool:
        return self.family == "infodcgan"

    @property
    def inputs(self) -> int:
        return NOISE + self.has_label + self.has_code
