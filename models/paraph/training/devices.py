"""Where a training runs."""

import logging

from paraph.errors import ModelError

log = logging.getLogger(__name__)


def choose_device(wanted: str = "auto", turn: int = 0) -> str:
    """`auto` is a GPU that works, or else the CPU. `cuda` is any GPU that works, and `cuda:1` that one.

    Processes with consecutive `turn`s get different GPUs. The one chosen becomes this thread's current one,
    since streams and CUDA graphs are made there.
    """
    kind, _, number = wanted.partition(":")
    if kind not in ("auto", "cuda"):
        return wanted
    import torch

    count = torch.cuda.device_count() if torch.cuda.is_available() else 0
    indexes = [(turn + step) % count for step in range(count)]
    faults = []
    for index in (index for index in indexes if number in ("", str(index))):
        if (fault := _fault_of(index)) is None:
            torch.cuda.set_device(index)
            return f"cuda:{index}"
        faults.append(f"GPU {index} cannot be used: {fault}")
        log.warning("%s", faults[-1])
    if kind == "cuda":
        cause = " ".join(faults) or "torch finds no such GPU."
        raise ModelError("unusable_device", f"The training cannot run on {wanted}. {cause}")
    if faults:
        log.warning("No GPU can be used, so the training runs on the CPU.")
    return "cpu"


def _fault_of(index: int) -> str | None:
    """torch calls a card available even if it has no kernels for it, so only running one tells."""
    import torch

    try:
        torch.ones(2, device=f"cuda:{index}").sum().item()
    except RuntimeError as error:
        return str(error).partition("\n")[0].rstrip(".") + "."
    return None
