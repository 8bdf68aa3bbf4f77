"""Authenticated encryption, and keyed digests."""

import hmac
import os
from typing import Self

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from paraph_store.errors import DamagedError

_NONCE_BYTES = 12


class Cipher:
    """AES-256-GCM. Data opens only under the `place` it was sealed for, so files cannot be swapped."""

    def __init__(self, secret: bytes) -> None:
        keys = HKDF(SHA256(), length=64, salt=None, info=b"paraph").derive(secret)
        self._aes, self.digest_key = AESGCM(keys[:32]), keys[32:]

    def seal(self, data: bytes, place: str) -> bytes:
        nonce = os.urandom(_NONCE_BYTES)
        return nonce + self._aes.encrypt(nonce, data, place.encode())

    def open(self, sealed: bytes, place: str) -> bytes:
        view = memoryview(sealed)
        try:
            return self._aes.decrypt(view[:_NONCE_BYTES], view[_NONCE_BYTES:], place.encode())
        except (InvalidTag, ValueError):
            raise DamagedError(f"{place} does not decrypt") from None

    def digest(self, *parts: str | bytes) -> str:
        return keyed_digest(self.digest_key, *parts)

    def derive(self, purpose: str) -> Self:
        """A separate key, which spreads the load of random nonces."""
        return type(self)(hmac.digest(self.digest_key, purpose.encode(), "sha256"))


def keyed_digest(key: bytes, *parts: str | bytes) -> str:
    """Equal for equal parts, and of no use without the key."""
    mac = hmac.new(key, digestmod="sha256")
    for part in parts:
        data = part.encode() if isinstance(part, str) else part
        mac.update(len(data).to_bytes(8))
        mac.update(data)
    return mac.hexdigest()[:32]
