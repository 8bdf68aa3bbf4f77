"""One JSON object a line on stderr, from the API and from every worker process."""

import logging
import traceback
from contextvars import ContextVar
from datetime import UTC, datetime

import orjson

from paraph_store.errors import OUTAGES, DamagedError, StoreError

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)

_STANDARD_FIELDS = {*vars(logging.makeLogRecord({})), "message", "color_message", "data"}
# Any other exception's message may quote the values that it met, and those may be a signature.
_QUOTABLE = (*OUTAGES, DamagedError, StoreError, OSError, ImportError, MemoryError, RuntimeError)


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry: dict[str, object] = {
            "time": datetime.fromtimestamp(record.created, UTC),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
        }
        if current := request_id.get():
            entry["request_id"] = current
        entry |= {name: value for name, value in vars(record).items() if name not in _STANDARD_FIELDS}
        if record.exc_info and (error := record.exc_info[1]):
            entry["error"] = (
                f"{type(error).__name__}: {error}" if isinstance(error, _QUOTABLE) else type(error).__name__
            )
            frames = traceback.extract_tb(error.__traceback__)
            entry["traceback"] = [f"{frame.filename}:{frame.lineno} {frame.name}" for frame in frames]
        return orjson.dumps(entry, default=str).decode()


def configure_logs() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter())
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.captureWarnings(True)
    for package in ("paraph_server", "paraph_workers", "paraph_store"):
        logging.getLogger(package).setLevel(logging.INFO)
    # It quotes bytes of a malformed upload, and the caller is told anyway.
    logging.getLogger("python_multipart").setLevel(logging.CRITICAL)
