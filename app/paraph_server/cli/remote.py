"""What the commands that talk to a server share."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

import click

from paraph_client import Job, Paraph, UnreachableError
from paraph_client.client import DEFAULT_URL
from paraph_server.cli.output import Failure, json_option, progress_bars, warn


class ListingGroup(click.Group):
    """Runs its `list` command when no other is named."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args or (args[0].startswith("-") and args[0] not in ctx.help_option_names):
            args = ["list", *args]
        return super().parse_args(ctx, args)


def connected(command: Callable[..., None]) -> Callable[..., None]:
    """Adds --url, --key and --json, and passes the command a client first."""

    @click.option("--url", envvar="PARAPH_URL", show_envvar=True, default=DEFAULT_URL, help="The service.")
    @click.option("--key", envvar="PARAPH_API_KEY", show_envvar=True, help="The API key.")
    @json_option
    @functools.wraps(command)
    def with_client(url: str, key: str | None, **arguments: Any) -> None:  # noqa: ANN401
        try:
            with Paraph(url, key) as paraph:
                command(paraph, **arguments)
        except UnreachableError as error:
            raise Failure(error.code, f"{error} Start it with `paraph serve`, or set PARAPH_URL.") from error

    return with_client


def follow(paraph: Paraph, jobs: Sequence[Job], timeout: float | None = None) -> list[Job]:
    """Wait for trainings, with a bar for each."""
    notes: set[str | None] = {None}
    with progress_bars() as bars:
        bar_of = {job.id: bars.add_task(f"Training {job.writer_id} ({job.modality})", total=1) for job in jobs}

        def show(job: Job) -> None:
            bars.update(bar_of[job.id], completed=job.progress)
            if job.note not in notes:
                notes.add(job.note)
                warn(str(job.note))

        return paraph.wait(jobs, timeout=timeout, on_progress=show)
