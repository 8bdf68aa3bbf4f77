"""Each page's examples, top to bottom, as a reader would run them beside a service with no writers."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.cli import EXAMPLES
from tests.support.pages import PAGES, blocks
from tests.support.servers import PATIENCE_SECONDS, clean_environment

RUNNABLE = [page for page in PAGES if any(block.runs for block in blocks(page))]


def run_shell(code, tmp_path):
    """What the block exports stays set for the next one."""
    exported = tmp_path / "environment"
    script = f"{code}\nenv -0 > '{exported}'"
    ran = subprocess.run(
        ["bash", "-e", "-o", "pipefail", "-c", script],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        timeout=PATIENCE_SECONDS,
    )
    assert ran.returncode == 0, f"{code}\n{(ran.stdout[-1000:] + ran.stderr[-3000:]).decode(errors='replace')}"
    os.environ.update(pair.split("=", 1) for pair in exported.read_text().split("\0") if pair)


@pytest.fixture
def _readers_shell(server, tmp_path, monkeypatch):
    shutil.copytree(EXAMPLES, tmp_path / "work/app/examples", ignore=shutil.ignore_patterns("*.py", "__pycache__"))
    monkeypatch.chdir(tmp_path / "work")
    before = dict(os.environ)
    readers = clean_environment() | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "PARAPH_DATA_DIR": str(server.data_dir),
        "PARAPH_URL": server.url,
        "PARAPH_API_KEY": server.new_key(),
    }
    os.environ.clear()
    os.environ.update(readers)
    yield
    os.environ.clear()
    os.environ.update(before)


@pytest.mark.usefixtures("_readers_shell")
@pytest.mark.parametrize("page", RUNNABLE, ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path):
    variables = {"__name__": "__main__"}
    for block in blocks(page):
        if block.runs and block.language == "sh":
            run_shell(block.code, tmp_path)
        elif block.runs:
            # The padding makes a traceback point at the page's own line.
            exec(compile("\n" * (block.line - 1) + block.code, page, "exec"), variables)
