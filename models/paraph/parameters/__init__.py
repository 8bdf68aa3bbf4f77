"""Every fitted value. Each file names the command that wrote it, and the corpora that it was fitted to.

A constant anywhere else in the library was set by hand.
"""

import json
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent


def load(name: str) -> dict[str, Any]:
    loaded: dict[str, Any] = json.loads((FOLDER / f"{name}.json").read_bytes())
    return loaded


def save(name: str, values: dict[str, Any], folder: Path) -> Path:
    path = folder / f"{name}.json"
    path.write_text(json.dumps(values, indent=2) + "\n", "utf-8")
    return path
