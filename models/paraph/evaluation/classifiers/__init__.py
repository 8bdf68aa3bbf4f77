"""Small models of the kind that users train on synthetic samples.

They share nothing with the verifiers or the generators, so a gain here is not an artefact of their design.
"""

from collections.abc import Iterable, Sequence
from importlib import import_module
from typing import Literal, Protocol, cast

from paraph.types import Floats, Signature

ClassifierName = Literal["ridge", "cnn"]


class Classifier(Protocol):
    def describe(self, signatures: Iterable[Signature]) -> Floats:
        """The input for each signature."""

    def scores(
        self,
        training: Sequence[Floats],
        genuine: Sequence[Floats],
        skilled: Sequence[Floats],
        forged: Sequence[Floats] = (),
    ) -> tuple[list[Floats], list[Floats]]:
        """Train with one class a writer, and score the real probes `genuine` and `skilled` for their writer's class.

        Each list has a `describe` for each writer. `forged` are synthetic forgeries to train on.
        """


def classifier(name: ClassifierName) -> Classifier:
    return cast(Classifier, import_module(f"{__name__}.{name}"))
