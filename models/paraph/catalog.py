"""Every generator and verifier by name. Entries load on first use, since most of them import torch."""

from dataclasses import dataclass
from pkgutil import resolve_name
from typing import TypeVar, cast

from pydantic import ValidationError

from paraph.errors import ModelError
from paraph.protocols import Generator, Matcher, TrainingOptions
from paraph.types import Modality


@dataclass(frozen=True)
class GeneratorEntry:
    """`slow` trainings take minutes, so they get a queue of their own."""

    name: str
    modality: Modality
    target: str
    options: str = "paraph.protocols:TrainingOptions"
    slow: bool = False

    def load(self) -> Generator:
        return cast(Generator, resolve_name(self.target))

    def parse_options(self, given: dict[str, object]) -> TrainingOptions:
        try:
            return cast(TrainingOptions, resolve_name(self.options).model_validate(given))
        except ValidationError as error:
            causes = "; ".join(": ".join([*map(str, cause["loc"]), cause["msg"]]) for cause in error.errors())
            raise ModelError("invalid_option", f"Model {self.name} cannot train with these options. {causes}") from None


@dataclass(frozen=True)
class VerifierEntry:
    """A verifier with `learns_with` is a `Learner`, trained in that generator's job."""

    name: str
    modality: Modality
    target: str
    learns_with: str | None = None
    needs_training: bool = False

    def load(self) -> Matcher:
        return cast(Matcher, resolve_name(self.target))


Entry = TypeVar("Entry", GeneratorEntry, VerifierEntry)

DEFAULT_MODEL = "paraph"
DEFAULT_VERIFIER = "paraph"

_PAPER_OPTIONS = "paraph.papers.options"

GENERATORS = (
    GeneratorEntry("paraph", "image", "paraph.synthesis.image:GENERATOR"),
    GeneratorEntry("paraph", "pen", "paraph.synthesis.pen:GENERATOR"),
    GeneratorEntry("prior", "image", "paraph.synthesis.image:PRIOR"),
    GeneratorEntry("prior", "pen", "paraph.synthesis.pen:PRIOR"),
    GeneratorEntry("classic", "image", "paraph.synthesis.classic:GENERATOR"),
    GeneratorEntry("classic", "pen", "paraph.synthesis.classic:GENERATOR"),
    GeneratorEntry("gan", "image", "paraph.papers.barros:GAN", f"{_PAPER_OPTIONS}:GanOptions", slow=True),
    GeneratorEntry("dcgan", "image", "paraph.papers.barros:DCGAN", f"{_PAPER_OPTIONS}:DcganOptions", slow=True),
    GeneratorEntry("cdcgan", "image", "paraph.papers.barros:CDCGAN", f"{_PAPER_OPTIONS}:CdcganOptions", slow=True),
    GeneratorEntry(
        "infodcgan", "image", "paraph.papers.barros:INFODCGAN", f"{_PAPER_OPTIONS}:InfodcganOptions", slow=True
    ),
    GeneratorEntry("osvgan", "pen", "paraph.papers.osvgan:GENERATOR", f"{_PAPER_OPTIONS}:OsvganOptions", slow=True),
)

VERIFIERS = (
    VerifierEntry("paraph", "image", "paraph.verification.image:MATCHER"),
    VerifierEntry("paraph", "pen", "paraph.verification.pen:MATCHER"),
    VerifierEntry("dwscnn", "pen", "paraph.papers.dwscnn:MATCHER", learns_with="osvgan", needs_training=True),
)


def generator(name: str, modality: Modality) -> GeneratorEntry:
    return _find(GENERATORS, "model", name, modality)


def verifier(name: str, modality: Modality) -> VerifierEntry:
    return _find(VERIFIERS, "verifier", name, modality)


def _find(table: tuple[Entry, ...], noun: str, name: str, modality: Modality) -> Entry:
    usable = {entry.name: entry for entry in table if entry.modality == modality}
    if name not in usable:
        raise ModelError(
            f"unknown_{noun}",
            f"There is no {noun} {name!r} for {modality} signatures. Choose from {', '.join(usable)}.",
        )
    return usable[name]
