"""The bundled signatures of two invented writers. `app/examples` is installed as `paraph_examples`."""

from importlib.resources import files
from pathlib import Path

from paraph.types import Modality


def examples(modality: Modality) -> Path:
    """A folder that holds `genuine` and `forgery`."""
    return Path(str(files("paraph_examples") / modality))
