"""Refusals, as the operations raise them."""

import math


class Refusal(Exception):
    """`code` is stable. `detail` names the cause and holds no signature data."""

    def __init__(self, status: int, code: str, detail: str, *, retry_after: float | None = None) -> None:
        super().__init__(detail)
        self.status, self.code, self.detail = status, code, detail
        self.headers = {} if retry_after is None else {"Retry-After": str(max(math.ceil(retry_after), 1))}


def missing_scope(scope: str, why: str = "") -> Refusal:
    return Refusal(403, "missing_scope", f"This key lacks the {scope} scope. {why}".strip())


def invalid(name: str, problem: str) -> Refusal:
    """`name` may be anything that the caller sent."""
    return Refusal(422, "invalid_request", f"{''.join(filter(str.isprintable, name[:60]))}: {problem}")


def not_found(noun: str, name: str) -> Refusal:
    return Refusal(404, f"{noun}_not_found", f"There is no {noun} {name!r}.")
