"""Refusals, as the operations raise them."""

import math


class Refusal(Exception):
    """`code` is stable. `detail` names the cause and holds no signature data."""

    def __init__(self, status: int, code: str, detail: str, *, retry_after: float | None = None) -> None:
        super().__init__(detail)
        self.status, self.code, self.detail = status, code, detail
        self.headers = {} if retry_after is None else {"Retry-After": str(max(math.ceil(retry_after), 1))}


def not_found(noun: str, name: str) -> Refusal:
    return Refusal(404, f"{noun}_not_found", f"There is no {noun} {name!r}.")
