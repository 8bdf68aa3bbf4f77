"""Measure the published tables on CORPORA, a folder of corpora, and print them as Markdown.

Each corpus holds <writer>/genuine/* and <writer>/forgery/*. With no SECTIONS, all are measured.
"""

import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from pathlib import Path

import click

from benchmarks.results.study import Study, find_corpora
from benchmarks.results.tables import markdown, write_into
from paraph.cores import usable_cores

SECTIONS = (
    "verification",
    "held_out",
    "capture",
    "cross_modal",
    "reuse",
    "mixtures",
    "worth",
    "self_help",
    "barros",
    "osvgan",
)


@click.command(help=__doc__)
@click.argument("corpora", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("sections", nargs=-1, type=click.Choice(SECTIONS))
@click.option("--draws", type=click.IntRange(1), default=3, show_default=True, help="Choices of references.")
@click.option("--writers", type=click.IntRange(2), help="Use only the first so many of each corpus.")
@click.option(
    "--write",
    "project",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A checkout whose README and docs get the new tables.",
)
@click.option("--pictures", type=click.Path(file_okay=False, path_type=Path), help="A folder for Barros's maps.")
def main(
    corpora: Path,
    sections: tuple[str, ...],
    draws: int,
    writers: int | None,
    project: Path | None,
    pictures: Path | None,
) -> None:
    os.environ.update(OMP_NUM_THREADS="1", OPENCV_FOR_THREADS_NUM="1")
    with ProcessPoolExecutor(usable_cores(), multiprocessing.get_context("spawn")) as pool:
        study = Study(find_corpora(corpora, writers), draws, pool, pictures)
        for section in sections or SECTIONS:
            for name, table in import_module(f"benchmarks.results.{section}").tables(study):
                click.echo(f"## {name}\n\n{markdown(table)}\n")
                if project:
                    write_into(project, name, table)


if __name__ == "__main__":
    main()
