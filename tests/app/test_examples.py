import runpy

import pytest

import paraph
from tests.support.cli import EXAMPLES


@pytest.fixture(scope="module", params=["bundled", "made again"])
def examples(request, tmp_path_factory):
    if request.param == "bundled":
        return EXAMPLES
    folder = tmp_path_factory.mktemp("examples")
    runpy.run_path(EXAMPLES / "make.py")["make"](folder)
    return folder


@pytest.mark.parametrize("modality", ["image", "pen"])
def test_five_enrolled_examples_accept_the_other_genuine_ones_and_reject_the_forgeries(examples, modality):
    [writer] = paraph.read_folder(examples / modality)
    verify = paraph.Verifier.fit(writer.genuine[:5]).verify
    probes = [*writer.genuine[5:], *writer.forgeries]
    assert [verify(probe).decision for probe in probes] == ["accept"] * 3 + ["reject"] * 3
