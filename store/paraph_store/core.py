"""Opening the store: the database, the files and the encryption key, checked against each other."""

from dataclasses import dataclass, field

from sqlalchemy import insert, select
from sqlalchemy.exc import DatabaseError

from paraph_store import key_file
from paraph_store.database import Database, database_url
from paraph_store.encryption import Cipher
from paraph_store.errors import StoreError, too_new
from paraph_store.files import Files, open_files
from paraph_store.settings import Settings
from paraph_store.tables import installation

# Raise this, in a migration too, when stored data changes in a way that an older version would misread.
FORMAT = 2

DIGEST_KEYS = "digest keys"


@dataclass(frozen=True)
class Store:
    """`digest_keys` are those of every encryption key that the installation has had, ending with today's."""

    settings: Settings
    database: Database
    files: Files
    cipher: Cipher
    digest_keys: list[bytes] = field(repr=False)


def open_store(settings: Settings | None = None, *, migrate: bool = True, weak_key: bool = False) -> Store:
    """Creates or upgrades whatever is missing. Safe to call from several processes at once.

    `weak_key` lets in a key that is too short, so that it can be replaced.
    """
    settings = settings or Settings.load()
    database = Database(database_url(settings))
    try:
        if migrate:
            _set_up(database, settings)
        with database.read() as connection:
            found = connection.execute(select(installation)).one()
    except DatabaseError as error:
        address = database.engine.url.render_as_string(hide_password=True)
        raise StoreError("database_unavailable", f"Cannot open the database {address}: {error.orig}") from error
    if found.format > FORMAT:
        raise too_new()
    secret = key_file.find_secret(settings, found.key_check)
    if not weak_key:
        key_file.require_strong(settings, secret, "Replace it with `paraph rotate-key`.")
    database.pin(found.format, found.key_check)
    cipher = Cipher(secret.encode())
    return Store(settings, database, open_files(settings), cipher, _digest_keys(cipher, found.sealed_digest_keys))


def _set_up(database: Database, settings: Settings) -> None:
    from paraph_store import schema

    # Every other process's writes wait for an exclusive transaction, so there is none without need.
    with database.read() as connection:
        if schema.is_current(connection) and not key_file.successor(settings).exists():
            return
    with database.exclusive() as connection:
        schema.upgrade(connection)
        if (key_check := connection.scalar(select(installation.c.key_check))) is None:
            key_check = key_file.check_of(key_file.first_secret(settings))
            connection.execute(insert(installation), {"format": FORMAT, "key_check": key_check})
        # A process with the wrong key must not upgrade another's data.
        key_file.find_secret(settings, key_check)
        key_file.finish_rotation(settings, key_check)


def _digest_keys(cipher: Cipher, sealed: bytes | None) -> list[bytes]:
    earlier, size = cipher.open(sealed, DIGEST_KEYS) if sealed else b"", len(cipher.digest_key)
    return [*(earlier[start : start + size] for start in range(0, len(earlier), size)), cipher.digest_key]
