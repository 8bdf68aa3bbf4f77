from collections.abc import Sequence
from itertools import islice

import click

from paraph_client import Paraph, Review
from paraph_server.cli.output import local_time, print_json, print_table, say
from paraph_server.cli.remote import ListingGroup, connected

_ids = click.argument("ids", metavar="IDS...", nargs=-1, required=True)


@click.group(cls=ListingGroup)
def reviews() -> None:
    """List, approve and reject pending samples. With no command, lists them. Needs the review scope."""


@reviews.command("list")
@click.option("--writer", help="Only this writer's.")
@click.option("--limit", type=click.IntRange(1), help="At most this many.  [default: all]")
@connected
def list_reviews(paraph: Paraph, writer: str | None, limit: int | None, as_json: bool) -> None:
    """List what waits for a person, oldest first. The console's Samples page shows the signatures."""
    _show(list(islice(paraph.reviews(writer), limit)), as_json)


@reviews.command()
@_ids
@connected
def approve(paraph: Paraph, ids: tuple[str, ...], as_json: bool) -> None:
    """Make pending samples references."""
    _show([paraph.settle(review, "genuine") for review in ids], as_json)


@reviews.command()
@_ids
@click.option("--learn", is_flag=True, help="Keep them as known forgeries.")
@connected
def reject(paraph: Paraph, ids: tuple[str, ...], learn: bool, as_json: bool) -> None:
    """Erase pending samples that are not the writer's."""
    _show([paraph.settle(review, "forgery", learn=learn) for review in ids], as_json)


def _show(found: Sequence[Review], as_json: bool) -> None:
    if as_json:
        print_json([item.model_dump(mode="json") for item in found])
    elif found:
        print_table(["ID", "WRITER", "MODALITY", "SCORE", "OUTCOME", "CREATED", "REASONS"], map(_row, found))
    else:
        say("Nothing waits for review.")


def _row(item: Review) -> list[object]:
    score = None if item.score is None else f"{item.score:.3f}"
    reasons = [*(f"Flagged {flag}." for flag in item.flags), *item.reasons]
    return [item.id, item.writer_id, item.modality, score, item.outcome, local_time(item.created_at), " ".join(reasons)]
