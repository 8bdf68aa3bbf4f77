"""Synthesize and verify handwritten signatures from a few specimens.

Examples
--------
>>> import paraph
>>> references = [paraph.read(f"app/examples/image/genuine/0{number}.png") for number in range(1, 6)]
>>> len(paraph.Synthesizer.fit(references).sample(50, kind="forgery", seed=1))
50
>>> paraph.Verifier.fit(references).verify("app/examples/image/genuine/08.png").decision
'accept'
"""

from importlib import import_module
from typing import TYPE_CHECKING

from paraph.errors import ModelError, ParaphError, SignatureError

if TYPE_CHECKING:
    from paraph.folders import read_folder
    from paraph.io.corpus import Writer, split_by_writer
    from paraph.io.reading import read
    from paraph.io.samples import Sample, Samples, SyntheticSample
    from paraph.synthesizer import Synthesizer
    from paraph.verification.comparison import Verdict
    from paraph.verifier import Verifier

__all__ = [
    "ModelError",
    "ParaphError",
    "Sample",
    "Samples",
    "SignatureError",
    "Synthesizer",
    "SyntheticSample",
    "Verdict",
    "Verifier",
    "Writer",
    "read",
    "read_folder",
    "split_by_writer",
]

# Each name loads on first use, since NumPy, OpenCV and Numba take most of a second.
_HOMES = {
    "folders": ("read_folder",),
    "io.corpus": ("Writer", "split_by_writer"),
    "io.reading": ("read",),
    "io.samples": ("Sample", "Samples", "SyntheticSample"),
    "synthesizer": ("Synthesizer",),
    "verification.comparison": ("Verdict",),
    "verifier": ("Verifier",),
}


def __dir__() -> list[str]:
    return [*__all__, "datasets"]


# Hidden from type checkers, which would otherwise take any misspelt name.
if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name == "datasets":
            return import_module("paraph.datasets")
        for module, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"paraph.{module}"), name)
        raise AttributeError(f"module 'paraph' has no attribute {name!r}")
