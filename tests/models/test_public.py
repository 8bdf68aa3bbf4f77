"""The library's public face: what importing it costs, and its docstrings."""

import doctest
import inspect
import shutil
import subprocess
import sys
from importlib.metadata import distribution
from pathlib import Path

import pytest

import paraph
import paraph.datasets
from tests.support.cli import EXAMPLES


def public():
    for module in (paraph, paraph.datasets):
        for name in module.__all__:
            if inspect.isclass(thing := getattr(module, name)) and issubclass(thing, Exception):
                continue
            yield name, thing
            for member, value in inspect.getmembers(thing, inspect.isroutine) if inspect.isclass(thing) else ():
                if not member.startswith("_") and value.__qualname__.split(".")[0] in (name, "FreshDataset"):
                    yield f"{name}.{member}", value


PUBLIC = {"paraph": paraph} | dict(public())


@pytest.mark.parametrize("name", PUBLIC)
def test_every_docstring_names_its_parameters_and_has_an_example_that_runs(name, tmp_path, monkeypatch):
    thing = PUBLIC[name]
    if inspect.isroutine(thing) or name.endswith("Dataset"):
        described = thing.__doc__.partition("Parameters")[2].partition("Examples")[0]
        assert [each for each in inspect.signature(thing).parameters if each != "self" and each not in described] == []
    shutil.copytree(EXAMPLES, tmp_path / "app/examples")
    monkeypatch.chdir(tmp_path)
    examples = doctest.DocTestParser().get_doctest(thing.__doc__, {"paraph": paraph}, name, None, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert (failed, attempted > 0) == (0, True)


def loaded_by(script, *arguments):
    command = [sys.executable, "-c", f"import sys, paraph\n{script}\nprint(*sys.modules)", *map(str, arguments)]
    return {name.partition(".")[0] for name in subprocess.check_output(command, text=True).split()}


def test_importing_loads_nothing_heavy():
    assert not loaded_by("") & {"numpy", "cv2", "numba", "torch", "fastapi", "paraph_server"}


def test_reading_verifying_and_sampling_need_neither_torch_nor_the_server(tmp_path):
    reference = EXAMPLES / "image/genuine/01.png"
    paraph.Synthesizer.fit([reference]).save(tmp_path / "saved")
    script = "paraph.Verifier.fit([sys.argv[1]]).verify(paraph.Synthesizer.load(sys.argv[2]).sample(1)[0])"
    loaded = loaded_by(script, reference, tmp_path / "saved")
    assert "cv2" in loaded
    assert not loaded & {"torch", "fastapi", "sqlalchemy", "click", "paraph_server", "paraph_store"}


def test_a_misspelt_name_is_an_attribute_error():
    with pytest.raises(AttributeError, match="Synthesiser"):
        _ = paraph.Synthesiser


def test_the_wheel_installs_only_names_that_start_with_paraph():
    from hatchling.builders.wheel import WheelBuilder

    files = {file.distribution_path for file in WheelBuilder(str(EXAMPLES.parents[1])).recurse_included_files()}
    packages = {"paraph", "paraph_client", "paraph_examples", "paraph_server", "paraph_store", "paraph_workers"}
    assert {Path(file).parts[0] for file in files} == packages
    assert {"paraph/parameters/pen_verifier.json", "paraph_examples/pen/genuine/01.json"} <= files
    assert [point.name for point in distribution("paraph").entry_points] == ["paraph"]
