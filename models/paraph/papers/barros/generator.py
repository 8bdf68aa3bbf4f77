"""Barros's models as a `Generator`: a network for the references, and another for known forgeries."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from time import monotonic
from typing import cast

from paraph.papers.barros.frames import to_frames
from paraph.papers.barros.recipe import Family, Recipe
from paraph.papers.barros.sampler import BarrosSampler
from paraph.papers.barros.trainer import CURVES, Trainer
from paraph.papers.options import BarrosOptions
from paraph.protocols import Monitor, TrainingSet
from paraph.training.checkpoint import Checkpoint
from paraph.types import ImageSignature

SAVE_EVERY_S = 60.0
_WORK_PER_SAVE = 30  # training time for each unit of time spent saving


@dataclass(frozen=True)
class BarrosGenerator:
    family: Family

    def train(self, data: TrainingSet, options: BarrosOptions, monitor: Monitor) -> Checkpoint:
        """Each kind trains apart, because the thesis found that mixing them does not converge."""
        given = {"genuine": data.references, "forgery": data.forgeries}
        images = {kind: cast(Sequence[ImageSignature], signatures) for kind, signatures in given.items() if signatures}
        recipes = {kind: Recipe.of(self.family, options, len(images[kind])) for kind in images}
        steps = {kind: recipes[kind].epochs * len(images[kind]) for kind in images}
        saved = monitor.resume or Checkpoint()
        finished = {kind: saved.part(kind) for kind in images if saved.has_part(kind)}

        def stage(kind: str) -> Monitor:
            before, unfinished = sum(steps[done] for done in finished), f"{kind}.unfinished"
            return Monitor(
                progress=lambda share: monitor.progress((before + share * steps[kind]) / sum(steps.values())),
                save=lambda state: monitor.save(Checkpoint.join(finished | {unfinished: state})),
                resume=saved.part(unfinished) if saved.has_part(unfinished) else None,
                device=monitor.device,
            )

        for kind in images:
            if kind not in finished:
                finished[kind] = _train_one(recipes[kind], images[kind], stage(kind))
        curves = zip(*finished["genuine"].part("epochs").manifest["curves"], strict=True)
        losses = dict(zip(CURVES, map(list, curves), strict=True))
        return Checkpoint.join(finished, losses=losses, references=len(data.references))

    def load(self, checkpoint: Checkpoint) -> BarrosSampler:
        return BarrosSampler(checkpoint)


def _train_one(recipe: Recipe, images: Sequence[ImageSignature], monitor: Monitor) -> Checkpoint:
    frames, sheet = to_frames(images, recipe)
    trainer = Trainer(recipe, frames, monitor.device)
    if monitor.resume:
        trainer.restore(monitor.resume)
    due = monotonic() + SAVE_EVERY_S
    while trainer.epoch < recipe.epochs:
        trainer.run_epoch(lambda epochs: monitor.progress(epochs / recipe.epochs))
        if trainer.epoch < recipe.epochs and (began := monotonic()) >= due:
            monitor.save(trainer.state())
            due = monotonic() + max(SAVE_EVERY_S, _WORK_PER_SAVE * (monotonic() - began))
    return Checkpoint.join({"epochs": trainer.result()}, recipe=asdict(recipe), page=asdict(sheet))
