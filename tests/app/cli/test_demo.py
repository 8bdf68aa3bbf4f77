import json
import subprocess

from PIL import Image

from tests.support.cli import paraph
from tests.support.servers import PARAPH, clean_environment


def test_the_demo_runs_from_any_folder_and_touches_nothing_of_the_users(tmp_path):
    for name in ("app.py", "models.py", "paraph-demo/mine.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("raise SystemExit('The wrong module was imported.')")
    (tmp_path / "scratch").mkdir()
    settings = {"PARAPH_STORAGE_URL": str(tmp_path / "real-files"), "TMPDIR": str(tmp_path / "scratch")}
    ran = subprocess.run(
        [PARAPH, "demo", "-n", "4", "--json"], cwd=tmp_path, env=clean_environment() | settings, capture_output=True
    )
    assert ran.returncode == 0, ran.stderr

    results = json.loads(ran.stdout)
    assert list(results) == ["image", "pen"]
    for modality, result in results.items():
        assert result["folder"] == f"paraph-demo-2/{modality}"
        assert [len(list((tmp_path / result["folder"] / kind).iterdir())) for kind in ("genuine", "forgery")] == [4, 4]
        assert Image.open(tmp_path / result["sheet"]).format == "PNG"
        assert (result["genuine"]["decision"], result["forgery"]["decision"]) == ("accept", "reject")
    assert not (tmp_path / "real-files").exists()
    assert not list((tmp_path / "scratch").glob("paraph-demo-*"))


def test_a_named_folder_that_holds_files_is_refused(tmp_path):
    (tmp_path / "mine.txt").touch()
    assert "already holds files" in paraph("demo", tmp_path, status=1).stderr
