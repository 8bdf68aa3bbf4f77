"""Changing the encryption key. One transaction seals everything again, so a crash leaves the old key or the new."""

from sqlalchemy import select, update

from paraph_store import audit, key_file, replies, writers
from paraph_store.core import DIGEST_KEYS, Store, open_store
from paraph_store.encryption import Cipher
from paraph_store.errors import StoreError
from paraph_store.secret_files import new_secret, read_secret, write_secret
from paraph_store.settings import Settings
from paraph_store.tables import installation


def rotate(settings: Settings) -> None:
    """To PARAPH_NEW_ENCRYPTION_KEY, or else to a random key. A key that came from a file is replaced there."""
    given, in_file = settings.new_encryption_key, settings.encryption_key is None
    if not (given or in_file):
        message = "The key comes from PARAPH_ENCRYPTION_KEY, so give the new one as PARAPH_NEW_ENCRYPTION_KEY."
        raise StoreError("invalid_setting", message)
    secret = given.get_secret_value() if given else new_secret()
    store = _open_with_either_key(settings)
    with store.database.exclusive() as connection:
        store.database.require_unchanged(connection)
        if in_file:
            _write_successor(settings, secret)
        new = Cipher(secret.encode())
        writers.reseal(connection, store.cipher, new)
        audit.reseal(connection, store.cipher, new)
        replies.digest_again(connection, new)
        earlier = new.seal(b"".join(store.digest_keys), DIGEST_KEYS)
        connection.execute(update(installation).values(key_check=key_file.check_of(secret), sealed_digest_keys=earlier))
    with store.database.exclusive() as connection:
        key_file.finish_rotation(settings, connection.execute(select(installation.c.key_check)).scalar_one())
    store.database.scrub()


def _open_with_either_key(settings: Settings) -> Store:
    """An earlier run may have been killed after its commit."""
    try:
        return open_store(settings, weak_key=True)
    except StoreError as error:
        if error.code != "wrong_encryption_key" or not settings.new_encryption_key:
            raise
    return open_store(settings.model_copy(update={"encryption_key": settings.new_encryption_key}))


def _write_successor(settings: Settings, secret: str) -> None:
    path = key_file.location(settings)
    try:
        # A file that is mounted by itself cannot be replaced, and after the commit it would be too late to find out.
        write_secret(path, read_secret(path))
        write_secret(key_file.successor(settings), secret)
    except OSError as error:
        raise StoreError(
            "key_file_fixed",
            f"Nothing was changed, because {path} cannot be replaced: {error.strerror}. "
            "Give the keys as PARAPH_ENCRYPTION_KEY and PARAPH_NEW_ENCRYPTION_KEY.",
        ) from error
