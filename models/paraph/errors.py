"""Refusals that name their cause."""

from collections.abc import Iterator
from contextlib import contextmanager


class ParaphError(ValueError):
    """`code` is stable; the message names the cause and holds no signature data."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


class SignatureError(ParaphError):
    """Input that cannot be used."""


class ModelError(ParaphError):
    """A request that this model cannot serve. Trying again does not help."""


@contextmanager
def naming(what: object) -> Iterator[None]:
    """Say which file a refusal is about."""
    try:
        yield
    except SignatureError as error:
        raise SignatureError(error.code, f"{what}: {error.message}") from None
