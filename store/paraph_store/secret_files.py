"""Secrets that are kept in files."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from paraph_store.errors import StoreError
from paraph_store.files import sync_folder, write_private


def new_secret() -> str:
    return secrets.token_hex(32)


def ensure_secret(path: Path) -> None:
    """Never replaces a secret, even when several processes start at once."""
    if path.exists():
        return
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with _drafted(path, new_secret()) as draft, suppress(FileExistsError):
        os.link(draft, path)


def write_secret(path: Path, secret: str) -> None:
    """The file holds the old secret or the new, whenever the process dies."""
    with _drafted(path, secret) as draft:
        draft.replace(path)


def read_secret(path: Path) -> str:
    return path.read_text().strip()


def read_password(path: Path) -> str:
    if not (password := read_secret(path)):
        raise StoreError("invalid_setting", f"The password file {path} is empty.")
    return password


@contextmanager
def _drafted(path: Path, secret: str) -> Iterator[Path]:
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}")
    try:
        write_private(draft, f"{secret}\n".encode())
        yield draft
    finally:
        draft.unlink(missing_ok=True)
    sync_folder(path.parent)
