"""Where a training runs."""


def choose_device(wanted: str = "auto") -> str:
    """`auto` is a GPU if there is one."""
    if wanted != "auto":
        return wanted
    import torch

    return "cuda" if torch.cuda.is_available() else "cpu"
