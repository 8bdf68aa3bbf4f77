import json
import shutil

import pytest

from paraph_store.core import FORMAT
from tests.support.old_data_folder import ENCRYPTION_KEY, FOLDERS
from tests.support.servers import Server


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_a_data_folder_of_every_format_still_serves(version, tmp_path):
    source = FOLDERS / f"format-{version}"
    expected = json.loads((source / "expected.json").read_text())
    shutil.copytree(source / "data", tmp_path / "data")
    server = Server(tmp_path, PARAPH_ENCRYPTION_KEY=ENCRYPTION_KEY, PARAPH_WORKERS="0")
    with server, server.client(expected["key"]) as http:
        for name, was in expected["writers"].items():
            assert [sample["id"] for sample in http.get(f"/writers/{name}").json()["samples"]] == was["samples"]
            assert http.get(f"/verifications/{was['verification']['id']}").json().items() >= was["verification"].items()
            assert http.get("/audit", params={"writer_id": name}).json()["items"][-1]["action"] == "enroll"
            probe, issued = (
                http.post("/verify", data={"writer_id": name}, files={"file": (source / file).read_bytes()}).json()
                for file in (f"{name}.probe", f"{name}.issued")
            )
            assert (probe["flags"], probe["decision"]) == (["replay"], "review")
            assert "synthetic" in issued["flags"]
            synthesis = http.get(f"/writers/{name}/synthesize?n=2&wait=0").json()
            assert (synthesis["checkpoint"], len(synthesis["samples"])) == (was["checkpoint"], 2)
