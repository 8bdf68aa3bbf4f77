from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, Field

from paraph.types import Modality


class Health(BaseModel):
    status: Literal["ok"]
    version: str


class Readiness(BaseModel):
    """Verification needs the database and the files. Training also needs the broker, if any, and a worker."""

    database: bool
    files: bool
    broker: bool | None = Field(description="Null when jobs run in local processes.")
    workers: int


class Identity(BaseModel):
    """The key that made this request."""

    id: str
    name: str
    tenant: str = Field(examples=["default"])
    scopes: list[str] = Field(examples=[["enroll", "verify"]])


class GeneratorInfo(BaseModel):
    name: str = Field(examples=["paraph"])
    modality: Modality
    slow: bool = Field(description="Training takes minutes.")
    options: dict[str, Any] = Field(description="The training options, as JSON Schema properties.")


class VerifierInfo(BaseModel):
    name: str = Field(examples=["paraph"])
    modality: Modality
    trained_with: str | None = Field(description="The model whose training job also trains this verifier.")


class Catalog(BaseModel):
    generators: list[GeneratorInfo]
    verifiers: list[VerifierInfo]
    operating_points: list[str]
    limits: dict[str, int]


class AuditEvent(BaseModel):
    id: int
    at: datetime
    key_id: str
    action: str = Field(examples=["verify"])
    writer_id: str = Field(examples=["writer-1"])
    request_id: str
    detail: dict[str, Any] = Field(examples=[{"decision": "accept"}])
