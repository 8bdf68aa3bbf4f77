from collections import Counter
from pathlib import Path
from typing import Any

import click

from paraph.io.folders import find_writers
from paraph_client import Enrolment, Paraph, ReadOptions
from paraph_server.cli import options as shared
from paraph_server.cli.output import Failure, counted, print_json, say, warn, warn_of_ignored
from paraph_server.cli.remote import connected, follow


@click.command()
@click.argument("writer")
@click.argument("paths", metavar="FILES...", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--label", type=click.Choice(["genuine", "forgery"]), default="genuine", help="Forgeries only train.")
@click.option("--train/--no-train", default=True, help="Verification works without training.")
@click.option("--wait/--no-wait", default=True, help="Follow the training to its end.")
@shared.timeout
@shared.model
@shared.training_options
@shared.read_options
@connected
def enroll(
    paraph: Paraph,
    writer: str,
    paths: tuple[Path, ...],
    wait: bool,
    timeout: float | None,
    reading: ReadOptions,
    as_json: bool,
    **asked: Any,  # noqa: ANN401
) -> None:
    """Add signatures to WRITER, who is created if new. FILES may be folders. All are stored, or none."""
    files = [file for path in paths for file in (_files_in(path, asked["label"]) if path.is_dir() else [path])]
    enrolment = paraph.enroll(writer, files, **asked, **reading)
    if not as_json:
        describe_enrolment(enrolment, files)
    if wait:
        enrolment = enrolment.model_copy(update={"jobs": follow(paraph, enrolment.jobs, timeout)})
    if as_json:
        print_json(enrolment.model_dump(mode="json"))
        return
    for job in enrolment.jobs:
        ready = job.status == "succeeded"
        say(f"The {job.modality} generator is ready." if ready else f"Follow the training: paraph jobs wait {job.id}")


def describe_enrolment(enrolment: Enrolment, files: list[Path]) -> None:
    for file, sample in zip(files, enrolment.samples, strict=True):
        for warning in dict.fromkeys(sample.warnings + sample.quality.warnings):
            warn(f"{file}: {warning}")
    distinct = {sample.id: sample.modality for sample in enrolment.samples if sample.status != "pending"}
    for modality, number in Counter(distinct.values()).items():
        consistency = enrolment.consistency.get(modality)
        alike = "" if consistency is None else f", consistency {consistency:.2f}"
        say(f"Enrolled {counted(number, f'{modality} signature')} for {enrolment.writer_id}{alike}.")
    if enrolment.promoted:
        say(f"Promoted {counted(len(enrolment.promoted), 'pending sample')} to references.")
    if pending := list(dict.fromkeys(sample.id for sample in enrolment.pending)):
        say(f"Held {counted(len(pending), 'signature')} as pending, because verification would not accept them.")
        say(f"To approve, with a review or admin key: paraph reviews approve {' '.join(pending)}")


def _files_in(folder: Path, label: str) -> list[Path]:
    """Neither another person's signatures nor forgeries may become this writer's references by accident."""
    survey = find_writers(folder)
    if len(survey.writers) > 1:
        raise Failure("several_writers", f"{folder} holds {len(survey.writers)} writers. Use `paraph import` for it.")
    warn_of_ignored(survey)
    found = survey.writers[0]
    if label == "forgery":
        return found.forgeries or found.genuine
    if not found.genuine:
        raise Failure("only_forgeries", f"{folder} holds only forgeries. Enrol them with --label forgery.")
    if found.forgeries:
        warn(f"Left out {counted(len(found.forgeries), 'forged sample')} in {folder}, such as {found.forgeries[0]}.")
    return found.genuine
