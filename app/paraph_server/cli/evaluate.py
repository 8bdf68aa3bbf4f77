"""`paraph evaluate` and `paraph calibrate`: measuring on the user's own signatures, with no server."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from paraph.io.folders import Survey
from paraph_server.cli.output import (
    counted,
    json_option,
    print_json,
    print_table,
    progress_bars,
    say,
    warn,
)
from paraph_server.cli.survey import Surveyor, dry_run_option, layout_options, print_files

if TYPE_CHECKING:
    from paraph.evaluation.classifiers import ClassifierName
    from paraph.evaluation.errors import Errors, Rate
    from paraph.evaluation.report import Evaluation
    from paraph.evaluation.scores import ProbeKind, Tick
    from paraph.io.corpus import Writer

_USUAL_REFERENCES = 5

_folder = click.Path(exists=True, file_okay=False, path_type=Path)
_verifier_option = click.option("--verifier", default="paraph", show_default=True, help="The verifier to measure.")
_draws_option = click.option(
    "--draws", type=click.IntRange(1, 100), default=3, show_default=True, help="Choices of references for each writer."
)


def _share(text: str) -> float:
    share = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    if not 1e-9 <= share < 0.5:
        raise ValueError("give a share such as 0.01 or a percentage such as 1%, above 0 and below 50%")
    return share


@click.command()
@click.argument("corpus", type=_folder)
@click.option(
    "-o",
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    default="evaluation",
    show_default=True,
    help="The folder for evaluation.json and evaluation.html.",
)
@click.option(
    "--references", type=click.IntRange(min=1), multiple=True, help="How many to enrol. Repeatable.  [default: 1 and 5]"
)
@_draws_option
@click.option("--first", is_flag=True, help="Enrol the earliest signatures and probe with the latest.")
@click.option("--writers", "most", type=click.IntRange(min=2), help="Use only the first so many writers.")
@_verifier_option
@click.option("--model", default="paraph", show_default=True, help="The generator whose samples are measured.")
@click.option(
    "--classifier",
    type=click.Choice(["ridge", "cnn"]),
    default="ridge",
    help="The small model that is trained on the samples.",
)
@click.option("--no-synthesis", is_flag=True, help="Measure only the verifier, which is much quicker.")
@layout_options
@dry_run_option
@json_option
def evaluate(
    corpus: Path,
    output: Path,
    references: tuple[int, ...],
    draws: int,
    first: bool,
    most: int | None,
    verifier: str,
    model: str,
    classifier: "ClassifierName",
    no_synthesis: bool,
    surveyor: Surveyor,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Measure error rates on your own signatures.

    CORPUS holds <writer>/genuine/* and, for skilled forgeries, <writer>/forgery/*, or is laid out in any
    other way that `paraph augment` reads.
    """
    survey = surveyor.survey(corpus, most=most)
    if dry_run:
        print_files(survey, as_json)
        return

    from paraph.evaluation import page, report

    with _progress() as tick:
        writers = _read(survey, tick)
        typical = sorted(len(writer.genuine) for writer in writers)[(len(writers) - 1) // 2]
        counts = sorted(set(references or (1, max(1, min(_USUAL_REFERENCES, typical - 1)))))
        plan = report.Plan(counts, draws, first, verifier, None if no_synthesis else model, classifier)
        output.mkdir(parents=True, exist_ok=True)
        evaluation = report.evaluate(corpus.resolve().name, writers, plan, tick)
    for result in evaluation.verification:
        if left_out := len(writers) - result.writers:
            warn(f"Left out {counted(left_out, 'writer')} with too few signatures to enrol {result.references}.")
    (output / "evaluation.json").write_text(json.dumps(asdict(evaluation), indent=2), "utf-8")
    (output / "evaluation.html").write_text(page.render(evaluation), "utf-8")
    if as_json:
        print_json(asdict(evaluation))
    else:
        _print_summary(evaluation)
        say(f"\nWrote {output / 'evaluation.html'} and {output / 'evaluation.json'}.")


@click.command()
@click.argument("corpus", type=_folder, required=False)
@click.option(
    "--false-accept-rate",
    "--far",
    "rate",
    type=_share,
    metavar="RATE",
    default="1%",
    show_default=True,
    help="The most forgeries that may be accepted, as 1% or 0.01.",
)
@click.option(
    "--against",
    type=click.Choice(["skilled", "random"]),
    default="skilled",
    show_default=True,
    help="Which forgeries the rate is about.",
)
@_draws_option
@_verifier_option
@layout_options
@click.option("--dry-run", is_flag=True, help="Show the writers and the thresholds, and store nothing.")
@click.option("--reset", is_flag=True, help="Return to the default thresholds.")
@json_option
def calibrate(
    corpus: Path | None,
    rate: float,
    against: "ProbeKind",
    draws: int,
    verifier: str,
    surveyor: Surveyor,
    dry_run: bool,
    reset: bool,
    as_json: bool,
) -> None:
    """Fit and store thresholds for a false-accept rate.

    Run it with the service's PARAPH_* settings. A running service uses the thresholds at once.
    """
    if reset == bool(corpus) or (reset and dry_run):
        raise click.UsageError("Give either CORPUS, or --reset alone.")

    from paraph.evaluation.calibration import calibrate as fit
    from paraph.evaluation.trials import modality_of
    from paraph_store import calibration
    from paraph_store.core import open_store

    if corpus is None:
        calibration.clear(open_store())
        return print_json({"reset": True}) if as_json else say("The default thresholds apply again.")
    survey = surveyor.survey(corpus)
    with _progress() as tick:
        writers = _read(survey, tick)
        fitted = fit(writers, rate, against, verifier=verifier, draws=draws, tick=tick)
    modality = modality_of(writers)
    if not dry_run:
        by_count = {each.references: (each.thresholds.accept, each.thresholds.reject) for each in fitted}
        calibration.save(open_store(), modality, verifier, by_count, rate)
    if against == "random":
        warn("Thresholds fitted against random forgeries may accept many skilled ones.")
    if as_json:
        settings = {"modality": modality, "verifier": verifier, "false_accept_rate": rate, "against": against}
        return print_json(settings | {"stored": not dry_run, "calibrations": [asdict(each) for each in fitted]})
    print_table(
        ["references", "accept from", "reject below", *(f"{kind} accepted" for kind in fitted[0].accepted)],
        (
            [each.references, f"{each.thresholds.accept:.4g}", f"{each.thresholds.reject:.4g}"]
            + [f"{each.accepted[kind]:.1f}%" if kind in each.accepted else None for kind in fitted[0].accepted]
            for each in fitted
        ),
    )
    return say("\nNothing was stored." if dry_run else f"\nStored for {modality} signatures and verifier {verifier}.")


@contextmanager
def _progress() -> Iterator["Tick"]:
    with progress_bars() as bars:

        def tick(task: str, steps: int) -> None:
            known = {each.description: each.id for each in bars.tasks}
            bars.advance(known[task] if task in known else bars.add_task(task, total=steps))

        yield tick


def _read(survey: Survey, tick: "Tick") -> list["Writer"]:
    from paraph.evaluation.scores import without_duplicates
    from paraph.io.corpus import read_writer

    found, writers = survey.writers, []
    for files in found:
        writers.append(without_duplicates(read_writer(files)))
        tick("Reading", len(found))
    if copies := sum(len(files.genuine) for files in found) - sum(len(writer.genuine) for writer in writers):
        warn(f"Left out {counted(copies, 'duplicate')} among the genuine signatures.")
    return writers


def _print_summary(evaluation: "Evaluation") -> None:
    def shown(rate: "Rate") -> str:
        return f"{rate.percent:.1f}% ({rate.low:.1f} to {rate.high:.1f})"

    def both(errors: "Errors | None") -> list[str | None]:
        return [shown(errors.eer), f"{errors.per_writer_eer.percent:.1f}%"] if errors else [None, None]

    print_table(
        ["references", "writers", "skilled EER", "per writer", "random EER", "per writer"],
        ([each.references, each.writers, *both(each.skilled), *both(each.random)] for each in evaluation.verification),
    )
    if gains := evaluation.synthesis:
        say(f"\nA small classifier's {gains[0].forgeries} EER, by the synthetic samples it learned from:")
        print_table(
            ["references", *gains[0].eer], ([gain.references, *map(shown, gain.eer.values())] for gain in gains)
        )
