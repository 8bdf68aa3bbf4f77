"""Signatures and options in a request's body, as a form or as JSON."""

import binascii
import io
import re
from codecs import BOM_UTF8
from collections.abc import AsyncGenerator, AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from typing import Literal
from urllib.parse import parse_qsl

import orjson
from fastapi import Request
from starlette.datastructures import FormData, UploadFile
from starlette.formparsers import MultiPartException, MultiPartParser

from paraph.limits import MAX_FILES_PER_REQUEST, MAX_PEN_BYTES
from paraph_server.errors import Refusal, invalid
from paraph_server.http import bodies, options
from paraph_server.limits import MAX_JSON_VALUES
from paraph_server.operations.reading import Upload
from paraph_server.service import Service
from paraph_store.audit import Caller
from paraph_store.errors import FilesUnavailableError

FileField = Literal["file", "files"] | None

_PARSED_ON_THE_LOOP_BYTES = 2**17
_MOST_OPTIONS, _LONGEST_OPTION = 50, 1000
_JSON, _MULTIPART, _URL_ENCODED = "application/json", "multipart/form-data", "application/x-www-form-urlencoded"
# A data URL, with or without its scheme. The reader unwraps those itself.
_TYPED_TEXT = re.compile(r"data:|[\w.+-]{1,40}/[^,]{1,200},")
_URL_SAFE = bytes.maketrans(b"-_", b"+/")


@dataclass(frozen=True)
class Body:
    """`options` are the query's too."""

    uploads: list[Upload]
    options: dict[str, str]


@asynccontextmanager
async def body_of(service: Service, caller: Caller, request: Request, field: FileField) -> AsyncIterator[Body]:
    """`field` names the signatures. With none, the body holds only options, and may be left out."""
    media_type = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    sorter = _Sorter(request, caller, field, is_json=media_type == _JSON)
    async with AsyncExitStack() as held:
        chunks = bodies.chunks(request, caller, service.bodies, held)
        if field is None and not bodies.has_body(request):
            body = sorter.sort([])
        elif media_type == _MULTIPART:
            body = sorter.sort((await _form(request, chunks, held)).multi_items())
        elif media_type == _JSON or (field is None and media_type == _URL_ENCODED):
            data = bytearray()
            async for chunk in chunks:
                data += chunk
            small = len(data) < _PARSED_ON_THE_LOOP_BYTES
            body = sorter.parse(data) if small else await service.parsing(caller, sorter.parse, data)
        else:
            raise Refusal(415, "unsupported_media_type", f"Send {_MULTIPART} or {_JSON}.")
        yield body


@dataclass(frozen=True)
class _Sorter:
    """Sorts a body's fields into signatures and options."""

    request: Request
    caller: Caller
    field: FileField
    is_json: bool

    def parse(self, data: bytearray) -> Body:
        return self.sort(_json_fields(data) if self.is_json else _url_encoded_fields(data))

    def sort(self, fields: Sequence[tuple[str, object]]) -> Body:
        files = [value for name, value in fields if name == self.field]
        if self.field and not files:
            raise Refusal(422, "missing_file", f"The request has no signature in the field '{self.field}'.")
        if len(files) > MAX_FILES_PER_REQUEST:
            raise _too_many_files()
        if len(files) > 1 and self.field == "file":
            raise Refusal(422, "too_many_files", "Send one file at a time.")
        if len(fields) - len(files) > _MOST_OPTIONS:
            raise _too_many_options()
        given = [(name, _as_option(name, value)) for name, value in fields if name != self.field]
        uploads = [self._upload(value, f"{self.field}[{position}]") for position, value in enumerate(files)]
        return Body(uploads, options.merged(self.request, given))

    def _upload(self, value: object, place: str) -> Upload:
        match value:
            case UploadFile():
                name = "".join(filter(str.isprintable, value.filename or ""))[-200:]
                return Upload(value.file, name or None, place, self.caller.tenant)
            # A synthesize reply's samples are wrapped like this.
            case {"image": str(inner)} | {"pen": dict(inner)}:
                return self._upload(inner, place)
            case dict() | list():
                data = _dumped(value, place)
            case str() if self.is_json and not _TYPED_TEXT.match(value):
                data = _decoded(value, place)
            case str():
                data = value.encode(errors="replace")
            case _:
                raise invalid(place, "Give base64 text, a data URL or a pen object.")
        return Upload(io.BytesIO(data), None, place, self.caller.tenant)


class _WholeForm(MultiPartParser):
    """Starlette's parser silently drops the last part of a body that is cut short."""

    ended = False

    def on_end(self) -> None:
        self.ended = True


async def _form(request: Request, chunks: AsyncGenerator[bytes, None], held: AsyncExitStack) -> FormData:
    parser = _WholeForm(request.headers, chunks, max_files=MAX_FILES_PER_REQUEST, max_part_size=MAX_PEN_BYTES)
    try:
        form = await parser.parse()
    except MultiPartException as error:
        if error.message.startswith("Too many files"):
            raise _too_many_files() from None
        raise Refusal(400, "malformed_body", error.message) from None
    except OSError as error:
        raise FilesUnavailableError(str(error)) from error
    held.push_async_callback(form.close)
    if not parser.ended:
        raise Refusal(400, "malformed_body", "The multipart body ends before its closing boundary.")
    return form


def _json_fields(data: bytearray) -> list[tuple[str, object]]:
    """Empties `data`, so that a large body is not held twice."""
    # Parsed, a value takes some 50 times the bytes of "[],".
    if len(data) > MAX_JSON_VALUES and sum(map(data.count, (b",", b"[", b"{"))) > MAX_JSON_VALUES:
        raise Refusal(413, "too_many_values", f"A JSON body may hold {MAX_JSON_VALUES:,} values.")
    if data.startswith(BOM_UTF8):
        del data[: len(BOM_UTF8)]
    try:
        document = orjson.loads(data)
    except orjson.JSONDecodeError as error:
        raise Refusal(400, "malformed_body", f"The body is not JSON, at character {error.pos}.") from None
    finally:
        data.clear()
    if not isinstance(document, dict) or not isinstance(files := document.pop("files", []), list):
        raise invalid("body", "It must be an object, and its 'files' a list.")
    return [*document.items(), *(("files", value) for value in files)]


def _url_encoded_fields(data: bytearray) -> list[tuple[str, str]]:
    if len(data) > _MOST_OPTIONS * _LONGEST_OPTION:
        raise _too_many_options()
    return parse_qsl(data.decode(errors="replace"), keep_blank_values=True)


def _as_option(name: str, value: object) -> str:
    """The text that would say the same in a query."""
    match value:
        case UploadFile():
            raise invalid(name, "This route takes no file in this field.")
        case None | str():
            text = value or ""
        case list():
            text = _dumped(value, name).decode()[1:-1]
        case _:
            text = _dumped(value, name).decode()
    if len(text) > _LONGEST_OPTION:
        raise invalid(name, "This is too long for an option.")
    return text


def _dumped(value: object, place: str) -> bytes:
    try:
        return orjson.dumps(value)
    except orjson.JSONEncodeError:
        raise Refusal(422, "too_many_levels", f"{place[:60]}: The data is nested too deeply.") from None


def _decoded(text: str, place: str) -> bytes:
    """Either alphabet, padded or not."""
    try:
        letters = text.encode("ascii").translate(_URL_SAFE, delete=b" \t\r\n")
        return binascii.a2b_base64(letters + b"=" * (-len(letters) % 4), strict_mode=True)
    except ValueError:
        raise Refusal(422, "invalid_base64", f"{place}: The text is neither base64 nor a data URL.") from None


def _too_many_files() -> Refusal:
    return Refusal(422, "too_many_files", f"A request may hold {MAX_FILES_PER_REQUEST} files.")


def _too_many_options() -> Refusal:
    return invalid("body", "It has too many fields.")
