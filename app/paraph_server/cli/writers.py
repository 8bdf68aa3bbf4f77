from itertools import islice
from pathlib import Path
from typing import Any

import click

from paraph_client import Paraph
from paraph_server.cli import options as shared
from paraph_server.cli.jobs import show_jobs
from paraph_server.cli.output import local_time, print_json, print_table, say
from paraph_server.cli.remote import ListingGroup, connected, follow


@click.group(cls=ListingGroup)
def writers() -> None:
    """List, show, retrain, export and delete writers. With no command, lists them."""


@writers.command("list")
@click.option("--search", help="Only ids that contain this.")
@click.option("--limit", type=click.IntRange(1), help="At most this many.  [default: all]")
@connected
def list_writers(paraph: Paraph, search: str | None, limit: int | None, as_json: bool) -> None:
    """List writers, with their numbers of references."""
    found = list(islice(paraph.writers(search), limit))
    if as_json:
        print_json([writer.model_dump(mode="json") for writer in found])
    elif found:
        print_table(
            ["WRITER", "IMAGE", "PEN", "CREATED"],
            ([w.id, w.references.get("image"), w.references.get("pen"), local_time(w.created_at)] for w in found),
        )
    else:
        say(f"No writer's id contains {search!r}." if search else "No writers yet. Add one with `paraph enroll`.")


@writers.command()
@click.argument("writer")
@connected
def show(paraph: Paraph, writer: str, as_json: bool) -> None:
    """Show WRITER's samples, checkpoints and latest jobs."""
    found = paraph.writer(writer)
    if as_json:
        print_json(found.model_dump(mode="json"))
        return
    print_table(
        ["SAMPLE", "FILE", "MODALITY", "LABEL", "STATUS", "COMPLEXITY", "WARNINGS"],
        (
            [s.id, s.name, s.modality, s.label, s.status, f"{s.quality.complexity:.2f}", " ".join(s.warnings)]
            for s in found.samples
        ),
    )
    if found.checkpoints:
        say("")
        print_table(
            ["CHECKPOINT", "MODALITY", "MODEL", "REFERENCES", "CREATED"],
            ([c.id, c.modality, c.model, len(c.samples), local_time(c.created_at)] for c in found.checkpoints),
        )
    say("")
    show_jobs(found.jobs, as_json=False)


@writers.command()
@click.argument("writer")
@shared.model
@shared.modality
@shared.training_options
@click.option("--wait/--no-wait", default=True, help="Follow the training to its end.")
@shared.timeout
@connected
def train(paraph: Paraph, writer: str, wait: bool, timeout: float | None, as_json: bool, **asked: Any) -> None:  # noqa: ANN401
    """Train a generator for WRITER again, or another model."""
    started = paraph.train(writer, **asked)
    show_jobs(follow(paraph, started, timeout) if wait else started, as_json)


@writers.command()
@click.argument("writer")
@click.argument("target", metavar="ZIP", type=click.Path(dir_okay=False, path_type=Path))
@connected
def export(paraph: Paraph, writer: str, target: Path, as_json: bool) -> None:
    """Save all that is held about WRITER to a new ZIP file."""
    paraph.export(writer, target)
    if as_json:
        print_json({"writer_id": writer, "file": target})
    else:
        say(f"Saved {writer} to {target}")


@writers.command()
@click.argument("writer")
@click.option("--sample", help="Delete only this sample, and the checkpoints trained on it.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
@connected
def delete(paraph: Paraph, writer: str, sample: str | None, yes: bool, as_json: bool) -> None:
    """Erase WRITER: samples, checkpoints and jobs."""
    what = writer if sample is None else f"sample {sample} of {writer}"
    if not yes:
        click.confirm(f"Erase {what}? This cannot be undone.", abort=True, err=True)
    if sample is None:
        paraph.delete_writer(writer)
    else:
        paraph.delete_sample(writer, sample)
    if as_json:
        print_json({"writer_id": writer, "sample": sample, "deleted": True})
    else:
        say(f"Erased {what}.")
