"""What FastAPI cannot work out for the OpenAPI page: bodies that routes read themselves, files and errors."""

from typing import Any

from fastapi import FastAPI

from paraph.limits import MAX_FILES_PER_REQUEST
from paraph_server.schemas.common import WRITER_ID_PATTERN, Problem

_FILE = {"type": "string", "format": "binary", "description": "An image or a pen file. The content decides the format."}
_ITEM = {
    "anyOf": [
        {"type": "string", "description": "A file in base64, or a data URL."},
        {"type": "object", "description": "Pen data, such as the native format."},
        {"type": "array", "items": {}, "description": "Pen data from signature_pad or jSignature."},
    ]
}
_PEN = {
    "strokes": [
        {
            "x": [12, 30, 34, 20, 14, 36, 58, 64, 52, 50, 72, 96, 104, 92, 96, 130],
            "y": [70, 40, 10, 14, 62, 78, 56, 38, 44, 72, 74, 42, 20, 36, 76, 58],
            "t": list(range(0, 640, 40)),
        }
    ]
}
_OPTIONS = "Any query option may be given as a field instead."
_WRITER_ID = {"type": "string", "pattern": WRITER_ID_PATTERN, "examples": ["writer-1"]}


def signature_body(*, several: bool = False, writer_id: bool = False) -> dict[str, Any]:
    field = "files" if several else "file"

    def schema(item: dict[str, Any]) -> dict[str, Any]:
        many = {"type": "array", "items": item, "minItems": 1, "maxItems": MAX_FILES_PER_REQUEST}
        properties = ({"writer_id": _WRITER_ID} if writer_id else {}) | {field: many if several else item}
        return {"type": "object", "properties": properties, "required": list(properties), "description": _OPTIONS}

    example: dict[str, Any] = {"writer_id": "writer-1"} if writer_id else {}
    example[field] = [_PEN] if several else _PEN
    content = {
        "multipart/form-data": {"schema": schema(_FILE)},
        "application/json": {"schema": schema(_ITEM), "example": example},
    }
    return {"requestBody": {"required": True, "content": content}}


def options_body(schema: dict[str, Any] | None = None) -> dict[str, Any]:
    """For a route that takes no file. With no `schema`, the body only offers another place for the query's options."""
    content = {"application/json": {"schema": schema or {"type": "object", "description": _OPTIONS}}}
    return {"requestBody": {"required": schema is not None, "content": content}}


def file_reply(*media_types: str) -> dict[int | str, dict[str, Any]]:
    return {200: {"content": {media_type: {} for media_type in media_types}}}


def add_problem_schema(app: FastAPI) -> None:
    generate = app.openapi

    def with_problem() -> dict[str, Any]:
        document = generate()
        document["components"]["schemas"].setdefault("Problem", Problem.model_json_schema(mode="serialization"))
        return document

    app.openapi = with_problem  # type: ignore[method-assign]
