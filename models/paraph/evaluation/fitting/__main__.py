"""Fit the verifiers to corpora of real signatures, and write the files in `paraph/parameters`."""

import argparse
from pathlib import Path

from paraph import parameters
from paraph.evaluation.fitting import image, pen
from paraph.evaluation.trials import modality_of
from paraph.folders import read_folder

COMMAND = "python -m paraph.evaluation.fitting"


def main() -> None:
    parser = argparse.ArgumentParser(COMMAND, description=__doc__)
    parser.add_argument("corpora", type=Path, nargs="+", help="folders of <writer>/genuine/* and <writer>/forgery/*")
    parser.add_argument("--output", type=Path, default=parameters.FOLDER, help="another folder for the files")
    arguments = parser.parse_args()
    corpora = {folder.resolve().name: read_folder(folder) for folder in arguments.corpora}
    for modality, fitting in (("image", image), ("pen", pen)):
        if own := {name: writers for name, writers in corpora.items() if modality_of(writers) == modality}:
            source = {"command": " ".join([COMMAND, *own]), "corpora": list(own)}
            values = fitting.fit_to(list(own.values()))
            print("Wrote", parameters.save(f"{modality}_verifier", source | values, arguments.output))


main()
