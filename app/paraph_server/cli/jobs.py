from collections.abc import Sequence
from itertools import islice
from typing import get_args

import click

from paraph_client import Job, Paraph
from paraph_client.replies import JobStatus
from paraph_server.cli import options as shared
from paraph_server.cli.output import local_time, print_json, print_table, say
from paraph_server.cli.remote import ListingGroup, connected, follow


@click.group(cls=ListingGroup)
def jobs() -> None:
    """List, follow and cancel trainings. With no command, lists them."""


@jobs.command("list")
@click.option("--writer", help="Only this writer's.")
@click.option("--status", type=click.Choice(get_args(JobStatus)))
@click.option("--limit", type=click.IntRange(1), default=50, help="How many of the newest.")
@connected
def list_jobs(paraph: Paraph, writer: str | None, status: JobStatus | None, limit: int, as_json: bool) -> None:
    """List trainings, newest first."""
    show_jobs(list(islice(paraph.jobs(writer, status), limit)), as_json)


@jobs.command()
@click.argument("ids", metavar="JOBS...", nargs=-1, required=True)
@connected
def show(paraph: Paraph, ids: tuple[str, ...], as_json: bool) -> None:
    """Show where JOBS stand."""
    show_jobs([paraph.job(job) for job in ids], as_json)


@jobs.command()
@click.argument("ids", metavar="JOBS...", nargs=-1, required=True)
@shared.timeout
@connected
def wait(paraph: Paraph, ids: tuple[str, ...], timeout: float | None, as_json: bool) -> None:
    """Follow JOBS to their end. The exit status is 1 unless all succeed."""
    show_jobs(follow(paraph, [paraph.job(job) for job in ids], timeout), as_json)


@jobs.command()
@click.argument("ids", metavar="JOBS...", nargs=-1, required=True)
@connected
def cancel(paraph: Paraph, ids: tuple[str, ...], as_json: bool) -> None:
    """Stop JOBS. The writer's last checkpoint keeps serving."""
    show_jobs([paraph.cancel(job) for job in ids], as_json)


def show_jobs(found: Sequence[Job], as_json: bool) -> None:
    if as_json:
        print_json([job.model_dump(mode="json") for job in found])
    elif found:
        print_table(["JOB", "WRITER", "MODALITY", "MODEL", "STATUS", "CREATED", "NOTE"], map(_row, found))
    else:
        say("No jobs.")


def _row(job: Job) -> list[object]:
    status = f"running {job.progress:.0%}" if job.status == "running" else job.status
    left = "" if job.seconds_left is None else f"About {job.seconds_left:,.0f} s left."
    return [
        job.id,
        job.writer_id,
        job.modality,
        job.model,
        status,
        local_time(job.created_at),
        job.error or job.note or left,
    ]
