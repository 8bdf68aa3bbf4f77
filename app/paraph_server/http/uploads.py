"""Signatures in a request's body, as multipart files or as JSON."""

import binascii
import io
import re
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any

import orjson
from anyio import to_thread
from fastapi import Request
from starlette.datastructures import UploadFile
from starlette.formparsers import MultiPartException, MultiPartParser

from paraph.limits import MAX_FILES_PER_REQUEST, MAX_PEN_BYTES
from paraph_server.errors import Refusal
from paraph_server.operations.reading import Upload
from paraph_server.schemas.common import WRITER_ID_PATTERN, WRITER_ID_RULE
from paraph_store.errors import FilesUnavailableError

MAX_BODY_BYTES = 128 * 2**20
MAX_JSON_VALUES = 2_000_000

_PARSED_ON_THE_LOOP_BYTES = 2**17


@dataclass(frozen=True)
class Body:
    """Each field's values, in order."""

    fields: dict[str, list[Any]]
    is_json: bool

    def files(self, field: str) -> list[Upload]:
        values = self.fields.get(field)
        if not values:
            raise Refusal(422, "missing_file", f"The request has no signature in the field '{field}'.")
        if len(values) > MAX_FILES_PER_REQUEST:
            raise _too_many_files()
        return [self._upload(value, f"{field}[{position}]") for position, value in enumerate(values)]

    def file(self) -> Upload:
        first, *others = self.files("file")
        if others:
            raise Refusal(422, "too_many_files", "Send one file at a time.")
        return first

    def writer_id(self) -> str:
        match self.fields.get("writer_id"):
            case [str(name)] if re.fullmatch(WRITER_ID_PATTERN, name):
                return name
        raise Refusal(422, "invalid_request", f"writer_id: Give one, of {WRITER_ID_RULE}.")

    def _upload(self, value: object, place: str) -> Upload:
        match value:
            case UploadFile():
                name = "".join(filter(str.isprintable, value.filename or ""))[-200:]
                return Upload(value.file, name or None, place)
            # A synthesize reply's samples are wrapped like this.
            case {"image": str(inner)} | {"pen": dict(inner)}:
                return self._upload(inner, place)
            case dict() | list():
                data = _dumped(value, place)
            case str() if self.is_json and not value.startswith("data:"):
                data = _decoded(value, place)
            case str():
                data = value.encode(errors="replace")
            case _:
                raise Refusal(422, "invalid_request", f"{place}: Give base64 text, a data URL or a pen object.")
        return Upload(io.BytesIO(data), None, place)


class _WholeForm(MultiPartParser):
    """Starlette's parser silently drops the last part of a body that is cut short."""

    ended = False

    def on_end(self) -> None:
        self.ended = True


@asynccontextmanager
async def body_of(request: Request) -> AsyncIterator[Body]:
    media_type = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    if media_type == "application/json":
        data = b"".join([chunk async for chunk in _bounded(request)])
        small = len(data) < _PARSED_ON_THE_LOOP_BYTES
        yield _from_json(data) if small else await to_thread.run_sync(_from_json, data)
        return
    if media_type != "multipart/form-data":
        raise Refusal(415, "unsupported_media_type", "Send multipart/form-data or application/json.")
    parser = _WholeForm(
        request.headers, _bounded(request), max_files=MAX_FILES_PER_REQUEST, max_part_size=MAX_PEN_BYTES
    )
    try:
        form = await parser.parse()
    except MultiPartException as error:
        if error.message.startswith("Too many files"):
            raise _too_many_files() from None
        raise Refusal(400, "malformed_body", error.message) from None
    except OSError as error:
        raise FilesUnavailableError(str(error)) from error
    try:
        if not parser.ended:
            raise Refusal(400, "malformed_body", "The multipart body ends before its closing boundary.")
        yield Body({name: form.getlist(name) for name in form}, is_json=False)
    finally:
        await form.close()


async def _bounded(request: Request) -> AsyncGenerator[bytes, None]:
    """FastAPI's own limit answers in plain text, and ahead of authentication."""
    size = 0
    if int(request.headers.get("content-length", 0)) <= MAX_BODY_BYTES:
        async for chunk in request.stream():
            if (size := size + len(chunk)) > MAX_BODY_BYTES:
                break
            yield chunk
        else:
            return
    raise Refusal(413, "too_many_bytes", f"A request may hold {MAX_BODY_BYTES >> 20} MiB.")


def _from_json(data: bytes) -> Body:
    # Parsed, a value takes some 50 times the bytes of "[],".
    if len(data) > MAX_JSON_VALUES and sum(map(data.count, (b",", b"[", b"{"))) > MAX_JSON_VALUES:
        raise Refusal(413, "too_many_values", f"A JSON body may hold {MAX_JSON_VALUES:,} values.")
    try:
        document = orjson.loads(data.removeprefix(b"\xef\xbb\xbf"))
    except orjson.JSONDecodeError as error:
        raise Refusal(400, "malformed_body", f"The body is not JSON, at character {error.pos}.") from None
    if not isinstance(document, dict) or not isinstance(document.get("files", []), list):
        raise Refusal(422, "invalid_request", "The body must be an object, and its 'files' a list.")
    return Body({name: value if name == "files" else [value] for name, value in document.items()}, is_json=True)


def _dumped(value: object, place: str) -> bytes:
    try:
        return orjson.dumps(value)
    except orjson.JSONEncodeError:
        raise Refusal(422, "too_many_levels", f"{place}: The pen data is nested too deeply.") from None


def _decoded(text: str, place: str) -> bytes:
    try:
        return binascii.a2b_base64("".join(text.split()), strict_mode=True)
    except ValueError:
        raise Refusal(422, "invalid_base64", f"{place}: The text is neither base64 nor a data URL.") from None


def _too_many_files() -> Refusal:
    return Refusal(422, "too_many_files", f"A request may hold {MAX_FILES_PER_REQUEST} files.")
