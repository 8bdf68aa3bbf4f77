import functools
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

import click

from paraph.io.folders import WriterFiles
from paraph_client import JobFailedError, Paraph, ReadOptions, RefusedError
from paraph_client.replies import Kind
from paraph_server.cli import options as shared
from paraph_server.cli.output import Exit, Failure, counted, print_json, progress_bars, say, warn
from paraph_server.cli.remote import connected
from paraph_server.cli.survey import Surveyor, dry_run_option, layout_options, print_files

_TOO_LARGE = ("too_many_files", "too_many_bytes")

Arguments = ParamSpec("Arguments")
Reply = TypeVar("Reply")


def _is_about_the_input(refusal: RefusedError) -> bool:
    """Any other refusal, such as a wrong key or a wrong option, would meet every writer alike."""
    if refusal.status in (413, 422):
        return refusal.code not in ("unknown_model", "invalid_option")
    return refusal.code in ("signature_mismatch", "too_many_pending")


def _once_there_is_room(
    request: Callable[Arguments, Reply], *arguments: Arguments.args, **options: Arguments.kwargs
) -> Reply:
    """A tenant may have only so many trainings waiting, and a large folder has more."""
    while True:
        try:
            return request(*arguments, **options)
        except RefusedError as refusal:
            if refusal.code != "too_many_jobs":
                raise
            warn(f"Waiting for room. {refusal.message}")
            time.sleep(refusal.retry_after or 1)


@dataclass
class Imported:
    writer: str
    samples: list[str] = field(default_factory=list)
    pending: list[str] = field(default_factory=list)
    jobs: list[str] = field(default_factory=list)
    problems: list[dict[str, str]] = field(default_factory=list)

    def skip(self, what: object, code: str, detail: str) -> None:
        self.problems.append({"file": str(what), "code": code, "detail": detail})


@dataclass(frozen=True)
class Importer:
    paraph: Paraph
    prefix: str
    forgeries: bool
    train: bool
    model: str | None
    options: dict[str, str]
    reading: ReadOptions

    def run(self, files: WriterFiles) -> Imported:
        result = Imported(self.prefix + files.id)
        try:
            with_forgeries = self.forgeries and bool(files.forgeries)
            self._enroll(result, files.genuine, "genuine", self.train and not with_forgeries)
            if not result.samples and not result.pending:
                result.skip(result.writer, "no_references", "The writer has no usable genuine signature.")
            elif with_forgeries:
                self._enroll(result, files.forgeries, "forgery", train=False)
                started = (
                    _once_there_is_room(self.paraph.train, result.writer, model=self.model, options=self.options)
                    if self.train
                    else []
                )
                result.jobs += [job.id for job in started]
        except RefusedError as refusal:
            if not _is_about_the_input(refusal):
                raise
            result.skip(result.writer, refusal.code, refusal.message)
        return result

    def _enroll(self, result: Imported, paths: list[Path], label: Kind, train: bool) -> None:
        """An enrolment is all or nothing, so one that fails is sent again without the files at fault, or in halves."""
        if not paths:
            return
        try:
            enrolment = _once_there_is_room(
                self.paraph.enroll,
                result.writer,
                paths,
                label=label,
                train=train,
                model=self.model,
                options=self.options,
                **self.reading,
            )
        except (RefusedError, OSError) as error:
            if isinstance(error, RefusedError) and not _is_about_the_input(error):
                raise
            usable = [path for path in paths if self._usable(path, result)]
            if usable != paths:
                self._enroll(result, usable, label, train)
            elif isinstance(error, RefusedError) and error.code in _TOO_LARGE and len(paths) > 1:
                self._enroll(result, paths[: len(paths) // 2], label, train=False)
                self._enroll(result, paths[len(paths) // 2 :], label, train)
            else:
                raise
        else:
            result.samples += dict.fromkeys(sample.id for sample in enrolment.samples if sample.status != "pending")
            result.pending += dict.fromkeys(sample.id for sample in enrolment.pending)
            result.jobs += [job.id for job in enrolment.jobs]

    def _usable(self, path: Path, result: Imported) -> bool:
        try:
            inspection = self.paraph.inspect(path, **self.reading)
        except OSError as error:
            result.skip(path, "unreadable", f"The file cannot be opened: {error.strerror}.")
        except RefusedError as refusal:
            if not _is_about_the_input(refusal):
                raise
            result.skip(path, refusal.code, refusal.message.removeprefix(f"{path.name}: "))
        else:
            if inspection.synthetic:
                result.skip(path, "synthetic_sample", "The file is a synthetic sample, not a real signature.")
            elif not inspection.enrollable:
                result.skip(path, "too_simple", "The signature is too simple to protect anyone.")
            else:
                return True
        return False


def _or_dry_run(command: Callable[..., None]) -> Callable[..., None]:
    """A dry run needs neither a service nor a key, so it ends before the command connects."""

    @dry_run_option
    @functools.wraps(command)
    def chosen(dry_run: bool, **given: Any) -> None:  # noqa: ANN401
        if dry_run:
            print_files(given["surveyor"].survey(given["folder"], given["reading"]), given["as_json"])
        else:
            command(**given)

    return chosen


@click.command("import")
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--prefix", default="", help="Put before each writer's id, to keep two collections apart.")
@click.option("--forgeries", is_flag=True, help="Also enrol the forgeries, as known forgeries.")
@click.option("--train/--no-train", default=True, help="Verification works without training.")
@click.option("--wait", is_flag=True, help="Follow the trainings to their end.")
@shared.model
@shared.training_options
@shared.read_options
@layout_options
@click.option("--jobs", "-j", "uploads", type=click.IntRange(1, 64), default=4, help="Writers to upload at once.")
@_or_dry_run
@connected
def import_folder(
    paraph: Paraph,
    folder: Path,
    prefix: str,
    forgeries: bool,
    train: bool,
    wait: bool,
    model: str | None,
    options: dict[str, str],
    reading: ReadOptions,
    surveyor: Surveyor,
    uploads: int,
    as_json: bool,
) -> None:
    """Enrol every writer in FOLDER, which is laid out as for `paraph augment`.

    Running it again stores nothing twice. The exit status is 3 if some files or writers were left out.
    """
    survey = surveyor.survey(folder, reading)
    importer = Importer(paraph, prefix, forgeries, train, model, options, reading)
    with progress_bars() as bars:
        pool = ThreadPoolExecutor(uploads)
        try:
            done = pool.map(importer.run, survey.writers)
            results = list(bars.track(done, len(survey.writers), description="Enrolling"))
        finally:
            pool.shutdown(cancel_futures=True)
        for result in bars.track(results, description="Training") if wait else []:
            try:
                paraph.wait(result.jobs)
            except JobFailedError as error:
                result.skip(result.writer, error.code, error.message)
    _report(results, wait, as_json)


def _report(results: list[Imported], waited: bool, as_json: bool) -> None:
    problems = [problem for result in results for problem in result.problems]
    for problem in problems:
        warn(f"Skipped {problem['file']}: {problem['detail']}")
    enrolled = [result for result in results if result.samples]
    if pending := sum(len(result.pending) for result in results):
        warn(f"Held {counted(pending, 'signature')} as pending. `paraph reviews` lists them.")
    if not enrolled and not pending:
        raise Failure("nothing_imported", "No writer could be enrolled.")
    if as_json:
        print_json([asdict(result) for result in results])
    else:
        samples, jobs = sum(len(each.samples) for each in enrolled), sum(len(each.jobs) for each in enrolled)
        say(f"Enrolled {counted(samples, 'signature')} of {counted(len(enrolled), 'writer')}.")
        if jobs and not waited:
            say(f"Queued {counted(jobs, 'training')}. See how they go with `paraph jobs`.")
    if problems:
        click.get_current_context().exit(Exit.PARTLY_DONE)
