"""Real PostgreSQL and S3 servers, on loopback."""

import glob
import json
import os
import secrets
import shutil
import subprocess
import tempfile
from pathlib import Path

import httpx
import psycopg
import pytest

from tests.support.servers import Process, free_port


def program(name):
    """Its path. Without it the test is skipped, or under CI fails."""
    folders = [os.environ["PATH"], *sorted(glob.glob("/usr/lib/postgresql/*/bin"), reverse=True)]  # noqa: PTH207
    if found := shutil.which(name, path=os.pathsep.join(folders)):
        return found
    if os.environ.get("CI") == "true":
        pytest.fail(f"{name} is not installed")
    pytest.skip(f"{name} is not installed")


class Postgres(Process):
    """What the postgres image makes of POSTGRES_USER, POSTGRES_DB and POSTGRES_PASSWORD_FILE."""

    def __init__(self, log_file, port, user, database, password):
        initdb = Path(program("initdb"))
        # PostgreSQL refuses to run as root, and another user cannot enter pytest's folders.
        self.folder = Path(tempfile.mkdtemp(prefix="paraph-postgres-"))
        options = {"cwd": self.folder} | ({"user": "nobody"} if os.geteuid() == 0 else {})
        (self.folder / "password").write_text(password)
        if "user" in options:
            for path in (self.folder, self.folder / "password"):
                shutil.chown(path, "nobody")
        setup = [
            initdb,
            "-D",
            "data",
            "-U",
            user,
            "--pwfile=password",
            "-A",
            "scram-sha-256",
            "--no-sync",
            "-E",
            "UTF8",
        ]
        subprocess.run([*setup, "--no-locale"], check=True, capture_output=True, **options)
        command = [initdb.with_name("postgres"), "-D", "data", "-h", "127.0.0.1", "-p", port, "-k", ""]
        super().__init__(command, log_file, **options)
        self.address = {"host": "127.0.0.1", "port": port, "user": user, "password": password, "dbname": "postgres"}
        self.database = database

    def is_ready(self):
        try:
            with psycopg.connect(**self.address, autocommit=True) as connection:
                if not connection.execute("SELECT 1 FROM pg_database WHERE datname = %s", [self.database]).fetchone():
                    connection.execute(f"CREATE DATABASE {self.database}")
        except psycopg.OperationalError:
            return False
        return True

    def __exit__(self, *_):
        if self.running:
            self.stop(2)
        self.kill()
        shutil.rmtree(self.folder)


class S3(Process):
    """SeaweedFS with one bucket. `variables` hold explicit credentials, so that no client looks for any elsewhere."""

    def __init__(self, folder):
        access, secret, self.bucket = secrets.token_hex(8), secrets.token_hex(16), "signatures"
        identity = {"name": "test", "credentials": [{"accessKey": access, "secretKey": secret}], "actions": ["Admin"]}
        (folder / "s3").mkdir()
        (folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
        parts = ("master", "volume", "filer", "s3")
        self.ports = {f"{part}.port{kind}": free_port() for part in parts for kind in ("", ".grpc")}
        command = [
            program("weed"),
            "server",
            "-dir=s3",
            "-ip=127.0.0.1",
            "-ip.bind=127.0.0.1",
            "-master.telemetry=false",
        ]
        command += ["-s3", "-s3.config=s3.json", "-s3.port.iceberg=0", "-volume.minFreeSpace=10MiB", "-volume.max=100"]
        command += ["-master.volumeSizeLimitMB=64", "-master.electionTimeout=1s", "-master.peers=none"]
        super().__init__([*command, *(f"-{k}={v}" for k, v in self.ports.items())], folder / "s3.log", cwd=folder)
        self.variables = {
            "PARAPH_STORAGE_URL": f"s3://{self.bucket}/paraph",
            "AWS_ACCESS_KEY_ID": access,
            "AWS_SECRET_ACCESS_KEY": secret,
            "AWS_REGION": "us-east-1",
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{self.ports['s3.port']}",
            "AWS_ALLOW_HTTP": "true",
        }
        self._filer = f"http://127.0.0.1:{self.ports['filer.port']}/buckets/{self.bucket}"

    def is_ready(self):
        """Writing a file through the filer also makes the bucket."""
        try:
            httpx.get(self.variables["AWS_ENDPOINT_URL"], trust_env=False)
            return httpx.put(f"{self._filer}/ready", content=b"ready", trust_env=False).is_success
        except httpx.TransportError:
            return False

    def files_of(self, writer_uid):
        reply = httpx.get(
            f"{self._filer}/paraph/{writer_uid}/", headers={"Accept": "application/json"}, trust_env=False
        )
        return [] if reply.status_code == 404 else [entry["FullPath"] for entry in reply.json()["Entries"] or []]
