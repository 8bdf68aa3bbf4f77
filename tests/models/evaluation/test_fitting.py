import json
import runpy
import sys

import pytest

from paraph import parameters
from paraph.verification.image.fitted import ImageParameters
from tests.support.generators import save_corpus


@pytest.mark.parametrize("modality", ["image", "pen"])
def test_the_command_writes_every_value_that_is_shipped(modality, tmp_path, monkeypatch):
    save_corpus(tmp_path / "invented", modality)
    monkeypatch.setattr("paraph.evaluation.fitting.pen.INVENTED_WRITERS", 2)
    monkeypatch.setattr(sys, "argv", ["fitting", str(tmp_path / "invented"), "--output", str(tmp_path)])
    runpy.run_module("paraph.evaluation.fitting")
    written = json.loads((tmp_path / f"{modality}_verifier.json").read_text())

    def names(value):
        return {name: names(inner) for name, inner in value.items()} if isinstance(value, dict) else None

    assert names(written) == names(parameters.load(f"{modality}_verifier"))
    assert written["command"] == "python -m paraph.evaluation.fitting invented"
    if modality == "image":
        assert ImageParameters.from_json(written).weights.shape > 0
    else:
        assert written["with_clock"]["weights"]["snap"][0] > 0
