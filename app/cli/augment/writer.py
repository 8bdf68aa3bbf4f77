"""One writer, from files to files: read, train, sample and write."""

import logging
import zlib
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import product
from typing import Literal

from app.cli.augment import layout
from app.cli.augment.journal import fingerprint
from app.cli.augment.settings import Outcome, Remark, Row, Split, Task
from app.cli.augment.specimens import Specimen, read_specimens
from models.checkpoint import Checkpoint
from models.protocols import Kind, ModelError, Monitor, Sampler, SampleRequest, TrainingSet
from models.synthesis import load_sampler
from models.training import best_device, train
from signatures.errors import SignatureError
from signatures.limits import MAX_SAMPLES_PER_WRITER
from signatures.render import contact_sheet
from signatures.types import Modality, Signature
from signatures.writing import write

_ON_SHEET = 15
_TRAINING_SHARE = 0.7


def augment_writer(task: Task, progress: Callable[[float], None], threads: int) -> Outcome:
    outcome = Outcome(task.writer.id)
    layout.clear(task)
    if len(task.writer.genuine) > MAX_SAMPLES_PER_WRITER:
        cause = (
            f"{len(task.writer.genuine):,} files are past the limit of {MAX_SAMPLES_PER_WRITER} for one writer. "
            "If several people wrote them, give each a subfolder."
        )
        outcome.problems.append(Remark(file=task.writer.id, code="too_many_samples", detail=cause))
        return replace(outcome, complete=False)
    by_modality = read_specimens(task, outcome)
    for position, (modality, specimens) in enumerate(by_modality.items()):

        def advance(share: float, before: int = position) -> None:
            progress((before + share) / len(by_modality))

        try:
            outcome.rows += _Work(task, modality, specimens, advance).run(outcome, threads)
        except OSError:
            raise  # A full disk would meet every other writer too.
        except Exception as error:
            outcome.problems.append(_as_problem(task.writer.id, error))
            outcome.complete = False
    outcome.complete &= bool(by_modality)
    return outcome


def _as_problem(writer: str, error: Exception) -> Remark:
    """Even a bug must not stop the run, since every later run would stop at the same writer."""
    if isinstance(error, ModelError | SignatureError):
        return Remark(file=writer, code=error.code, detail=error.message)
    logging.getLogger(__name__).error("Augmenting %a failed.", writer, exc_info=error)
    return Remark(file=writer, code="internal_error", detail=f"Paraph failed with {error!r}.")


@dataclass(frozen=True)
class _Work:
    task: Task
    modality: Modality
    specimens: Sequence[Specimen]
    progress: Callable[[float], None]

    @property
    def seed(self) -> int:
        """The writer's own, or every writer's n-th sample would be bent the same way."""
        return zlib.crc32(ascii(self.task.writer.id).encode(), self.task.settings.seed)

    def run(self, outcome: Outcome, threads: int) -> list[Row]:
        settings = self.task.settings
        references = self._training("genuine")
        sampler = load_sampler(self._train(references))
        kinds = [kind for kind in sampler.kinds if settings.kind in (kind, "both")]
        if "forgery" not in sampler.kinds and settings.kind != "genuine":
            cause = f"Model {settings.model} makes forgeries only after training on real ones."
            if not kinds:
                raise ModelError("no_forgeries", cause)
            outcome.warnings.append(Remark(file=self.task.writer.id, code="no_forgeries", detail=cause))

        rows: list[Row] = []
        sheet = {"Real": [reference.signature for reference in references[:_ON_SHEET]]}
        wanted = list(product(kinds, range(settings.n)))
        with ThreadPoolExecutor(threads) as pool:
            made = pool.map(lambda which: self._synthesize(sampler, references, *which), wanted)
            for done, ((kind, _), (new_rows, shown)) in enumerate(zip(wanted, made, strict=True), 1):
                rows += new_rows
                sheet.setdefault(f"Synthetic {kind}", []).extend(shown)
                self.progress(_TRAINING_SHARE + (1 - _TRAINING_SHARE) * done / len(wanted))
        for number, real in enumerate(self.specimens):
            if settings.real or real.split == "test":
                rows += self._save(real.signature, real.split, real.kind, "real", number, [real])
        layout.sheet_path(self.task, self.modality).write_bytes(contact_sheet(sheet))
        return rows

    def _training(self, kind: Kind) -> list[Specimen]:
        return [specimen for specimen in self.specimens if specimen.kind == kind and specimen.split == "train"]

    def _train(self, references: Sequence[Specimen]) -> Checkpoint:
        if not references:
            after = " after the holdout" if self.task.settings.holdout else ""
            raise ModelError("no_references", f"No genuine {self.modality} signature is left to train on{after}.")
        saved = layout.saved_training_path(self.task, self.modality, fingerprint(self.task))

        def save(state: Checkpoint) -> None:
            partial = saved.with_suffix(".partial")
            partial.write_bytes(state.to_bytes())
            partial.replace(saved)

        monitor = Monitor(
            progress=lambda share: self.progress(share * _TRAINING_SHARE),
            save=save,
            resume=Checkpoint.from_bytes(saved.read_bytes()) if saved.exists() else None,
            device=best_device(),
        )
        data = TrainingSet(
            [each.signature for each in references], [each.signature for each in self._training("forgery")]
        )
        checkpoint = train(self.task.settings.model, data, {"seed": self.seed} | self.task.settings.options, monitor)
        saved.unlink(missing_ok=True)
        return checkpoint

    def _synthesize(
        self, sampler: Sampler, references: Sequence[Specimen], kind: Kind, index: int
    ) -> tuple[list[Row], list[Signature]]:
        """The sample's rows, and the sample itself only if the sheet shows it, so that memory stays flat."""
        settings = self.task.settings
        sample = sampler.sample(SampleRequest(kind, self.seed, settings.variation, settings.skill), index)
        rows = self._save(sample.signature, "train", kind, "synthetic", index, [references[i] for i in sample.sources])
        return rows, [sample.signature] if index < _ON_SHEET else []

    def _save(
        self,
        signature: Signature,
        split: Split,
        kind: Kind,
        origin: Literal["real", "synthetic"],
        number: int,
        sources: Sequence[Specimen],
    ) -> list[Row]:
        synthetic = origin == "synthetic"
        folder = layout.sample_folder(self.task, split, kind)
        folder.mkdir(parents=True, exist_ok=True)
        rows = []
        for encoding in self.task.settings.pen_formats if self.modality == "pen" else ["png"]:
            written = write(signature, encoding, synthetic=synthetic)
            extension = f"pad.{written.extension}" if encoding == "signature_pad" else written.extension
            path = folder / f"{layout.sample_stem(origin, self.modality, number)}.{extension}"
            path.write_bytes(written.data)
            rows.append(
                Row(
                    path=path.relative_to(self.task.target).as_posix(),
                    writer=self.task.writer.id,
                    split=split,
                    kind=kind,
                    origin=origin,
                    modality=self.modality,
                    model=self.task.settings.model if synthetic else None,
                    seed=self.seed if synthetic else None,
                    index=number if synthetic else None,
                    sources="|".join(source.name for source in sources),
                )
            )
        return rows
