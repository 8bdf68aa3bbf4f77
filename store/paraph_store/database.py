"""Connections and transactions, alike on SQLite and PostgreSQL."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from sqlalchemy import URL, Connection, create_engine, event, func, make_url, select
from sqlalchemy.exc import ArgumentError

from paraph_store.errors import OutdatedProcessError, StoreError
from paraph_store.secret_files import read_password
from paraph_store.settings import Settings
from paraph_store.tables import installation

_SQLITE_WAIT_SECONDS = 15
_SQLITE_PRAGMAS = ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON")
# Without these, a connection to a host that has vanished blocks for a quarter of an hour.
_POSTGRESQL_TIMEOUTS = {
    "connect_timeout": 3,
    "keepalives_idle": 10,
    "keepalives_interval": 3,
    "tcp_user_timeout": 20_000,
}
_LOCK = int.from_bytes(b"paraph")
_SHARE_LOCK = select(func.pg_advisory_xact_lock_shared(_LOCK))
_INSTALLATION = select(installation.c.format, installation.c.key_check)


def database_url(settings: Settings) -> URL:
    if settings.database_url is None:
        return URL.create("sqlite", database=str(settings.data_dir / "paraph.sqlite"))
    refusal = StoreError("invalid_setting", "PARAPH_DATABASE_URL must look like postgresql://user:password@host/name.")
    try:
        url = make_url(settings.database_url.get_secret_value())
    except (ArgumentError, ValueError):
        raise refusal from None
    if url.get_backend_name() == "sqlite" and url.database:
        return url
    if url.get_backend_name() not in ("postgres", "postgresql"):
        raise refusal
    if settings.database_password_file:
        url = url.set(password=read_password(settings.database_password_file))
    return url.set(drivername="postgresql+psycopg")


class Database:
    def __init__(self, url: URL) -> None:
        self.is_sqlite = url.get_backend_name() == "sqlite"
        if self.is_sqlite:
            file = Path(str(url.database))
            if not file.exists():
                file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                file.touch(mode=0o600)
        self.engine = create_engine(
            url,
            connect_args={"timeout": _SQLITE_WAIT_SECONDS, "isolation_level": None}
            if self.is_sqlite
            else _POSTGRESQL_TIMEOUTS,
            pool_pre_ping=not self.is_sqlite,
            pool_size=8,
            max_overflow=8,
            pool_use_lifo=True,
            hide_parameters=True,
        )
        if self.is_sqlite:
            event.listen(self.engine, "connect", _configure_sqlite)
        # SQLite's own waiting sleeps in steps, so this process's threads queue here instead.
        self._turn = threading.Lock() if self.is_sqlite else nullcontext()
        self._opened_as: tuple[int, bytes] | None = None

    def read(self) -> Connection:
        """Each statement sees what is committed when it runs."""
        return self.engine.connect()

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """One transaction. To avoid deadlocks, lock a writer's row before any row that belongs to it."""
        with self._turn, self.engine.begin() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            else:
                connection.execute(_SHARE_LOCK)
            self.require_unchanged(connection)
            yield connection

    @contextmanager
    def exclusive(self) -> Iterator[Connection]:
        """A transaction beside which nothing writes, for changing the tables or the encryption key."""
        with self._turn, self.engine.connect() as connection:
            if self.is_sqlite:
                # SQLite alters a table by dropping and rebuilding it, which would cascade to every row that it owns.
                # The pragma does nothing inside a transaction, and this connection never returns to the pool.
                connection.detach()
                connection.exec_driver_sql("PRAGMA foreign_keys=OFF")
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            else:
                connection.execute(select(func.pg_advisory_xact_lock(_LOCK)))
            yield connection
            connection.commit()

    def pin(self, data_format: int, key_check: bytes) -> None:
        """From now on, write only while the installation's format and encryption key stay these."""
        self._opened_as = data_format, key_check

    def require_unchanged(self, connection: Connection) -> None:
        if tuple(connection.execute(_INSTALLATION).one()) != self._opened_as:
            raise OutdatedProcessError

    def scrub(self) -> bool:
        """Empty SQLite's write-ahead log, where deleted rows linger. False if a reader was in the way."""
        if not self.is_sqlite:
            return True
        with self._turn, self.engine.connect() as connection:
            # Every writer waits while this does, so a long reader such as a backup is not waited for.
            connection.exec_driver_sql("PRAGMA busy_timeout=500")
            try:
                return not connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar()
            finally:
                connection.exec_driver_sql(f"PRAGMA busy_timeout={1000 * _SQLITE_WAIT_SECONDS}")


def _configure_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    for pragma in _SQLITE_PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")
