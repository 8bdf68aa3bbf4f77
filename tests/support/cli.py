"""Running the `paraph` command in this process, on the bundled examples."""

import shutil
from pathlib import Path

from click.testing import CliRunner

from paraph_server.cli.main import main

EXAMPLES = Path(__file__).parents[2] / "app" / "examples"


def paraph(*arguments, status=0, **options):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False, **options)
    assert result.exit_code == status, result.output
    return result


def example(modality, number, kind="genuine"):
    return next((EXAMPLES / modality / kind).glob(f"{number:02}.*"))


def copy_examples(folder, modality, numbers, kind="genuine"):
    folder.mkdir(parents=True, exist_ok=True)
    return [Path(shutil.copy(example(modality, number, kind), folder)) for number in numbers]
