"""API keys. A key is 256 random bits, so a plain hash of it is safe to store."""

import hashlib
import secrets
import time
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Literal, get_args

from sqlalchemy import Connection, bindparam, insert, select, update

from paraph_store.settings import Settings
from paraph_store.tables import api_keys

Scope = Literal["enroll", "verify", "review", "synthesize", "admin"]

SCOPES: tuple[Scope, ...] = get_args(Scope)
DEFAULT_TENANT = "default"

_PREFIX = "paraph_"
_KEYS = select(*(column for column in api_keys.c if column.name != "digest"))
_VALID = _KEYS.where(api_keys.c.digest == bindparam("digest"), api_keys.c.revoked_at.is_(None))


@dataclass(frozen=True)
class Key:
    id: str
    name: str
    tenant: str
    scopes: list[Scope]
    created_at: float
    revoked_at: float | None = None

    def may(self, scope: Scope) -> bool:
        return scope in self.scopes or "admin" in self.scopes

    @property
    def sees_signatures(self) -> bool:
        return self.may("review") or self.may("synthesize")


def create(connection: Connection, name: str, tenant: str, scopes: Iterable[Scope]) -> tuple[Key, str]:
    """The record, and the secret, which cannot be had again."""
    secret = f"{_PREFIX}{secrets.token_urlsafe(32)}"
    key = Key(secrets.token_hex(6), name, tenant, sorted(set(scopes)), time.time())
    connection.execute(insert(api_keys), asdict(key) | {"digest": _digest(secret)})
    return key, secret


def authenticate(connection: Connection, secret: str) -> Key | None:
    row = connection.execute(_VALID, {"digest": _digest(secret)}).first()
    return Key(*row) if row else None


def looks_issued(secret: str) -> bool:
    """Even by another installation, or since the backup that this one was restored from."""
    return secret.strip("\"'").startswith(_PREFIX)


def from_environment(settings: Settings) -> str | None:
    """The admin key in PARAPH_API_KEY. Clients read that variable too, so an issued key there is not one."""
    secret = settings.api_key.get_secret_value() if settings.api_key else None
    return None if secret and looks_issued(secret) else secret


def every(connection: Connection) -> list[Key]:
    return [Key(*row) for row in connection.execute(_KEYS.order_by(api_keys.c.created_at))]


def revoke(connection: Connection, key_id: str) -> None:
    change = update(api_keys).where(api_keys.c.id == key_id, api_keys.c.revoked_at.is_(None))
    connection.execute(change.values(revoked_at=time.time()))


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
