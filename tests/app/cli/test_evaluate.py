import json
import re
import shutil

import pytest
from click.testing import CliRunner

from paraph.invented import InventedWriter
from paraph.io.writing import write
from paraph_server.cli.main import main
from paraph_store import calibration
from paraph_store.core import open_store

MARKUP = "<b>$x_$ 署名"


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    root = tmp_path_factory.mktemp("corpora") / "<i>corpus"
    for seed, name in enumerate(["writer-1", "writer-2", MARKUP]):
        writer = InventedWriter(100 + seed)
        for kind, sign, count in (("genuine", writer.sign, 4), ("forgery", writer.forge, 5)):
            (root / name / kind).mkdir(parents=True)
            for i in range(count):
                (root / name / kind / f"{i}.json").write_bytes(write(sign(i), "json").data)
    return root


@pytest.fixture
def corpus(original, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PARAPH_DATA_DIR", str(tmp_path / "data"))
    return shutil.copytree(original, tmp_path / original.name)


def stored(count):
    with open_store().database.read() as connection:
        return calibration.find(connection, "pen", "paraph", count)


def test_evaluate_writes_the_figures_and_a_page_that_stands_alone(corpus, tmp_path):
    result = run("evaluate", corpus, "--draws", 1, "--model", "prior", "--json")
    figures = json.loads(result.stdout)
    assert figures == json.loads((tmp_path / "evaluation/evaluation.json").read_text())
    assert [each["references"] for each in figures["verification"]] == [1, 3]
    skilled = figures["verification"][1]["skilled"]
    assert skilled["eer"]["percent"] == 0 < skilled["eer"]["high"]
    assert MARKUP in skilled["writers"]
    assert (skilled["det"]["false_accept"][0], skilled["det"]["false_reject"][-1]) == (100, 100)
    assert list(figures["synthesis"][0]["eer"]) == ["none", "classic", "prior", "prior with forgeries"]
    page = (tmp_path / "evaluation/evaluation.html").read_text()
    assert "&lt;i&gt;corpus" in page
    assert "<i>" not in page
    assert re.findall(r'(?:src|href)="(\w+)', page) == ["data"] * 3


def test_a_corpus_without_forgeries_is_measured_against_other_writers(corpus):
    for folder in corpus.glob("*/forgery"):
        shutil.rmtree(folder)
    figures = json.loads(run("evaluate", corpus, "--references", 1, "--model", "classic", "--json").stdout)
    assert figures["verification"][0]["skilled"] is None
    assert figures["verification"][0]["random"]["eer"]["percent"] == 0
    assert figures["synthesis"][0]["forgeries"] == "random"
    assert "against random" in run("calibrate", corpus).stderr


def test_copies_and_short_writers_are_left_out_with_a_warning(corpus):
    shutil.copy(corpus / "writer-1/genuine/0.json", corpus / "writer-1/genuine/1.json")
    result = run("evaluate", corpus, "--references", 3, "--draws", 1, "--no-synthesis")
    assert "1 duplicate" in result.stderr
    assert "1 writer with too few" in result.stderr
    assert "skilled EER" in result.stdout


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"not a signature", "odd.png"), (write(InventedWriter(0).sign_image(0), "png").data, "not both")],
    ids=["unreadable", "other modality"],
)
def test_a_file_that_does_not_belong_stops_the_evaluation(corpus, content, message):
    (corpus / "writer-1/genuine/odd.png").write_bytes(content)
    result = run("evaluate", corpus)
    assert result.exit_code == 1
    assert message in result.stderr


def test_calibrate_stores_thresholds_that_keep_to_the_rate_until_reset(corpus):
    assert "Nothing was stored" in run("calibrate", corpus, "--far", "20%", "--draws", 1, "--dry-run").stdout
    assert stored(1) is None
    fitted = json.loads(run("calibrate", corpus, "--false-accept-rate", 0.2, "--json").stdout)["calibrations"]
    assert [each["references"] for each in fitted] == [1, 2, 3]
    assert all(each["accepted"]["skilled"] <= 20 < 90 < each["accepted"]["genuine"] for each in fitted)
    assert stored(40) == tuple(fitted[-1]["thresholds"].values())
    run("calibrate", "--reset")
    assert stored(1) is None


def test_calibrate_refuses_a_rate_that_more_draws_cannot_support(corpus):
    result = run("calibrate", corpus, "--far", "1%", "--draws", 50)
    assert result.exit_code == 1
    assert "needs 299 skilled forgeries; the corpus has 15. The lowest rate that it supports is 18.11%" in result.stderr
    assert stored(1) is None


@pytest.mark.parametrize("rate", ["0", "1", "nan", "-1%", "some"])
def test_a_rate_that_is_no_small_share_is_a_usage_error(corpus, rate):
    assert run("calibrate", corpus, "--far", rate).exit_code == 2
