"""Each writer's files, in a folder or an S3 bucket. Everything that reaches here is already encrypted."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Protocol
from urllib.parse import urlsplit
from urllib.request import url2pathname

from paraph_store.errors import DamagedError, FilesUnavailableError, StoreError
from paraph_store.settings import Settings

_ATTEMPTS = 5


class Files(Protocol):
    """A file is written once, and the database names it only afterwards, so nobody reads half of one."""

    def put(self, owner: str, name: str, data: bytes) -> None: ...

    def get(self, owner: str, name: str) -> bytes: ...

    def delete(self, owner: str, name: str) -> None: ...

    def delete_all(self, owner: str) -> None: ...

    def mark(self, name: str) -> None:
        """Leave an empty file at the top, by which this storage is known."""

    def is_marked(self, name: str) -> bool: ...


def open_files(settings: Settings) -> Files:
    location = settings.storage_url or str(settings.data_dir / "files")
    if location.startswith("s3://"):
        from paraph_store.bucket import Bucket

        return Bucket(location)
    if location.startswith("file://"):
        location = url2pathname(urlsplit(location).path)
    elif "://" in location:
        raise StoreError("invalid_setting", "PARAPH_STORAGE_URL must be a folder or s3://bucket/prefix.")
    return Folder(Path(location).expanduser().absolute())


class Folder:
    """Unlike obstore's local store, this syncs to disk before it returns, and keeps files private."""

    def __init__(self, root: Path) -> None:
        self._root = root

    def put(self, owner: str, name: str, data: bytes) -> None:
        folder = self._folder(owner)
        with _as_outage():
            for _ in range(_ATTEMPTS):
                for level in (folder.parent, folder):
                    if not level.is_dir():
                        with suppress(FileExistsError):
                            level.mkdir(mode=0o700)
                        sync_folder(level.parent)
                # The writer may be deleted meanwhile, which the caller's transaction will then find.
                with suppress(FileNotFoundError):
                    write_private(folder / name, data)
                    sync_folder(folder)
                    return
            raise FileNotFoundError(f"{folder} keeps vanishing")

    def get(self, owner: str, name: str) -> bytes:
        with _as_outage():
            try:
                return (self._folder(owner) / name).read_bytes()
            except FileNotFoundError:
                raise DamagedError(f"{owner}/{name} is missing") from None

    def delete(self, owner: str, name: str) -> None:
        with _as_outage():
            (self._folder(owner) / name).unlink(missing_ok=True)

    def delete_all(self, owner: str) -> None:
        folder = self._folder(owner)
        with _as_outage():
            # Another process may be removing the same files.
            while folder.exists():
                with suppress(FileNotFoundError):
                    shutil.rmtree(folder)

    def mark(self, name: str) -> None:
        with _as_outage():
            self._root.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_private(self._root / name, b"")
            sync_folder(self._root)
            sync_folder(self._root.parent)

    def is_marked(self, name: str) -> bool:
        with _as_outage():
            return (self._root / name).exists()

    def _folder(self, owner: str) -> Path:
        return self._root / owner[-2:] / owner


def write_private(path: Path, data: bytes) -> None:
    with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def sync_folder(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@contextmanager
def _as_outage() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise FilesUnavailableError(str(error)) from error
