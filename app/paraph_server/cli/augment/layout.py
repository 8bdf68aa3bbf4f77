"""Where each file goes. Every subfolder holds samples alone, since ImageFolder takes any subfolder for a class."""

import re
from pathlib import Path

from paraph_server.cli.augment.settings import Split, Task

_SAMPLE_NAME = re.compile(r"(real|synthetic)-(image|pen)-\d{5,}\.[\w.]+")


def sample_folder(task: Task, split: Split, kind: str) -> Path:
    divided = task.settings.holdout or task.settings.holdout_writers
    return (task.target / split if divided else task.target) / kind / task.writer.id


def sample_stem(origin: str, modality: str, number: int) -> str:
    return f"{origin}-{modality}-{number:05}"


def sheet_path(task: Task, modality: str) -> Path:
    return task.target / f"sheet-{task.writer.id}-{modality}.png"


def saved_training_path(task: Task, modality: str, fingerprint: str) -> Path:
    return task.target / f".training-{modality}-{fingerprint}.safetensors"


def clear(task: Task) -> None:
    """Remove what an earlier run wrote for this writer: a stale training file may be a test sample by now."""
    splits: tuple[Split, ...] = ("train", "test")
    for folder in {sample_folder(task, split, kind) for split in splits for kind in ("genuine", "forgery")}:
        for path in folder.glob("*"):
            if _SAMPLE_NAME.fullmatch(path.name):
                path.unlink()
        if folder.is_dir() and not any(folder.iterdir()):
            folder.rmdir()
    for modality in ("image", "pen"):
        sheet_path(task, modality).unlink(missing_ok=True)
