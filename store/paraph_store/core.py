"""Opening the store: the database, the files and the encryption key, checked against each other."""

from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import Connection, func, insert, select
from sqlalchemy.exc import DatabaseError

from paraph_store.database import Database, database_url
from paraph_store.encryption import Cipher
from paraph_store.errors import DamagedError, StoreError
from paraph_store.files import Files, open_files
from paraph_store.secret_files import ensure_secret
from paraph_store.settings import Settings
from paraph_store.tables import installation

# Raise this when a file or a sealed value changes in a way that an older version would misread.
FORMAT = 1

_MIGRATION_LOCK = int.from_bytes(b"paraph")


@dataclass(frozen=True)
class Store:
    settings: Settings
    database: Database
    files: Files
    cipher: Cipher


def open_store(settings: Settings | None = None, *, migrate: bool = True) -> Store:
    """Creates or upgrades whatever is missing. Safe to call from several processes at once."""
    settings = settings or Settings.load()
    database = Database(database_url(settings))
    try:
        with database.write() if migrate else database.read() as connection:
            if migrate:
                _migrate(connection)
            cipher = _unlock(connection, settings)
    except DatabaseError as error:
        address = database.engine.url.render_as_string(hide_password=True)
        raise StoreError("database_unavailable", f"Cannot open the database {address}: {error.orig}") from error
    return Store(settings, database, open_files(settings), cipher)


def _migrate(connection: Connection) -> None:
    from alembic import command
    from alembic.config import Config
    from alembic.util import CommandError

    if connection.dialect.name == "postgresql":
        connection.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
    try:
        command.upgrade(config, "head")
    except CommandError as error:
        raise _too_new() from error


def _unlock(connection: Connection, settings: Settings) -> Cipher:
    found = connection.execute(select(installation)).first()
    if found and found.format > FORMAT:
        raise _too_new()
    cipher = Cipher(_secret(settings, may_create=found is None).encode())
    if found is None:
        connection.execute(insert(installation), {"format": FORMAT, "key_check": cipher.seal(b"", "installation")})
        return cipher
    try:
        cipher.open(found.key_check, "installation")
    except DamagedError:
        raise StoreError(
            "wrong_encryption_key",
            "The encryption key is not the one that this database was set up with. "
            "The API and all workers need the same PARAPH_ENCRYPTION_KEY.",
        ) from None
    return cipher


def _secret(settings: Settings, *, may_create: bool) -> str:
    if settings.encryption_key:
        return settings.encryption_key.get_secret_value()
    path = settings.encryption_key_file or settings.data_dir / "encryption.key"
    if may_create:
        ensure_secret(path)
    elif not path.exists():
        raise StoreError(
            "missing_encryption_key",
            f"The database is already set up, but its encryption key is not in {path}. "
            "Restore that file, or set PARAPH_ENCRYPTION_KEY to its content.",
        )
    return path.read_text().strip()


def _too_new() -> StoreError:
    return StoreError("newer_format", "This data was written by a newer version of Paraph. Upgrade to open it.")
