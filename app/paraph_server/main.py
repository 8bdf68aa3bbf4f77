"""The FastAPI application."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import get_args

from fastapi import FastAPI
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from fastapi_offline import FastAPIOffline

from paraph.types import Modality
from paraph_server.examples import examples
from paraph_server.http import problems
from paraph_server.http.middleware import Envelope
from paraph_server.http.openapi import add_problem_schema
from paraph_server.routes import audit, checkpoints, jobs, reviews, samples, service, synthesis, verifications, writers
from paraph_server.service import Service
from paraph_store.core import Store

_CONSOLE = Path(__file__).with_name("console")
_SECTIONS = ("Writers", "Synthesis", "Verification", "Samples", "Reviews", "Jobs", "Service")
_DESCRIPTION = """\
Enrol a few of a writer's signatures, as images or pen data. Then ask for synthetic genuine and forged samples,
or check another signature against them.

Press **Authorize** and paste an API key to try the routes. Errors are `application/problem+json`, with a stable `code`.
"""


def create_app(store: Store) -> FastAPI:
    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        app.state.service = Service(store)
        app.state.service.start()
        yield
        app.state.service.stop()

    app = FastAPIOffline(
        title="Paraph",
        version=service.VERSION,
        description=_DESCRIPTION,
        lifespan=lifespan,
        openapi_tags=[{"name": name} for name in _SECTIONS],
        redoc_url=None,
        static_url="/docs/static",
        swagger_ui_parameters={"validatorUrl": None},
        generate_unique_id_function=lambda route: route.name,
    )
    app.include_router(service.public, responses=problems.documented(422))
    for routes in (verifications, writers, synthesis, checkpoints, samples, reviews, jobs, audit, service):
        app.include_router(routes.router, responses=problems.documented(401, 403, 404, 422, 429, 503, 507))

    @app.get("/", include_in_schema=False)
    async def console() -> FileResponse:
        return FileResponse(_CONSOLE / "index.html")

    for modality in get_args(Modality):
        app.mount(f"/console/examples/{modality}", StaticFiles(directory=examples(modality)))
    app.mount("/console", StaticFiles(directory=_CONSOLE))
    app.add_middleware(Envelope)
    problems.install(app)
    add_problem_schema(app)
    return app
