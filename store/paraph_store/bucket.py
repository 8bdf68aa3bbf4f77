"""Files in S3. Credentials, region and endpoint come from the usual `AWS_*` variables."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import Any

from obstore.exceptions import BaseError
from obstore.store import S3Store

from paraph_store.errors import DamagedError, FilesUnavailableError

_SILENCE_SECONDS = 30.0
_LONGEST_DOWNLOAD_SECONDS = 3600
_SMALL_BYTES = 2**20
_SLOWEST_BYTES_A_SECOND = 100_000
# obstore reads these from AWS_* variables only while it is given no client options at all.
_CLIENT_VARIABLES = (
    *("allow_http", "allow_invalid_certificates", "connect_timeout", "http1_only", "http2_only"),
    *("proxy_url", "proxy_ca_certificate", "proxy_excludes", "root_certificate"),
)


class Bucket:
    def __init__(self, url: str) -> None:
        self._url = url
        self._store = self._connect(_SILENCE_SECONDS)

    def put(self, owner: str, name: str, data: bytes) -> None:
        # The server is silent until the whole upload has arrived, so a large one needs a client that waits longer.
        patience = _SILENCE_SECONDS + len(data) / _SLOWEST_BYTES_A_SECOND
        with _as_outage():
            store = self._store if len(data) <= _SMALL_BYTES else self._connect(patience)
            # The parts of an interrupted multipart upload would outlive the writer's deletion.
            store.put(f"{owner}/{name}", data, use_multipart=False)

    def get(self, owner: str, name: str) -> bytes:
        with _as_outage():
            try:
                return self._store.get(f"{owner}/{name}").bytes().to_bytes()
            except FileNotFoundError:
                raise DamagedError(f"{owner}/{name} is missing") from None

    def delete(self, owner: str, name: str) -> None:
        self._delete(f"{owner}/{name}")

    def delete_all(self, owner: str) -> None:
        with _as_outage():
            for page in self._store.list(f"{owner}/", chunk_size=1000):
                for found in page:
                    self._delete(found["path"])

    def mark(self, name: str) -> None:
        with _as_outage():
            self._store.put(name, b"", use_multipart=False)

    def is_marked(self, name: str) -> bool:
        with _as_outage():
            try:
                self._store.head(name)
            except FileNotFoundError:
                return False
        return True

    def _delete(self, path: str) -> None:
        # Amazon answers 204 for a file that has gone already, and some other servers 404.
        with _as_outage(), suppress(FileNotFoundError):
            self._store.delete(path)

    def _connect(self, silence_seconds: float) -> S3Store:
        given = {name: os.environ.get(f"AWS_{name.upper()}") for name in _CLIENT_VARIABLES}
        options: Any = {name: value for name, value in given.items() if value}
        options["read_timeout"] = timedelta(seconds=silence_seconds)
        options["timeout"] = timedelta(seconds=silence_seconds + _LONGEST_DOWNLOAD_SECONDS)
        return S3Store.from_url(
            self._url,
            client_options=options,
            # Otherwise even one file is deleted by a bulk request, which some servers lack.
            disable_bulk_delete=True,
            # By default a dead endpoint is tried for three minutes, while a request waits.
            retry_config={"max_retries": 3, "retry_timeout": timedelta(seconds=10)},
        )


@contextmanager
def _as_outage() -> Iterator[None]:
    try:
        yield
    except (BaseError, OSError) as error:
        raise FilesUnavailableError(str(error)) from error
