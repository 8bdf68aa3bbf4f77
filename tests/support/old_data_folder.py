"""Writes the data folder that later versions must be able to open: `python -m tests.support.old_data_folder`.

Run it once for each new `paraph_store.core.FORMAT`. Never write the folder of a released format again.
"""

import base64
import io
import json
import shutil
import tempfile
from pathlib import Path

from PIL import Image

from paraph_store.core import FORMAT
from tests.support.api import Api, image, pen
from tests.support.servers import Server

FOLDERS = Path(__file__).parents[1] / "store" / "data_folders"
ENCRYPTION_KEY = "no secret: the signatures are invented"


def unmarked(sample):
    if "pen" in sample:
        return json.dumps({"strokes": sample["pen"]["strokes"]}).encode()
    picture = Image.open(io.BytesIO(base64.b64decode(sample["image"])))
    Image.frombytes(picture.mode, picture.size, picture.tobytes()).save(plain := io.BytesIO(), "PNG")
    return plain.getvalue()


def main():
    target = FOLDERS / f"format-{FORMAT}"
    shutil.rmtree(target, ignore_errors=True)
    target.mkdir(parents=True)
    with (
        tempfile.TemporaryDirectory() as scratch,
        Server(Path(scratch), PARAPH_ENCRYPTION_KEY=ENCRYPTION_KEY) as server,
    ):
        api = Api(server)
        expected = {"key": api.key, "writers": {}}
        for name, sign in (("pen", pen), ("image", image)):
            api.train([sign(0), sign(1)], name, model="paraph")
            synthesis = api.synthesize(name, n=1, seed=1)
            (target / f"{name}.probe").write_bytes(sign(2))
            (target / f"{name}.issued").write_bytes(unmarked(synthesis["samples"][0]))
            expected["writers"][name] = {
                "samples": [sample["id"] for sample in api.json(f"/writers/{name}")["samples"]],
                "checkpoint": synthesis["checkpoint"],
                "verification": api.verify(sign(2), name),
            }
        server.stop()
        server.store.database.scrub()
        shutil.copytree(server.data_dir, target / "data", ignore=shutil.ignore_patterns("*-wal", "*-shm"))
    (target / "expected.json").write_text(json.dumps(expected, indent=2) + "\n")


if __name__ == "__main__":
    main()
