"""Settings, read from `PARAPH_*` environment variables."""

import re
from pathlib import Path
from typing import Self

from platformdirs import user_data_path
from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_core import ErrorDetails
from pydantic_settings import BaseSettings, SettingsConfigDict

from paraph.cores import usable_cores
from paraph_store.errors import StoreError

SHORTEST_SECRET = 16


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="PARAPH_", env_ignore_empty=True, frozen=True)

    data_dir: Path = Field(default_factory=lambda: user_data_path("paraph", appauthor=False))
    api_key: SecretStr | None = None
    database_url: SecretStr | None = None
    database_password_file: Path | None = None
    broker_url: SecretStr | None = None
    broker_password_file: Path | None = None
    storage_url: str | None = None
    encryption_key: SecretStr | None = Field(None, min_length=SHORTEST_SECRET)
    new_encryption_key: SecretStr | None = None
    encryption_key_file: Path | None = None

    workers: int = Field(default_factory=lambda: min(usable_cores(), 4), ge=0, le=256)
    slow_workers: int = Field(1, ge=0, le=256)
    worker_niceness: int = Field(10, ge=0, le=19)
    lease_seconds: float = Field(20, gt=0)
    sweep_seconds: float = Field(2, gt=0)
    stall_seconds: float = Field(900, gt=0)
    kept_checkpoints: int = Field(2, ge=1)
    queued_jobs: int = Field(10_000, ge=1)
    queued_slow_jobs: int = Field(50, ge=1)
    device: str = "auto"

    requests_per_minute: int = Field(1200, ge=1)
    wrong_keys_per_minute: int = Field(30, ge=1)
    failed_verifications: int = Field(10, ge=1)
    failure_window_seconds: float = Field(900, gt=0)
    cache_megabytes: int = Field(256, ge=1)

    @field_validator("data_dir")
    @classmethod
    def _absolute(cls, folder: Path) -> Path:
        return folder.expanduser().absolute()

    @field_validator("api_key", "new_encryption_key")
    @classmethod
    def _strong(cls, given: SecretStr | None) -> SecretStr | None:
        """A header or a key file would lose spaces at either end."""
        if given is not None and (
            (secret := given.get_secret_value()) != secret.strip() or len(secret) < SHORTEST_SECRET
        ):
            raise ValueError(f"Use {SHORTEST_SECRET} characters or more, with no space at either end")
        return given

    @field_validator("device")
    @classmethod
    def _a_device(cls, device: str) -> str:
        if not re.fullmatch(r"auto|cpu|cuda(:[0-9]+)?", device):
            raise ValueError("Use auto, cpu, cuda, or one GPU as in cuda:1")
        return device

    @classmethod
    def load(cls) -> Self:
        """Pydantic's own message would print the values, and some are secrets."""
        try:
            return cls()
        except ValidationError as error:
            causes = (f"PARAPH_{str(cause['loc'][0]).upper()}: {plain_message(cause)}." for cause in error.errors())
            raise StoreError("invalid_setting", " ".join(causes)) from None


def plain_message(cause: ErrorDetails) -> str:
    return cause["msg"].removeprefix("Value error, ")
