"""Training a generator for one writer, and drawing from it."""

import os
import secrets
import zlib
from collections.abc import Callable, Iterable
from typing import Self, cast

from paraph import catalog
from paraph.errors import ModelError
from paraph.ink.framing import framed
from paraph.ink.watermark import marked
from paraph.io.samples import Samples, SyntheticSample
from paraph.io.specimens import Specimen, real_signatures
from paraph.protocols import Learner, Monitor, Sampler, SampleRequest, TrainingSet
from paraph.synthesis.report import write_report
from paraph.training.checkpoint import Checkpoint
from paraph.training.devices import choose_device
from paraph.types import ImageSignature, Kind, Modality
from paraph.verification.duplicates import distinct

# Of a training's progress.
_LEARNERS_SHARE = 0.2
_REPORT_SHARE = 0.03


class Synthesizer:
    """A generator trained for one writer. Make one with `fit` or `load`. It is safe to share between threads.

    Attributes
    ----------
    model : str
    modality : {"image", "pen"}
    kinds : tuple of str
        What it can make. Barros's models make forgeries only if they were fitted to some.

    Examples
    --------
    >>> synthesizer = paraph.Synthesizer.fit(["app/examples/pen/genuine/01.json"])
    >>> synthesizer.model, synthesizer.modality, synthesizer.kinds
    ('paraph', 'pen', ('genuine', 'forgery'))
    """

    def __init__(self, checkpoint: Checkpoint, sampler: Sampler | None = None) -> None:
        self.checkpoint = checkpoint
        self.model: str = checkpoint.manifest["model"]
        self.modality: Modality = checkpoint.manifest["modality"]
        self.sampler = sampler or catalog.generator(self.model, self.modality).load().load(checkpoint.part("generator"))
        self.kinds = self.sampler.kinds

    @classmethod
    def fit(
        cls,
        references: Iterable[Specimen],
        *,
        forgeries: Iterable[Specimen] = (),
        model: str = catalog.DEFAULT_MODEL,
        device: str = "auto",
        progress: Callable[[float], None] = lambda _: None,
        save_state: Callable[[Checkpoint], None] = lambda _: None,
        resume: Checkpoint | None = None,
        **options: object,
    ) -> Self:
        """Train a generator on one writer's signatures.

        Parameters
        ----------
        references : list
            Genuine signatures, all images or all pen data: `Sample` objects, or anything that `paraph.read` takes.
            Copies of one signature count once.
        forgeries : list
            Known forgeries, on which only the published models train.
        model : str
            "paraph", "prior", "classic", or one of the published models.
        device : str
            A torch device, or "auto" for a GPU if there is one.
        progress : callable
            Gets the share that is done. An exception from it stops the training.
        save_state, resume
            A long training passes its state to `save_state` now and then, and carries on from one given as `resume`.
        **options
            The model's training options, such as `seed` and `epochs`.

        Raises
        ------
        SignatureError
            If a reference is unreadable, synthetic or too simple.
        ModelError
            If the model or an option does not suit the references.

        Examples
        --------
        >>> paths = [f"app/examples/image/genuine/0{number}.png" for number in (1, 2, 3)]
        >>> paraph.Synthesizer.fit(paths, seed=1).modality
        'image'
        """
        genuine, forged = real_signatures(references), real_signatures(forgeries, "forgery")
        if not genuine:
            raise ModelError("no_references", "There is no genuine signature to train on.")
        modality = genuine[0].modality
        if any(signature.modality != modality for signature in (*genuine, *forged)):
            raise ModelError("mixed_modalities", "A generator trains on images or on pen data. Fit one for each.")
        entry = catalog.generator(model, modality)
        settings, positions = entry.parse_options(options), distinct(genuine)
        data = TrainingSet([genuine[position] for position in positions], forged)
        monitor = Monitor(progress, save_state, resume, choose_device(device))
        learners = [v for v in catalog.VERIFIERS if v.learns_with == model and v.modality == modality]
        generator_share = 1 - _REPORT_SHARE - (_LEARNERS_SHARE if learners else 0)

        generator = entry.load()
        parts = {"generator": generator.train(data, settings, monitor.stage(0, generator_share))}
        sampler = generator.load(parts["generator"])
        for number, learner in enumerate(learners):
            share = _LEARNERS_SHARE / len(learners)
            # The saved state is the generator's, so a learner neither resumes from it nor overwrites it.
            stage = Monitor(monitor.stage(generator_share + number * share, share).progress, device=monitor.device)
            parts[f"verifier.{learner.name}"] = cast(Learner, learner.load()).learn(data, sampler, settings.seed, stage)
        parts["report"] = write_report(data.references, sampler)
        progress(1)
        about = {"model": model, "modality": modality, "options": settings.model_dump(mode="json")}
        return cls(Checkpoint.join(parts, **about, positions=positions), sampler)

    def sample(
        self,
        n: int = 50,
        kind: Kind = "genuine",
        *,
        seed: int | None = None,
        variation: float = 1.0,
        skill: float = 0.5,
        start: int = 0,
    ) -> Samples:
        """Make synthetic signatures.

        Parameters
        ----------
        n : int
            How many.
        kind : {"genuine", "forgery"}
        seed : int, optional
            Within a release, the same seed, options and index give the same sample. By default a random one.
        variation : float
            From 0.1 to 3, where 1 is the writer's natural amount.
        skill : float
            For forgeries: from a rough imitation (0) to a careful tracing (1).
        start : int
            The first sample's index, for carrying on with one seed.

        Examples
        --------
        >>> synthesizer = paraph.Synthesizer.fit(["app/examples/pen/genuine/01.json"])
        >>> samples = synthesizer.sample(10, kind="forgery", seed=1, skill=0.8)
        >>> samples[9].to_bytes() == synthesizer.sample(1, "forgery", seed=1, skill=0.8, start=9)[0].to_bytes()
        True
        """
        if min(n, start) < 0:
            raise ModelError("invalid_option", "The options n and start cannot be negative.")
        request = SampleRequest(kind, secrets.randbits(32) if seed is None else seed, variation, skill)
        return Samples(self.draw(request, index) for index in range(start, start + n))

    def draw(self, request: SampleRequest, index: int) -> SyntheticSample:
        """One sample of `sample`, for callers that stream them or share them among threads.

        Parameters
        ----------
        request : paraph.protocols.SampleRequest
            The kind, seed, variation and skill.
        index : int

        Examples
        --------
        >>> from paraph.protocols import SampleRequest
        >>> paraph.Synthesizer.fit(["app/examples/pen/genuine/01.json"]).draw(SampleRequest(seed=1), 4).index
        4
        """
        if request.kind not in self.kinds:
            raise ModelError(
                "kind_unavailable",
                f"This model makes no {request.kind} samples unless it was trained with some. "
                f"Train it again with known forgeries, or use the model {catalog.DEFAULT_MODEL}.",
            )
        made = self.sampler.sample(request, index)
        signature = framed(made.signature.pixels) if isinstance(made.signature, ImageSignature) else made.signature
        positions = self.checkpoint.manifest.get("positions")
        sources = tuple(positions[source] for source in made.sources) if positions else made.sources
        return SyntheticSample(marked(signature), kind=request.kind, seed=request.seed, index=index, sources=sources)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a safetensors file. It holds the references' strokes, unencrypted, so only its owner may read it.

        Parameters
        ----------
        path : path

        Examples
        --------
        >>> paraph.Synthesizer.fit(["app/examples/pen/genuine/01.json"]).save("writer-1.safetensors")
        """
        self.checkpoint.save(path)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Open what `save` wrote, or a checkpoint from a writer's export. The default model then needs no torch.

        Parameters
        ----------
        path : path

        Examples
        --------
        >>> paraph.Synthesizer.fit(["app/examples/pen/genuine/01.json"]).save("writer-1.safetensors")
        >>> len(paraph.Synthesizer.load("writer-1.safetensors").sample(5))
        5
        """
        checkpoint = Checkpoint.load(path)
        if not checkpoint.has_part("generator"):
            raise ModelError("wrong_checkpoint", f"{path} holds no synthesizer.")
        return cls(checkpoint)

    def __reduce__(self) -> tuple[type[Self], tuple[Checkpoint]]:
        return type(self), (self.checkpoint,)

    def __repr__(self) -> str:
        return f"Synthesizer(model={self.model!r}, modality={self.modality!r})"


def writers_seed(name: str, seed: int) -> int:
    """A seed of the writer's own, so that no two writers of a dataset share their noise."""
    return zlib.crc32(ascii(name).encode(), seed)
