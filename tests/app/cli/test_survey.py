import json

import pytest

from paraph import SignatureError, read_folder
from paraph.invented import InventedWriter
from paraph.io.writing import write
from tests.support.cli import paraph


@pytest.fixture
def flat(tmp_path, monkeypatch):
    """Two people in one folder, under names that no rule knows."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PARAPH_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.delenv("PARAPH_API_KEY", raising=False)
    (tmp_path / "in").mkdir()
    for seed, name in enumerate("ab"):
        for number in range(3):
            (tmp_path / f"in/{name}.{number}.json").write_bytes(write(InventedWriter(seed).sign(number), "json").data)
    return tmp_path / "in"


@pytest.mark.parametrize("command", [("augment", "in", "out"), ("evaluate", "in"), ("calibrate", "in")])
def test_several_people_under_one_name_stop_the_work_before_anything_is_written(flat, command):
    result = paraph(*command, "--json", status=1)
    assert json.loads(result.stdout)["error"]["code"] == "mixed_writers"
    assert result.stderr.startswith("Found 1 writer, with 6 genuine and 0 forged")
    assert list(flat.parent.iterdir()) == [flat]


def test_import_enrols_nobody_until_the_layout_is_right(flat, server):
    service = "--url", server.url, "--key", server.new_key()
    assert "several people's" in paraph("import", "in", "--no-train", *service, status=1).stderr
    assert "No writers yet" in paraph("writers", *service).stdout
    done = paraph("import", "in", "--no-train", "--layout", "{writer}.*", "--json", *service)
    assert [(each["writer"], len(each["samples"])) for each in json.loads(done.stdout)] == [("a", 3), ("b", 3)]


@pytest.mark.parametrize("command", [("augment", "in", "out"), ("evaluate", "in"), ("import", "in")])
def test_a_dry_run_lists_the_files_and_does_nothing(flat, command):
    layout = "--layout", "forgery={writer}.2.*", "--layout", "{writer}.*"
    listed = json.loads(paraph(*command, *layout, "--dry-run", "--json").stdout)
    assert listed["writers"][1] == {"id": "b", "genuine": ["in/b.0.json", "in/b.1.json"], "forgeries": ["in/b.2.json"]}
    assert list(flat.parent.iterdir()) == [flat]


def test_the_check_can_be_overruled(flat):
    rows = paraph("augment", "in", "out", "--allow-mixed", "--dry-run").stdout.splitlines()
    assert (len(rows), rows[1].split()) == (7, ["in", "genuine", "in/a.0.json"])


def test_the_library_stops_too(flat):
    with pytest.raises(SignatureError, match="several people's"):
        read_folder("in")
    assert len(read_folder("in", allow_mixed=True)[0].genuine) == 6


def test_the_library_reads_and_reports_a_layout_in_the_same_way(flat, capsys):
    assert [(writer.name, len(writer.genuine)) for writer in read_folder("in", layout="{writer}.*")] == [
        ("a", 3),
        ("b", 3),
    ]
    assert capsys.readouterr().err == paraph("import", "in", "--layout", "{writer}.*", "--dry-run").stderr
    assert read_folder("in", layout="{writer}.*", dry_run=True, quiet=True) == []
    assert capsys.readouterr().err.startswith("a\tgenuine\tin/a.0.json\n")
