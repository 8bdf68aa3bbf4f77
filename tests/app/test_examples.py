from pathlib import Path

import pytest

import app.examples
from app.examples.make import make
from models.verification import prepare
from signatures.reading import read


@pytest.fixture(scope="module", params=["bundled", "made again"])
def examples(request, tmp_path_factory):
    if request.param == "bundled":
        return Path(app.examples.__file__).parent
    folder = tmp_path_factory.mktemp("examples")
    make(folder)
    return folder


@pytest.mark.parametrize("modality", ["image", "pen"])
def test_five_enrolled_examples_accept_the_other_genuine_ones_and_reject_the_forgeries(examples, modality):
    genuine, forged = (
        [read(path.read_bytes()).signature for path in sorted((examples / modality / kind).iterdir())]
        for kind in ("genuine", "forgery")
    )
    verify = prepare(genuine[:5], modality).verify
    assert [verify(probe).decision for probe in genuine[5:] + forged] == ["accept"] * 3 + ["reject"] * 3
