"""Refusals that name their cause."""


class CodedError(ValueError):
    """`code` is stable; the message names the cause and holds no signature data."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


class SignatureError(CodedError):
    """Input that cannot be used."""
