"""One writer, from files to files: read, train, sample and write."""

import logging
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, Literal

from paraph.errors import ModelError, SignatureError
from paraph.io.pictures import contact_sheet
from paraph.io.writing import write
from paraph.limits import MAX_SAMPLES_PER_WRITER
from paraph.protocols import SampleRequest
from paraph.synthesizer import Synthesizer, writers_seed
from paraph.training.checkpoint import Checkpoint
from paraph.types import Kind, Modality, Signature
from paraph_server.cli.augment import layout
from paraph_server.cli.augment.journal import fingerprint
from paraph_server.cli.augment.settings import Outcome, Remark, Row, Split, Task
from paraph_server.cli.augment.specimens import RealFile, read_specimens

_ON_SHEET = 15
_TRAINING_SHARE = 0.7


def augment_writer(task: Task, progress: Callable[[float], None], threads: int, device: str) -> Outcome:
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
            outcome.rows += _Work(task, modality, specimens, advance, device).run(outcome, threads)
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
    specimens: Sequence[RealFile]
    progress: Callable[[float], None]
    device: str

    @property
    def seed(self) -> int:
        return writers_seed(self.task.writer.id, self.task.settings.seed)

    def run(self, outcome: Outcome, threads: int) -> list[Row]:
        settings = self.task.settings
        if self.task.for_testing:
            return self._save_real()
        references = self._training("genuine")
        synthesizer = self._train(references)
        kinds = [kind for kind in synthesizer.kinds if settings.kind in (kind, "both")]
        if "forgery" not in synthesizer.kinds and settings.kind != "genuine":
            cause = f"Model {settings.model} makes forgeries only after training on real ones."
            if not kinds:
                raise ModelError("no_forgeries", cause)
            outcome.warnings.append(Remark(file=self.task.writer.id, code="no_forgeries", detail=cause))

        rows: list[Row] = []
        sheet = {"Real": [reference.signature for reference in references[:_ON_SHEET]]}
        wanted = list(product(kinds, range(settings.n)))
        with ThreadPoolExecutor(threads) as pool:
            made = pool.map(lambda which: self._synthesize(synthesizer, references, *which), wanted)
            for done, ((kind, _), (new_rows, shown)) in enumerate(zip(wanted, made, strict=True), 1):
                rows += new_rows
                sheet.setdefault(f"Synthetic {kind}", []).extend(shown)
                self.progress(_TRAINING_SHARE + (1 - _TRAINING_SHARE) * done / len(wanted))
        layout.sheet_path(self.task, self.modality).write_bytes(contact_sheet(sheet))
        return rows + self._save_real()

    def _save_real(self) -> list[Row]:
        rows = []
        for number, real in enumerate(self.specimens):
            if self.task.settings.real or real.split == "test":
                rows += self._save(real.signature, real.split, real.kind, "real", number, [real])
        return rows

    def _training(self, kind: Kind) -> list[RealFile]:
        return [specimen for specimen in self.specimens if specimen.kind == kind and specimen.split == "train"]

    def _train(self, references: Sequence[RealFile]) -> Synthesizer:
        if not references:
            after = " after the holdout" if self.task.settings.holdout else ""
            raise ModelError("no_references", f"No genuine {self.modality} signature is left to train on{after}.")
        saved = layout.saved_training_path(self.task, self.modality, fingerprint(self.task))
        asked: dict[str, Any] = {"seed": self.seed} | self.task.settings.options
        synthesizer = Synthesizer.fit(
            [each.signature for each in references],
            forgeries=[each.signature for each in self._training("forgery")],
            model=self.task.settings.model,
            device=self.device,
            progress=lambda share: self.progress(share * _TRAINING_SHARE),
            save_state=lambda state: state.save(saved),
            resume=Checkpoint.load(saved) if saved.exists() else None,
            **asked,
        )
        saved.unlink(missing_ok=True)
        return synthesizer

    def _synthesize(
        self, synthesizer: Synthesizer, references: Sequence[RealFile], kind: Kind, index: int
    ) -> tuple[list[Row], list[Signature]]:
        """The sample's rows, and the sample itself only if the sheet shows it, so that memory stays flat."""
        settings = self.task.settings
        sample = synthesizer.draw(SampleRequest(kind, self.seed, settings.variation, settings.skill), index)
        rows = self._save(sample.signature, "train", kind, "synthetic", index, [references[i] for i in sample.sources])
        return rows, [sample.signature] if index < _ON_SHEET else []

    def _save(
        self,
        signature: Signature,
        split: Split,
        kind: Kind,
        origin: Literal["real", "synthetic"],
        number: int,
        sources: Sequence[RealFile],
    ) -> list[Row]:
        synthetic, settings = origin == "synthetic", self.task.settings
        canvas = (settings.canvas[0], settings.canvas[1]) if settings.canvas else None
        folder = layout.sample_folder(self.task, split, kind)
        folder.mkdir(parents=True, exist_ok=True)
        rows = []
        for encoding in settings.pen_formats if self.modality == "pen" else ["png"]:
            written = write(signature, encoding, synthetic=synthetic, transparent=settings.transparent, canvas=canvas)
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
                    model=settings.model if synthetic else None,
                    seed=self.seed if synthetic else None,
                    index=number if synthetic else None,
                    sources="|".join(source.name for source in sources),
                )
            )
        return rows
