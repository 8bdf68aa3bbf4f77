from importlib.metadata import version
from pkgutil import resolve_name
from typing import get_args

from fastapi import APIRouter, Depends, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from paraph import catalog, limits
from paraph.verification.decisions import OperatingPoint
from paraph_server import limits as own_limits
from paraph_server import metrics
from paraph_server.http.access import Admin, AnyCaller, TheService
from paraph_server.http.openapi import file_reply
from paraph_server.http.options import refuse_unknown_options
from paraph_server.routes.synthesis import MAX_SAMPLES
from paraph_server.schemas.service import Catalog, GeneratorInfo, Health, Identity, Readiness, VerifierInfo
from paraph_store import jobs, presence, storage
from paraph_store.tables import new_id

VERSION = version("paraph")

public = APIRouter(tags=["Service"])
router = APIRouter(tags=["Service"])


@public.get("/health", dependencies=[Depends(refuse_unknown_options)])
async def health() -> Health:
    """The process is serving. Needs no key, and touches no database."""
    return Health(status="ok", version=VERSION)


@router.get("/ready")
def ready(_: AnyCaller, service: TheService) -> Readiness:
    """503 unless the database answers and its own file storage can be written. Verifying needs no broker or worker."""
    with service.database.read() as connection:
        service.database.require_unchanged(connection)
        workers = presence.count(connection)
    storage.require(service.store)
    probe = new_id()
    try:
        service.store.files.put("readiness", probe, b"ready")
    finally:
        service.store.files.delete("readiness", probe)
    return Readiness(database=True, files=True, broker=service.dispatcher.broker_reachable, workers=workers["quick"])


@router.get("/metrics", response_class=Response, responses=file_reply("text/plain"))
def get_metrics(_: Admin, service: TheService) -> Response:
    """For Prometheus. The figures cover all tenants, and name none."""
    with service.database.read() as connection:
        counts, workers = jobs.count_active(connection), presence.count(connection)
    for (lane, status), count in counts.items():
        metrics.JOBS.labels(lane, status).set(count)
        metrics.WORKERS.labels(lane).set(workers[lane])
    metrics.CACHE_BYTES.set(service.cache.nbytes)
    return Response(generate_latest(metrics.REGISTRY), media_type=CONTENT_TYPE_LATEST)


@router.get("/me")
async def get_identity(caller: AnyCaller) -> Identity:
    """The key's tenant and scopes."""
    return Identity.model_validate(vars(caller.key))


@router.get("/models")
def get_catalog(_: AnyCaller) -> Catalog:
    """The generators with their training options, the verifiers, and the limits on input."""
    defined = vars(limits) | vars(own_limits)
    stated = {name.removeprefix("MAX_").lower(): most for name, most in defined.items() if name.startswith("MAX_")}
    return Catalog(
        generators=[
            GeneratorInfo(
                name=entry.name,
                modality=entry.modality,
                slow=entry.slow,
                options=resolve_name(entry.options).model_json_schema()["properties"],
            )
            for entry in catalog.GENERATORS
        ],
        verifiers=[
            VerifierInfo(name=entry.name, modality=entry.modality, trained_with=entry.learns_with)
            for entry in catalog.VERIFIERS
        ],
        operating_points=list(get_args(OperatingPoint)),
        limits=stated | {f"samples_per_{form}": most for form, most in MAX_SAMPLES.items()},
    )
