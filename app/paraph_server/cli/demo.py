import os
import re
import secrets
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import get_args

import click

from paraph.io.folders import files_under
from paraph.io.pictures import contact_sheet
from paraph.io.reading import read
from paraph.types import Modality
from paraph_client import Paraph, Synthesis, Verification
from paraph_client.replies import Kind
from paraph_server.cli.enroll import describe_enrolment
from paraph_server.cli.output import Failure, json_option, print_json, say
from paraph_server.cli.remote import follow
from paraph_server.cli.verify import describe_verification
from paraph_server.examples import examples

_REFERENCES = 5
# A second worker would spend longer starting than the second training takes, and no requests need making way for.
_SETTINGS = {"PARAPH_WORKERS": "1", "PARAPH_SLOW_WORKERS": "0", "PARAPH_WORKER_NICENESS": "0"}
_KINDS: tuple[Kind, ...] = ("genuine", "forgery")


@click.command()
@click.argument("target", metavar="[OUT]", required=False, type=click.Path(file_okay=False, path_type=Path))
@click.option("--n", "-n", type=click.IntRange(1, 100), default=50, help="Samples of each kind.")
@json_option
def demo(target: Path | None, n: int, as_json: bool) -> None:
    """Enrol two invented writers, train, synthesize and verify, in a service that lasts only for this run.

    The samples and pictures go to OUT. By default that is paraph-demo, or paraph-demo-2 and so on if it is taken.
    """
    if target and _taken(target):
        raise Failure("output_not_empty", f"{target} already holds files. Choose a new or empty folder.")
    target = target or _free_folder()
    references = {each: list(files_under(examples(each) / "genuine"))[:_REFERENCES] for each in get_args(Modality)}
    results = {}
    click.echo("Starting a service of its own...", err=True)
    with _own_service() as paraph:
        enrolments = [paraph.enroll(f"{modality}-writer", files) for modality, files in references.items()]
        for enrolment, files in zip(enrolments, references.values(), strict=True) if not as_json else ():
            describe_enrolment(enrolment, files)
        follow(paraph, [job for enrolment in enrolments for job in enrolment.jobs])
        for modality, files in references.items():
            writer, folder = f"{modality}-writer", target / modality
            batches = [paraph.synthesize(writer, n, kind, seed=0) for kind in _KINDS]
            sheet = _save(batches, files, folder)
            verdicts = {kind: _verify(paraph, writer, examples(modality) / kind, folder) for kind in _KINDS}
            results[modality] = {"folder": folder, "sheet": sheet} | {
                kind: verdict.model_dump(mode="json", exclude={"picture"}) for kind, verdict in verdicts.items()
            }
            if not as_json:
                say(f"\n{writer}: {n} genuine and {n} forged samples are in {folder}")
                describe_verification(verdicts["genuine"], "  A new genuine signature: ")
                describe_verification(verdicts["forgery"], "  A skilled forgery:       ")
    if as_json:
        print_json(results)
    else:
        say("\nLook at the contact sheets:")
        for modality in references:
            say(f"  {(target / modality / 'sheet.png').resolve()}")
        say("Next, run `paraph serve` and open the console, or `paraph augment` on your own signatures.")


def _taken(folder: Path) -> bool:
    return folder.exists() and (not folder.is_dir() or any(folder.iterdir()))


def _free_folder() -> Path:
    folder, number = Path("paraph-demo"), 1
    while _taken(folder):
        number += 1
        folder = Path(f"paraph-demo-{number}")
    return folder


@contextmanager
def _own_service() -> Iterator[Paraph]:
    """The user's own settings are left out, so that the demo never touches a real database or bucket."""
    key = secrets.token_urlsafe(24)
    environment = {name: value for name, value in os.environ.items() if not name.upper().startswith("PARAPH_")}
    with tempfile.TemporaryDirectory(prefix="paraph-demo-") as data, tempfile.TemporaryFile("w+") as log:
        service = subprocess.Popen(
            [sys.executable, "-P", "-m", "paraph_server.cli.main", "serve", "--host", "127.0.0.1", "--port", "0"],
            env=environment | _SETTINGS | {"PARAPH_DATA_DIR": data, "PARAPH_API_KEY": key},
            cwd=data,
            stdout=subprocess.PIPE,
            stderr=log,
            text=True,
        )
        with service:
            try:
                addresses = (re.search(r"ready at (http://[\d.:]+)", line) for line in service.stdout or ())
                if not (address := next(filter(None, addresses), None)):
                    log.seek(0)
                    raise Failure("service_failed", f"The service did not start.\n{log.read()[-2000:]}")
                with Paraph(address[1], key) as paraph:
                    yield paraph
            finally:
                service.terminate()


def _save(batches: list[Synthesis], references: list[Path], folder: Path) -> Path:
    groups = {"Real": [read(path).signature for path in references]}
    for batch in batches:
        groups[f"Synthetic {batch.kind}"] = [read(path).signature for path in batch.save(folder)]
    sheet = folder / "sheet.png"
    sheet.write_bytes(contact_sheet(groups))
    return sheet


def _verify(paraph: Paraph, writer: str, probes: Path, folder: Path) -> Verification:
    """The last example is never a reference."""
    verdict = paraph.verify(writer, list(files_under(probes))[-1], picture=True)
    (folder / f"verify-{probes.name}.png").write_bytes(verdict.picture_png)
    return verdict
