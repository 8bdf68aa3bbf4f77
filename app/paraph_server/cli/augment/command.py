import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from paraph.cores import usable_cores
from paraph.io.folders import Survey, held_out_names
from paraph_server.cli import options
from paraph_server.cli.augment.holdout import named_files, writers_amount
from paraph_server.cli.augment.journal import Journal, fingerprint
from paraph_server.cli.augment.pool import run_tasks
from paraph_server.cli.augment.settings import Outcome, Settings, Task
from paraph_server.cli.output import (
    Exit,
    Failure,
    counted,
    json_option,
    print_json,
    progress_bars,
    say,
    warn,
)
from paraph_server.cli.survey import Surveyor, dry_run_option, layout_options, print_files

_LISTED_WARNINGS = 10


def _as_canvas(_context: click.Context, _option: click.Parameter, given: str | None) -> list[int] | None:
    if given is None:
        return None
    from paraph.ink.framing import require_canvas

    if not (sides := re.fullmatch(r"(\d{1,9})x(\d{1,9})", given.lower())):
        raise click.BadParameter("Write the height and the width in pixels, such as 96x256.")
    require_canvas((int(sides[1]), int(sides[2])))
    return [int(side) for side in sides.groups()]


@click.command()
@click.argument("source", metavar="IN", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("target", metavar="OUT", type=click.Path(file_okay=False, path_type=Path))
@click.option("--n", "-n", type=click.IntRange(1, 100_000), default=50, help="Samples of each kind, for each writer.")
@click.option("--kind", type=click.Choice(["both", "genuine", "forgery"]), default="both")
@click.option(
    "--holdout",
    metavar="N|N%|PATTERN|FILE",
    help="Real samples to keep out of training: each writer's last N or N%, a pattern such as 'test_*', "
    "or a file that lists them. OUT then has train/ and test/.",
)
@click.option(
    "--holdout-writers",
    metavar="N|N%",
    callback=writers_amount,
    help="Writers to keep out of training, chosen by --seed. Their real samples go to test/, and none are synthesized.",
)
@click.option("--model", default="paraph", help="The generator.")
@options.training_options
@click.option("--seed", type=options.SEED, default=0)
@options.variation
@options.skill
@click.option(
    "--pen-format",
    "pen_formats",
    type=click.Choice(options.ENCODINGS),
    multiple=True,
    default=("json", "png"),
    help="How pen samples are saved. Repeatable.",
)
@click.option(
    "--canvas", metavar="HEIGHTxWIDTH", callback=_as_canvas, help="Centre every PNG's ink on a picture of this size."
)
@options.transparent
@click.option("--real/--no-real", default=True, help="Put the cleaned real training samples beside the synthetic ones.")
@options.read_options
@layout_options
@dry_run_option
@click.option("--jobs", "-j", "cores", type=click.IntRange(1), help="Cores to use.  [default: all]")
@json_option
def augment(
    source: Path,
    target: Path,
    surveyor: Surveyor,
    dry_run: bool,
    cores: int | None,
    as_json: bool,
    **asked: Any,  # noqa: ANN401
) -> None:
    """Turn the signatures in IN into a larger dataset in OUT.

    IN holds one writer's files, a subfolder for each writer (with or without genuine/ and forgery/ inside), or a
    public corpus as it unpacks. OUT gets genuine/WRITER/ and forgery/WRITER/, manifest.csv and contact sheets.

    Run the same command again to resume. The exit status is 3 if some files or writers were left out.
    """
    asked["pen_formats"] = sorted(set(asked["pen_formats"]))
    settings = Settings(**asked)
    slow = _check_model(settings)
    survey = surveyor.survey(source, settings.reading)
    tasks = _plan(survey, source, target, settings)
    if dry_run:
        print_files(survey, as_json)
        return
    journal = Journal(target, settings)
    earlier = {task.writer.id: outcome for task in tasks if (outcome := journal.finished(task))}
    todo = [task for task in tasks if task.writer.id not in earlier]
    fingerprints = {task.writer.id: fingerprint(task) for task in todo}
    for writer in fingerprints:
        journal.forget(writer)

    outcomes = list(earlier.values())
    try:
        with progress_bars() as bars:
            bar = bars.add_task(f"Augmenting {counted(len(todo), 'writer')}", total=len(todo), visible=bool(todo))
            for outcome in run_tasks(
                todo, cores or usable_cores(), slow, lambda done: bars.update(bar, completed=done)
            ):
                journal.record(outcome, fingerprints[outcome.writer])
                outcomes.append(outcome)
    finally:
        manifest = journal.write_manifest()
    _report(sorted(outcomes, key=lambda outcome: outcome.writer), len(earlier), manifest, as_json)


def _check_model(settings: Settings) -> bool:
    """Refuse a wrong model or option before any work. Returns whether the model takes minutes to train."""
    from paraph.catalog import GENERATORS

    entries = [entry for entry in GENERATORS if entry.name == settings.model]
    if not entries:
        names = ", ".join(dict.fromkeys(entry.name for entry in GENERATORS))
        raise click.BadParameter(f"There is no model {settings.model!r}. Choose from {names}.", param_hint="--model")
    for entry in entries:
        entry.parse_options(settings.options)
    return entries[0].slow


def _plan(survey: Survey, source: Path, target: Path, settings: Settings) -> list[Task]:
    files = [path for writer in survey.writers for path in (*writer.genuine, *writer.forgeries)]
    real_target = target.resolve()
    if any(path.resolve().is_relative_to(real_target) for path in (source, *files)):
        raise Failure("output_holds_input", f"{target} holds input files. Choose another folder for the output.")
    held = named_files(settings.holdout, source, files)
    names = [writer.id for writer in survey.writers]
    tested = held_out_names(names, settings.holdout_writers, settings.seed) if settings.holdout_writers else set()
    tasks = []
    for writer in survey.writers:
        own, for_testing = frozenset(writer.genuine + writer.forgeries), writer.id in tested
        tasks.append(Task(writer, own if for_testing else held & own, source, target, settings, for_testing))
    return tasks


def _report(outcomes: Sequence[Outcome], resumed: int, manifest: Path, as_json: bool) -> None:
    problems = [problem for outcome in outcomes for problem in outcome.problems]
    warnings = [warning for outcome in outcomes for warning in outcome.warnings]
    # A pen sample saved in two formats counts once.
    samples = {
        (Path(row["path"]).parent, Path(row["path"]).name.split(".")[0]): row for o in outcomes for row in o.rows
    }
    counts = Counter("held_out" if row["split"] == "test" else row["origin"] for row in samples.values())
    writers = sum(bool(outcome.rows) for outcome in outcomes)

    for warning in warnings[:_LISTED_WARNINGS]:
        warn(f"{warning['file']}: {warning['detail']}")
    if len(warnings) > _LISTED_WARNINGS:
        warn(f"And {len(warnings) - _LISTED_WARNINGS:,} more, which --json lists.")
    for problem in problems:
        warn(f"Skipped {problem['file']}: {problem['detail']}")
    if not writers:
        raise Failure("nothing_made", "No writer could be augmented.")

    if as_json:
        totals = {name: counts[name] for name in ("synthetic", "real", "held_out")}
        print_json(
            {
                "writers": writers,
                "resumed": resumed,
                **totals,
                "manifest": manifest,
                "problems": problems,
                "warnings": warnings,
            }
        )
    else:
        again = f" ({resumed:,} done by an earlier run)" if resumed else ""
        held = f", {counts['held_out']:,} held out" if counts["held_out"] else ""
        made = f"{counts['synthetic']:,} synthetic samples, {counts['real']:,} real{held}"
        say(f"{counted(writers, 'writer')}{again}: {made}.")
        say(f"The samples, contact sheets and {manifest.name} are in {manifest.parent}")
    if problems:
        click.get_current_context().exit(Exit.PARTLY_DONE)
