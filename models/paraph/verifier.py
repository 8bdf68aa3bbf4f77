"""Checking signatures against one writer's references."""

import os
from collections.abc import Iterable
from typing import Self

from PIL import Image

from paraph import catalog
from paraph.errors import ModelError
from paraph.io.quality import require_enrollable
from paraph.io.specimens import Specimen, as_sample, real_signatures
from paraph.synthesizer import Synthesizer
from paraph.training.checkpoint import Checkpoint
from paraph.training.packing import packed, unpacked
from paraph.types import Modality, Signature
from paraph.verification.comparison import Prepared, Verdict, flagged, prepare
from paraph.verification.decisions import DEFAULT_OPERATING_POINT, Flag, OperatingPoint, Thresholds
from paraph.verification.fingerprints import Index, fingerprint


class Verifier:
    """One writer's references, ready for probes. Make one with `fit` or `load`. It is safe to share between threads.

    It keeps no record of its probes, so only the service can tell that one repeats an earlier one.

    Attributes
    ----------
    model : str

    Examples
    --------
    >>> verifier = paraph.Verifier.fit([f"app/examples/pen/genuine/0{number}.json" for number in range(1, 6)])
    >>> [verifier.verify(f"app/examples/pen/{name}.json").decision for name in ("genuine/08", "forgery/01")]
    ['accept', 'reject']
    """

    def __init__(
        self,
        references: list[Signature],
        model: str = catalog.DEFAULT_VERIFIER,
        training: Checkpoint | None = None,
        modality: Modality | None = None,
    ) -> None:
        """`training` is that of the generator which `model` learns with. Probes of `modality` are prepared for now."""
        if not references:
            raise ModelError("no_references", "The writer has no reference signatures.")
        self.model, self._references, self._training = model, references, training
        self._copies = Index([fingerprint(reference) for reference in references])
        self._prepared: dict[Modality, Prepared] = {}
        self.prepared(modality or references[0].modality)

    @classmethod
    def fit(
        cls,
        references: Iterable[Specimen],
        *,
        model: str = catalog.DEFAULT_VERIFIER,
        forgeries: Iterable[Specimen] = (),
    ) -> Self:
        """Prepare a writer's references. The default model trains nothing, and needs no torch.

        Parameters
        ----------
        references : list
            Genuine signatures, as images, pen data or both: `Sample` objects, or anything that `paraph.read` takes.
            Copies of one signature count once.
        model : {"paraph", "dwscnn"}
        forgeries : list
            Known forgeries, on which only "dwscnn" trains.

        Raises
        ------
        SignatureError
            If a reference is unreadable, synthetic or too simple.

        Examples
        --------
        >>> paraph.Verifier.fit(["app/examples/image/genuine/01.png"]).model
        'paraph'
        """
        genuine = real_signatures(references)
        generator = catalog.verifier(model, genuine[0].modality).learns_with if genuine else None
        training = Synthesizer.fit(genuine, forgeries=forgeries, model=generator).checkpoint if generator else None
        return cls(genuine, model, training)

    def verify(
        self,
        probe: Specimen,
        operating_point: OperatingPoint = DEFAULT_OPERATING_POINT,
        *,
        thresholds: Thresholds | None = None,
    ) -> Verdict:
        """Compare a signature with the references.

        Parameters
        ----------
        probe : Sample, or anything that `paraph.read` takes
        operating_point : {"strict", "balanced", "lenient"}
            How much evidence "accept" needs.
        thresholds : paraph.verification.decisions.Thresholds, optional
            Calibrated ones, in place of the defaults of "balanced".

        Raises
        ------
        SignatureError
            If the probe is unreadable, blank, or a mere dot or line. That is never a rejection.

        Examples
        --------
        >>> verifier = paraph.Verifier.fit([f"app/examples/image/genuine/0{number}.png" for number in range(1, 6)])
        >>> verdict = verifier.verify("app/examples/image/forgery/01.png", "lenient")
        >>> verdict.decision, verdict.score < 0.5, len(verdict.differences) > 0
        ('reject', True, True)
        """
        sample = as_sample(probe)
        verdict = self.prepared(sample.modality).verify(sample.signature, operating_point, thresholds)
        # An empty form field is no forgery. An accepted probe is like its references, which passed this test.
        if not verdict and not isinstance(probe, Signature):
            require_enrollable(sample.signature)
        raised: dict[Flag, bool] = {
            "replay": self._copies.find(fingerprint(sample.signature)) is not None,
            "synthetic": sample.synthetic,
        }
        return flagged(verdict, (flag for flag in raised if raised[flag]))

    def picture(self, probe: Specimen) -> Image.Image:
        """The probe over its nearest reference, which is grey: blue where they are alike, and red where not.

        Parameters
        ----------
        probe : Sample, or anything that `paraph.read` takes

        Examples
        --------
        >>> paraph.Verifier.fit(["app/examples/pen/genuine/01.json"]).picture("app/examples/pen/forgery/01.json").mode
        'RGB'
        """
        signature = as_sample(probe).signature
        return Image.fromarray(self.prepared(signature.modality).picture(signature))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a safetensors file. It holds the references, unencrypted, so only its owner may read it.

        Parameters
        ----------
        path : path

        Examples
        --------
        >>> paraph.Verifier.fit(["app/examples/pen/genuine/01.json"]).save("verifier-1.safetensors")
        """
        learned = {"training": self._training} if self._training else {}
        Checkpoint.join({"references": Checkpoint(packed(self._references))} | learned, verifier=self.model).save(path)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Open what `save` wrote.

        Parameters
        ----------
        path : path

        Examples
        --------
        >>> paraph.Verifier.fit(["app/examples/pen/genuine/01.json"]).save("verifier-1.safetensors")
        >>> paraph.Verifier.load("verifier-1.safetensors").verify("app/examples/pen/genuine/02.json").references
        1
        """
        saved = Checkpoint.load(path)
        if not saved.has_part("references"):
            raise ModelError("wrong_checkpoint", f"{path} holds no verifier.")
        training = saved.part("training") if saved.has_part("training") else None
        return cls(unpacked(saved.part("references")), saved.manifest["verifier"], training)

    def prepared(self, modality: Modality) -> Prepared:
        """The references as they serve one kind of probe. Call it ahead to spare the first probe the wait.

        Parameters
        ----------
        modality : {"image", "pen"}
            The probe's.

        Examples
        --------
        >>> paraph.Verifier.fit(["app/examples/pen/genuine/01.json"] * 2).prepared("pen").positions
        (0,)
        """
        # Two threads may both prepare, and get the same.
        if modality not in self._prepared:
            self._prepared[modality] = prepare(self._references, modality, self.model, self._training)
        return self._prepared[modality]

    def __reduce__(self) -> tuple[type[Self], tuple[list[Signature], str, Checkpoint | None]]:
        return type(self), (self._references, self.model, self._training)

    def __repr__(self) -> str:
        return f"Verifier(model={self.model!r}, references={len(self._references)})"
