import pkgutil
import subprocess
import sys
from importlib import import_module

import benchmarks.results
from benchmarks.results.__main__ import SECTIONS
from tests.support.generators import save_corpus
from tests.support.pages import ROOT


def test_the_command_writes_its_tables_into_the_pages_and_leaves_the_text(tmp_path):
    save_corpus(tmp_path / "corpora/invented", "pen")
    page = "Before\n\n<!-- results: pen-capture -->\n\n| old |\n|---|\n\nAfter\n"
    (tmp_path / "README.md").write_text(page)
    command = [sys.executable, "-m", "benchmarks.results", tmp_path / "corpora", "capture", "--write", tmp_path]
    subprocess.run(command, cwd=ROOT, check=True)
    before, marker, table, after = (tmp_path / "README.md").read_text().split("\n\n")
    assert (before, marker, after) == ("Before", "<!-- results: pen-capture -->", "After\n")
    assert table.splitlines()[2] == "| Unchanged | 0.0 | 100.0 | 0.0 |"


def test_every_section_is_listed():
    modules = (
        import_module(f"benchmarks.results.{each.name}") for each in pkgutil.iter_modules(benchmarks.results.__path__)
    )
    assert {each.__name__.rpartition(".")[2] for each in modules if callable(getattr(each, "tables", 0))} == {*SECTIONS}
