"""What a call can raise. Every error pickles, so it crosses process pools whole."""


class ParaphError(Exception):
    """`code` is stable, for programs; `message` names the cause."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


class RefusedError(ParaphError):
    """The service answered with an error. `request_id` finds the request in its log."""

    def __init__(
        self, code: str, message: str, status: int = 0, request_id: str | None = None, retry_after: float | None = None
    ) -> None:
        super().__init__(code, message)
        self.status = status
        self.request_id = request_id
        self.retry_after = retry_after


class UnreachableError(ParaphError):
    """No whole answer came, after every retry."""


class JobFailedError(ParaphError):
    """A training that was waited for failed or was cancelled."""


class WaitTimeoutError(ParaphError):
    """A training was not done in time. It carries on in the service."""
