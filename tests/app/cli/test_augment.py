import csv
import json
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import click
import pytest
from PIL import Image
from torchvision.datasets import ImageFolder

from paraph import read_folder, split_by_writer
from paraph.io.folders import JOURNAL_NAME
from paraph.io.reading import read
from paraph_server.cli.augment.holdout import how_many, named_files
from tests.support.cli import copy_examples, example, paraph

QUICK = ("--n", 3, "--model", "classic", "--jobs", 1)
HELD = (*QUICK, "--holdout", 1, "--json")


def manifest(folder):
    with (folder / "manifest.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != JOURNAL_NAME)
    return {path.relative_to(folder): path.read_bytes() for path in files}


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    """Scans with a bad file and a copy of the test sample, and pen data under a name that looks like a formula."""
    root = tmp_path_factory.mktemp("augment")
    copy_examples(root / "in/scans/genuine", "image", [1, 2, 3])
    copy_examples(root / "in/scans/forgery", "image", [1], "forgery")
    shutil.copy(example("image", 3), root / "in/scans/genuine/00-copy.png")
    (root / "in/scans/genuine/99-broken.png").write_bytes(example("image", 1).read_bytes()[:40])
    copy_examples(root / "in/=1+1", "pen", [1, 2, 3])
    before = contents(root / "in")
    report = json.loads(paraph("augment", root / "in", root / "out", *HELD, status=3).stdout)
    assert contents(root / "in") == before
    return root, report


@pytest.fixture
def again(first_run, tmp_path):
    return shutil.copytree(first_run[0], tmp_path / "again")


def test_a_bad_file_is_reported_and_the_rest_is_done(first_run):
    _, report = first_run
    assert [problem["file"] for problem in report["problems"]] == ["scans/genuine/99-broken.png"]
    assert (report["writers"], report["synthetic"], report["real"], report["held_out"]) == (2, 12, 4, 3)


def test_image_folder_reads_the_output_by_kind_and_by_writer(first_run):
    train = first_run[0] / "out/train"
    assert ImageFolder(train).classes == ["forgery", "genuine"]
    by_writer = ImageFolder(train / "genuine")
    assert by_writer.classes == ["=1+1", "scans"]
    assert [label for _, label in by_writer] == [0] * 5 + [1] * 5


def test_held_out_samples_and_their_copies_never_reach_training(first_run):
    rows = [row for row in manifest(first_run[0] / "out") if row["writer"] == "scans"]
    used = {
        split: {name for row in rows if row["split"] == split for name in row["sources"].split("|")}
        for split in ("train", "test")
    }
    assert used["train"] == {"scans/genuine/01.png", "scans/genuine/02.png"}
    assert used["test"] == {"scans/genuine/03.png", "scans/forgery/01.png"}


def test_the_manifest_lists_every_sample_and_only_synthetic_ones_are_marked(first_run):
    out = first_run[0] / "out"
    rows = manifest(out)
    assert {Path(row["path"]) for row in rows} == {path for path in contents(out) if len(path.parts) > 1}
    for row in rows:
        assert read((out / row["path"]).read_bytes()).synthetic == (row["origin"] == "synthetic")
    assert sorted(path.name for path in out.glob("*.png")) == ["sheet-=1+1-pen.png", "sheet-scans-image.png"]


def test_the_manifest_holds_no_formula(first_run):
    rows = manifest(first_run[0] / "out")
    assert {row["writer"] for row in rows} == {"'=1+1", "scans"}
    assert not [cell for row in rows for cell in row.values() if cell.startswith("=")]


def test_a_rerun_makes_only_what_is_missing_and_makes_it_the_same(first_run, again):
    next((again / "out/train/forgery/scans").iterdir()).unlink()
    with (again / "out" / JOURNAL_NAME).open("a") as journal:
        journal.write('{"fingerprint": "cut sho')
    report = json.loads(paraph("augment", again / "in", again / "out", *HELD, status=3).stdout)
    assert report["resumed"] == 1
    assert contents(again / "out") == contents(first_run[0] / "out")


def test_a_training_sample_that_becomes_a_test_sample_leaves_training(again):
    (again / "in/=1+1/03.json").unlink()
    paraph("augment", again / "in", again / "out", *HELD, status=3)
    rows = [row for row in manifest(again / "out") if row["modality"] == "pen"]
    assert {row["sources"] for row in rows if row["split"] == "train"} == {"'=1+1/01.json"}
    assert len(list((again / "out/train/genuine/=1+1").glob("real-*.json"))) == 1


def test_a_writer_left_with_no_reference_is_reported_and_the_run_fails_if_all_are(tmp_path):
    copy_examples(tmp_path / "in", "pen", [1])
    said = paraph("augment", tmp_path / "in", tmp_path / "out", *HELD, status=1).stderr
    assert "No genuine pen signature is left to train on after the holdout" in said


def test_other_settings_do_not_mix_into_an_earlier_output(again):
    before = contents(again / "out")
    assert "seed 0, not 7" in paraph("augment", again / "in", again / "out", *HELD, "--seed", 7, status=1).stderr
    assert contents(again / "out") == before


@pytest.mark.parametrize("target", ["in", ".", "in/scans", "other"])
def test_an_output_folder_with_input_or_other_files_is_refused(tmp_path, target):
    copy_examples(tmp_path / "in/scans", "image", [1])
    copy_examples(tmp_path / "other", "image", [2])
    before = contents(tmp_path)
    assert "Choose a" in paraph("augment", tmp_path / "in", tmp_path / target, status=1).stderr
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (("--model", "best"), 2, "Choose from paraph"),
        (("--option", "epoch=3"), 1, "epoch"),
        (("--holdout", "test_*"), 2, "names no file"),
        (("--holdout", "1.5"), 2, "between 0 and 1"),
        (("--variation", "nan"), 2, "not a number"),
    ],
)
def test_wrong_options_are_refused_before_anything_is_written(tmp_path, arguments, status, cause):
    copy_examples(tmp_path / "in", "image", [1])
    assert cause in paraph("augment", tmp_path / "in", tmp_path / "out", *arguments, status=status).stderr
    assert not (tmp_path / "out").exists()


def test_an_interrupted_run_stops_and_the_next_finishes_it(tmp_path):
    for writer in range(1, 4):
        copy_examples(tmp_path / f"in/w{writer}", "pen", [writer])
    arguments = ["augment", tmp_path / "in", tmp_path / "in/out", *QUICK, "--n", 100, "--kind", "genuine"]
    # A test run in the background ignores SIGINT, and its children would inherit that.
    running = subprocess.Popen(
        [sys.executable, "-m", "paraph_server.cli.main", *map(str, arguments)],
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    journal = tmp_path / "in/out" / JOURNAL_NAME
    while running.poll() is None and not (journal.exists() and journal.read_text().count("\n") > 1):
        time.sleep(0.01)
    running.send_signal(signal.SIGINT)
    assert running.wait(60) == 130
    assert 0 < len(manifest(tmp_path / "in/out")) < 606

    report = json.loads(paraph(*arguments, "--json").stdout)
    assert report["resumed"] >= 1
    assert (report["writers"], report["synthetic"]) == (3, 300)
    assert ImageFolder(tmp_path / "in/out").classes == ["genuine"]


@pytest.mark.parametrize(("holdout", "held"), [(None, 0), ("3", 3), ("99", 10), ("0.3", 3), ("25%", 3), ("t*", 0)])
def test_a_holdout_is_a_count_or_a_share(holdout, held):
    assert how_many(holdout, 10) == held


def test_a_holdout_names_files_by_pattern_or_by_list(tmp_path):
    files = copy_examples(tmp_path / "in/w1", "pen", [1, 2, 3])
    assert named_files("0[12].json", tmp_path / "in", files) == set(files[:2])
    listing = tmp_path / "test.txt"
    listing.write_text(f"\ufeffw1/01.json\r\n\r\n{files[2]}\r\n", encoding="utf-8")
    assert named_files(str(listing), tmp_path / "in", files) == {files[0], files[2]}
    listing.write_text("w1/01.json\nw1/typo.json\n")
    with pytest.raises(click.BadParameter, match="typo"):
        named_files(str(listing), tmp_path / "in", files)


def test_writers_are_held_out_whole_and_pictures_fill_a_transparent_canvas(tmp_path):
    for name, modality in (("a", "image"), ("b", "pen"), ("c", "image")):
        copy_examples(tmp_path / "in" / name, modality, [1, 2])
    options = ["--holdout-writers", "1", "--canvas", "64x200", "--transparent", "--model", "classic", "--n", 2]
    paraph("augment", tmp_path / "in", tmp_path / "out", *options, "--seed", 4)
    train, [test] = split_by_writer(read_folder(tmp_path / "in"), 1, seed=4)
    assert {path.name for path in (tmp_path / "out/train").glob("*/*")} == {writer.name for writer in train}
    assert {(path.parent.name, path.name[:4]) for path in (tmp_path / "out/test").glob("*/*/*")} == {
        (test.name, "real")
    }
    for path in (tmp_path / "out").glob("*/*/*/*.png"):
        with Image.open(path) as picture:
            assert (picture.size, picture.getpixel((0, 0))[3]) == ((200, 64), 0)
