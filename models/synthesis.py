"""Drawing samples from a checkpoint."""

from collections.abc import Iterator

from models import catalog
from models.checkpoint import Checkpoint
from models.protocols import ModelError, Sample, Sampler, SampleRequest


def load_sampler(checkpoint: Checkpoint) -> Sampler:
    entry = catalog.generator(checkpoint.manifest["model"], checkpoint.manifest["modality"])
    return entry.load().load(checkpoint.part("generator"))


def samples(sampler: Sampler, request: SampleRequest, n: int) -> Iterator[Sample]:
    """The first `n` samples of the request. A kind that the model lacks is refused before any is drawn."""
    if request.kind not in sampler.kinds:
        raise ModelError(
            "kind_unavailable",
            f"This model makes no {request.kind} samples unless it was trained with some. "
            f"Enrol known forgeries with label=forgery and retrain, or use model={catalog.DEFAULT_MODEL}.",
        )
    return (sampler.sample(request, index) for index in range(n))
