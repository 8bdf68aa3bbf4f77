import json
import re
import stat
import subprocess
import tomllib
from dataclasses import replace

import pytest

from paraph_store import storage
from paraph_store.bucket import Bucket
from paraph_store.errors import FilesUnavailableError
from tests.support.api import Api, image, pen, problem
from tests.support.servers import Server, clean_environment, until
from tests.support.servers_backing import S3, program
from tests.support.servers_deployed import ROOT


def resolved(*files):
    command = [program("docker-compose"), "--env-file=/dev/null", *(f"--file={name}" for name in files)]
    output = subprocess.run(
        [*command, "config", "--format=json"], cwd=ROOT, env=clean_environment(), check=True, capture_output=True
    )
    return json.loads(output.stdout)["services"]


def test_only_the_api_is_published_and_only_on_loopback():
    services = resolved("docker-compose.yml")
    ports = [
        (name, port["host_ip"], port["published"]) for name in services for port in services[name].get("ports", [])
    ]
    assert ports == [("api", "127.0.0.1", "8000")]
    assert all("healthcheck" in services[name] for name in ("api", "worker", "redis", "postgres"))
    assert "container_name" not in services["worker"]


def test_no_secret_is_built_in():
    for service in resolved("docker-compose.yml").values():
        for name, value in service.get("environment", {}).items():
            assert not (value and re.search("KEY$|PASSWORD$|TOKEN$", name))
            assert not re.search(r"://[^/]*:[^/]*@", value or "")


def test_one_more_file_gives_the_workers_the_gpu():
    assert "deploy" not in resolved("docker-compose.yml")["worker"]
    worker = resolved("docker-compose.yml", "docker-compose.gpu.yml")["worker"]
    assert worker["deploy"]["resources"]["reservations"]["devices"][0]["capabilities"] == ["gpu"]


def test_the_image_runs_as_a_user_who_owns_the_volumes():
    api = resolved("docker-compose.yml")["api"]
    dockerfile = (ROOT / api["build"]["dockerfile"]).read_text()
    assert re.findall(r"^USER (.*)", dockerfile, re.M) == ["10001"]
    assert {volume["target"] for volume in api["volumes"]} <= set(re.search(r"install -d .*", dockerfile)[0].split())
    assert json.loads(re.search(r"^CMD (.*)", dockerfile, re.M)[1]) == api["command"]


def test_the_build_context_holds_every_package():
    packages = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]["targets"]["wheel"]
    allowed = (ROOT / ".dockerignore").read_text().split()
    assert all(f"!{package.split('/')[0]}" in allowed for package in [*packages["packages"], "README.md"])


def test_first_start_makes_private_secrets_once_and_shows_the_key_once(composed):
    secrets = {path: path.read_text() for path in (composed.folder / "secrets").glob("*/*")}
    assert len(set(secrets.values())) == 3
    assert all(stat.S_IMODE(path.stat().st_mode) == 0o600 for path in secrets)
    composed.run("init")
    assert "PARAPH_API_KEY" not in composed.run("migrate")
    assert secrets == {path: path.read_text() for path in secrets}
    assert composed.api.client().get("/me").json()["scopes"] == ["admin"]
    assert not any(secret.strip() in composed.api.log for secret in [*secrets.values(), composed.api.key])


@pytest.mark.parametrize("service", ["postgres", "redis", "api", "worker"])
def test_health_check_passes(composed, service):
    assert composed.is_healthy(service)


@pytest.mark.parametrize("sign", [image, pen])
def test_enrol_train_synthesize_verify(api, sign):
    api.train([sign(0), sign(1), sign(2)], model="paraph")
    assert len(api.synthesize(kind="forgery")["samples"]) == 2
    assert api.verify(sign(3))["score"] > api.verify(sign(3, writer=2))["score"]


def test_a_job_says_when_no_worker_is_there_and_verify_needs_none(composed):
    api = Api(composed.api)
    assert composed.trainer.stop() == 0
    (job,) = api.enroll([pen(0)], model="classic")["jobs"]
    assert "No worker" in job["note"]
    assert "No worker" in problem(api.get("/writers/w/synthesize?wait=0"), 409, "training_in_progress")
    assert api.verify(pen(1))["decision"] != "reject"
    assert not composed.is_healthy("worker")
    composed.trainer.start()
    assert api.ended(job)["status"] == "succeeded"


def test_through_the_broker_too_tenants_take_turns(composed):
    busy, calm = Api(composed.api), Api(composed.api)
    composed.trainer.stop()
    queued = [
        (api, api.enroll([pen(0)], f"w{n}", model="classic")["jobs"][0]) for n, api in enumerate([busy] * 3 + [calm])
    ]
    composed.trainer.start()
    ran = sorted((api.ended(job) for api, job in queued), key=lambda job: job["started_at"])
    assert [job["writer_id"] for job in ran] == ["w0", "w3", "w1", "w2"]


def test_a_worker_with_another_encryption_key_refuses_to_start(composed):
    refused = composed.api.run("worker", PARAPH_ENCRYPTION_KEY="another key, just as long")
    assert refused.returncode == 1
    assert "PARAPH_ENCRYPTION_KEY" in refused.stderr


@pytest.mark.usefixtures("_no_settings")
def test_with_s3_the_processes_share_no_disk_and_all_forget_a_deleted_writer(composed, tmp_path, monkeypatch):
    Api(composed.api).enroll([pen(0)])
    with S3(tmp_path) as s3:
        shared = composed.environment("api") | s3.variables
        composed.trainer.stop()
        servers = []
        for name in ("first", "second"):
            (tmp_path / name).mkdir()
            servers.append(Server(tmp_path / name, **shared | {"PARAPH_DATA_DIR": str(tmp_path / name / "data")}))
        worker = composed.new_worker("s3-worker", **s3.variables, PARAPH_DATA_DIR=str(tmp_path / "worker"))
        try:
            with servers[0], servers[1], worker:
                # This process needs no files, and so no credentials for S3.
                servers[0].store = servers[1].store = composed.api.store
                first = Api(servers[0])
                second = Api(servers[1], first.tenant)
                problem(first.get("/ready"), 503, "unavailable")
                assert servers[0].run("adopt-storage", "--yes").returncode == 0
                first.train([pen(0), pen(1)])
                uid, issued = first.uid(), first.synthesize()["samples"][0]["pen"]
                assert len(s3.files_of(uid)) == 3
                assert not list(tmp_path.glob("*/data/files/*")) + list(tmp_path.glob("worker/*"))

                with monkeypatch.context() as patched:
                    for name, value in s3.variables.items():
                        patched.setenv(name, value)
                    for mistyped in ("s3://signature/paraph", "s3://signatures/parap"):
                        with pytest.raises(FilesUnavailableError):
                            storage.require(replace(composed.api.store, files=Bucket(mistyped)))

                assert second.verify(pen(2))["flags"] == []
                assert first.verify(pen(2))["flags"] == ["replay"]
                assert "synthetic" in second.verify(json.dumps({"strokes": issued["strokes"]}))["flags"]

                assert "paraph_cache_bytes 0.0" not in second.get("/metrics").text
                assert first.delete("/writers/w").status_code == 204
                problem(second.try_verify(pen(3)), 404, "writer_not_found")
                assert s3.files_of(uid) == []
                until(lambda: "paraph_cache_bytes 0.0" in second.get("/metrics").text)
                worker.stop()
        finally:
            storage.adopt(composed.api.store)
            composed.trainer.start()
