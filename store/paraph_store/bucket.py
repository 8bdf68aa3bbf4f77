"""Files in S3. Credentials, region and endpoint come from the usual `AWS_*` variables."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from obstore.exceptions import BaseError
from obstore.store import S3Store

from paraph_store.errors import DamagedError, FilesUnavailableError


class Bucket:
    def __init__(self, url: str) -> None:
        # By default a dead endpoint is tried for three minutes, while a request waits.
        self._store = S3Store.from_url(url, retry_config={"max_retries": 3, "retry_timeout": timedelta(seconds=10)})

    def put(self, owner: str, name: str, data: bytes) -> None:
        with _as_outage():
            # The parts of an interrupted multipart upload would outlive the writer's deletion.
            self._store.put(f"{owner}/{name}", data, use_multipart=False)

    def get(self, owner: str, name: str) -> bytes:
        with _as_outage():
            try:
                return self._store.get(f"{owner}/{name}").bytes().to_bytes()
            except FileNotFoundError:
                raise DamagedError(f"{owner}/{name} is missing") from None

    def delete(self, owner: str, name: str) -> None:
        with _as_outage():
            self._store.delete(f"{owner}/{name}")

    def delete_all(self, owner: str) -> None:
        with _as_outage():
            for page in self._store.list(f"{owner}/", chunk_size=1000):
                self._store.delete([found["path"] for found in page])


@contextmanager
def _as_outage() -> Iterator[None]:
    try:
        yield
    except (BaseError, OSError) as error:
        raise FilesUnavailableError(str(error)) from error
