"""One writer's training: the generator, the verifiers that learn alongside it, and the report."""

from typing import cast

from models import catalog
from models.checkpoint import Checkpoint
from models.protocols import Learner, ModelError, Monitor, TrainingSet
from models.report import write_report
from signatures.invented import InventedWriter

_LEARNERS_SHARE = 0.2
_REPORT_SHARE = 0.03


def train(model: str, data: TrainingSet, options: dict[str, object], monitor: Monitor) -> Checkpoint:
    if not data.references:
        raise ModelError("no_references", "There is no genuine signature to train on.")
    modality = data.references[0].modality
    entry = catalog.generator(model, modality)
    settings = entry.parse_options(options)
    learners = [v for v in catalog.VERIFIERS if v.learns_with == model and v.modality == modality]
    generator_share = 1 - _REPORT_SHARE - (_LEARNERS_SHARE if learners else 0)

    generator = entry.load()
    parts = {"generator": generator.train(data, settings, monitor.stage(0, generator_share))}
    sampler = generator.load(parts["generator"])
    for position, verifier in enumerate(learners):
        share = _LEARNERS_SHARE / len(learners)
        # The saved state is the generator's, so a learner neither resumes from it nor overwrites it.
        stage = Monitor(monitor.stage(generator_share + position * share, share).progress, device=monitor.device)
        parts[f"verifier.{verifier.name}"] = cast(Learner, verifier.load()).learn(data, sampler, settings.seed, stage)
    parts["report"] = write_report(data.references, sampler)
    monitor.progress(1)
    return Checkpoint.join(parts, model=model, modality=modality, options=settings.model_dump(mode="json"))


def best_device() -> str:
    import torch

    return "cuda" if torch.cuda.is_available() else "cpu"


def warm_up() -> None:
    """Pay for imports and compilation before the first job does."""
    writer = InventedWriter(0)
    for sign in (writer.sign, writer.sign_image):
        train(catalog.DEFAULT_MODEL, TrainingSet([sign(0), sign(1)]), {"epochs": 1}, Monitor(device=best_device()))
