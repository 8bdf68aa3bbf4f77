from pathlib import Path
from typing import Any

import click

from paraph_client import Paraph
from paraph_client.replies import Kind
from paraph_server.cli import options as shared
from paraph_server.cli.output import Failure, counted, print_json, progress_bars, say
from paraph_server.cli.remote import connected, follow


@click.command()
@click.argument("writer")
@click.argument("target", metavar="OUT", type=click.Path(path_type=Path))
@click.option("--n", "-n", type=click.IntRange(1), default=50, help="How many samples.")
@click.option("--kind", type=click.Choice(["genuine", "forgery"]), default="genuine")
@click.option("--seed", type=shared.SEED, help="The same seed gives the same samples.  [default: random]")
@shared.variation
@shared.skill
@shared.modality
@shared.model
@click.option("--encoding", type=click.Choice(shared.ENCODINGS), help="For pen samples.  [default: json]")
@shared.transparent
@shared.timeout
@connected
def synthesize(paraph: Paraph, writer: str, target: Path, n: int, kind: Kind, as_json: bool, **asked: Any) -> None:  # noqa: ANN401
    """Save synthetic samples of WRITER. OUT is a folder, a .zip file, or a .png file for one contact sheet.

    Waits for the writer's training, and never replaces a file.
    """
    suffix = target.suffix.lower()
    one_file = suffix in (".zip", ".png")
    for taken in [target] if one_file else [target / f"{kind}-manifest.json", *(target / kind).glob("*")]:
        if taken.exists():
            raise Failure("output_exists", f"{taken} already exists. Choose another place for the output.")

    _follow_first_training(paraph, writer, asked)
    with progress_bars() as bars:
        bar = bars.add_task(f"Synthesizing {writer}", total=None)
        if one_file:
            target.parent.mkdir(parents=True, exist_ok=True)
            paraph.download(writer, target, n, kind, form="zip" if suffix == ".zip" else "sheet", **asked)
            result: dict[str, object] = {"writer_id": writer, "kind": kind, "files": [target]}
            where = str(target)
        else:
            made = paraph.synthesize(
                writer, n, kind, on_progress=lambda have: bars.update(bar, total=n, completed=have), **asked
            )
            result = made.model_dump(exclude={"samples"}) | {"files": made.save(target)}
            where = f"{target / kind} (seed {made.seed})"
        bars.update(bar, total=n, completed=n)
    if as_json:
        print_json(result)
    else:
        say(f"Saved {counted(n, f'synthetic {kind} sample')} to {where}")


def _follow_first_training(paraph: Paraph, writer: str, asked: dict[str, Any]) -> None:
    """The client would wait too, but silently."""
    found = paraph.writer(writer)
    if not found.checkpoints:
        under_way = [job for job in found.jobs if not job.finished]
        wanted = [
            job for job in under_way if all(asked[key] in (None, getattr(job, key)) for key in ("model", "modality"))
        ]
        follow(paraph, wanted, asked["timeout"])
