import json
import subprocess
import sys

import pytest

from paraph_server.cli.main import COMMANDS
from paraph_server.cli.output import printable
from tests.support.cli import example, paraph


def test_help_lists_every_command_and_imports_nothing_heavy():
    ran = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "paraph_server.cli.main", "--help"],
        capture_output=True,
        text=True,
        check=True,
    )
    imported = {line.rpartition("|")[2].strip() for line in ran.stderr.splitlines()}
    assert "click" in imported
    assert not imported & {"numpy", "torch", "pydantic", "httpx", "rich", "fastapi"}
    assert all(f"  {name} " in ran.stdout for name in COMMANDS)


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_loads_and_has_help(name):
    assert paraph(name, "--help").stdout.startswith(f"Usage: paraph {name}")


def test_a_misspelt_command_gets_a_suggestion():
    assert "Did you mean 'augment'" in paraph("agument", status=2).stderr


def test_an_error_is_json_too_when_json_was_asked_for(tmp_path):
    result = paraph("augment", tmp_path, tmp_path / "out", "--json", status=1)
    assert json.loads(result.stdout)["error"]["code"] == "no_files"
    assert "holds no files" in result.stderr


def test_inspect_describes_each_file_and_goes_on_past_a_bad_one(tmp_path):
    (tmp_path / "empty.png").touch()
    files = [tmp_path / "empty.png", example("pen", 1), example("image", 1)]
    bad, pen, image = json.loads(paraph("inspect", *files, "--json", status=3).stdout)
    assert (bad["error"]["code"], pen["modality"], image["format"]) == ("blank", "pen", "png")
    assert f"{pen['strokes']} strokes" in paraph("inspect", *files[1:]).stdout
    assert "empty" in paraph("inspect", files[0], status=1).stdout


def test_file_names_cannot_steer_the_terminal():
    assert printable("é\x1b[2J\udcff.png") == "é\\x1b[2J\\udcff.png"
