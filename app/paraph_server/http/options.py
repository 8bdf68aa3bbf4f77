"""No option is ever ignored: wherever it was sent, it is honoured or refused."""

from collections.abc import Collection, Iterable, Mapping
from typing import TypeVar

from fastapi import Request
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from pydantic import BaseModel, ValidationError

from paraph_server.errors import invalid

Options = TypeVar("Options", bound=BaseModel)

# Some clients send this with every POST.
_EMPTY_BODY = b"{}"


async def refuse_unknown_options(request: Request) -> None:
    """In the query, and in the body of a route that reads none."""
    route: APIRoute = request.scope["route"]
    given = _once_each(request.query_params.multi_items())
    if given:
        _require_known(given, _query_names(route))
    reads_body = "requestBody" in (route.openapi_extra or {})
    if not reads_body and int(request.headers.get("content-length", 0)) > len(_EMPTY_BODY):
        raise invalid("body", "This route takes none. Give its options in the query.")


def merged(request: Request, fields: Iterable[tuple[str, str]]) -> dict[str, str]:
    """The query's options and the body's. An empty field of a form says nothing, and a body may repeat the path."""
    path = {name: str(value) for name, value in request.path_params.items()}
    said = [(name, value) for name, value in fields if value]
    given = _once_each([*path.items(), *request.query_params.multi_items(), *said])
    return {name: value for name, value in given.items() if name not in path}


def parsed(model: type[Options], given: Mapping[str, str]) -> Options:
    _require_known(given, _names_of(model))
    try:
        return model.model_validate(given)
    except ValidationError as error:
        raise RequestValidationError(error.errors()) from None


def request_line(request: Request, given: Mapping[str, str]) -> str:
    """All that a request says apart from its files, wherever it said it."""
    return f"{request.url.path}?{sorted(given.items())}"


def _once_each(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    given: dict[str, str] = {}
    for name, value in pairs:
        if given.setdefault(name, value) != value:
            raise invalid(name, "This is given twice, with different values.")
    return given


def _require_known(given: Iterable[str], known: Collection[str] | None) -> None:
    for name in given:
        if known is not None and name not in known:
            raise invalid(name, f"There is no such option. This route takes {', '.join(known) or 'none'}.")


def _query_names(route: APIRoute) -> list[str] | None:
    match [field.field_info.annotation for field in route.dependant.query_params]:
        case [type() as model] if issubclass(model, BaseModel):
            return _names_of(model)
    return [field.alias for field in route.dependant.query_params]


def _names_of(model: type[BaseModel]) -> list[str] | None:
    """None if the others are training options, which the generator checks."""
    return None if model.model_config.get("extra") == "allow" else list(model.model_fields)
