"""What can go wrong with stored data."""

import errno
import sqlite3

from sqlalchemy.exc import InterfaceError, OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeoutError


class StoreError(Exception):
    """The store cannot be used as it is set up. The message says what to change."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.message = message


class DamagedError(Exception):
    """Stored data is missing, or is not what was written."""


class FilesUnavailableError(Exception):
    """The folder or bucket cannot be read or written for now."""


class OutdatedProcessError(Exception):
    """The encryption key or the data's format has changed under this process, so it may write nothing more."""

    def __init__(self) -> None:
        super().__init__("The encryption key or the data's format has changed. The service needs restarting.")


# Faults that pass without any change to the request or job that met them.
OUTAGES = (OperationalError, InterfaceError, PoolTimeoutError, FilesUnavailableError, OutdatedProcessError)


def too_new() -> StoreError:
    return StoreError("newer_format", "This data was written by a newer version of Paraph. Upgrade to open it.")


def is_full_disk(outage: BaseException) -> bool:
    cause = outage.__cause__
    return (
        getattr(cause, "errno", None) in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        or getattr(cause, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL
        or getattr(cause, "sqlstate", None) == "53100"
    )


def describe_outage(outage: BaseException) -> str:
    if is_full_disk(outage):
        return "The service's disk is full."
    if isinstance(outage, OutdatedProcessError):
        return str(outage)
    return f"The {'file storage' if isinstance(outage, FilesUnavailableError) else 'database'} is unavailable."
