"""The signatures that a model is fitted to, or asked about."""

from collections.abc import Iterable, Mapping
from os import PathLike

from PIL import Image

from paraph.errors import SignatureError, naming
from paraph.ink.watermark import is_marked
from paraph.io.formats.wrapping import has_prefix
from paraph.io.inputs import Readable
from paraph.io.quality import require_enrollable
from paraph.io.reading import read
from paraph.io.samples import Sample
from paraph.types import Kind, Signature

Specimen = Sample | Signature | Readable


def as_sample(given: Specimen) -> Sample:
    if isinstance(given, Signature):
        return Sample(given, synthetic=is_marked(given))
    return given if isinstance(given, Sample) else read(given)


def require_real(sample: Sample, kind: Kind = "genuine") -> None:
    """Refuse what may not be enrolled. A clumsy forgery may be as simple as it likes."""
    if sample.synthetic:
        raise SignatureError("synthetic_sample", "This is a synthetic sample, not a real signature.")
    if kind == "genuine":
        require_enrollable(sample.signature)


def real_signatures(given: Iterable[Specimen], kind: Kind = "genuine") -> list[Signature]:
    """A bare `Signature` comes from the store or a corpus, and was checked on its way there."""
    if isinstance(given, str | bytes | PathLike | Mapping | Sample | Signature | Image.Image):
        raise TypeError("Give a list of signatures, even of one.")
    signatures = []
    for position, one in enumerate(given):
        with naming(one if isinstance(one, PathLike) or _is_path(one) else f"The {kind} signature at {position}"):
            if not isinstance(one, Signature):
                require_real(sample := as_sample(one), kind)
        signatures.append(one if isinstance(one, Signature) else sample.signature)
    return signatures


def _is_path(given: Specimen) -> bool:
    return isinstance(given, str) and not has_prefix(given)
