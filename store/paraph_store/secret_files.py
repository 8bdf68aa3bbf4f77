"""Secrets that are made at first start."""

import os
import secrets
from contextlib import suppress
from pathlib import Path

from paraph_store.files import sync_folder, write_private


def ensure_secret(path: Path) -> None:
    """Never replaces a secret, even when several processes start at once."""
    if path.exists():
        return
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}")
    try:
        write_private(draft, f"{secrets.token_hex(32)}\n".encode())
        with suppress(FileExistsError):
            os.link(draft, path)
    finally:
        draft.unlink(missing_ok=True)
    sync_folder(path.parent)
