"""Where the encryption key is. During a rotation its file has a successor, and the database says which is right."""

from contextlib import suppress
from pathlib import Path

from paraph_store.encryption import Cipher
from paraph_store.errors import DamagedError, StoreError
from paraph_store.files import sync_folder
from paraph_store.secret_files import ensure_secret, read_secret
from paraph_store.settings import SHORTEST_SECRET, Settings

_PLACE = "installation"


def location(settings: Settings) -> Path:
    return (settings.encryption_key_file or settings.data_dir / "encryption.key").resolve()


def successor(settings: Settings) -> Path:
    path = location(settings)
    return path.with_name(f"{path.name}.new")


def check_of(secret: str) -> bytes:
    """What the database keeps to know its key by."""
    return Cipher(secret.encode()).seal(b"", _PLACE)


def fits(secret: str, key_check: bytes) -> bool:
    try:
        Cipher(secret.encode()).open(key_check, _PLACE)
    except DamagedError:
        return False
    return True


def first_secret(settings: Settings) -> str:
    """For a new database."""
    if settings.encryption_key:
        return settings.encryption_key.get_secret_value()
    ensure_secret(path := location(settings))
    secret = read_secret(path)
    require_strong(settings, secret, "Fill the file from `openssl rand -hex 32`, or remove it to have one made.")
    return secret


def find_secret(settings: Settings, key_check: bytes) -> str:
    path = location(settings)
    if settings.encryption_key:
        secret = settings.encryption_key.get_secret_value()
    elif succeeding := _succeeding(settings, key_check):
        secret = succeeding
    elif path.exists():
        secret = read_secret(path)
    else:
        raise StoreError(
            "missing_encryption_key",
            f"The database is already set up, but its encryption key is not in {path}. "
            "Restore that file, or set PARAPH_ENCRYPTION_KEY to its content.",
        )
    if not fits(secret, key_check):
        raise StoreError(
            "wrong_encryption_key",
            "The encryption key is not this database's. The API and all workers need the same PARAPH_ENCRYPTION_KEY.",
        )
    return secret


def require_strong(settings: Settings, secret: str, remedy: str) -> None:
    if len(secret) < SHORTEST_SECRET:
        problem = f"The encryption key in {location(settings)} has fewer than {SHORTEST_SECRET} characters."
        raise StoreError("weak_encryption_key", f"{problem} {remedy}")


def finish_rotation(settings: Settings, key_check: bytes) -> None:
    """Call inside `Database.exclusive`, so that no other rotation has a successor of its own under way."""
    if not settings.encryption_key and _succeeding(settings, key_check):
        successor(settings).replace(location(settings))
        sync_folder(location(settings).parent)


def _succeeding(settings: Settings, key_check: bytes) -> str | None:
    with suppress(FileNotFoundError):
        if fits(secret := read_secret(successor(settings)), key_check):
            return secret
    return None
