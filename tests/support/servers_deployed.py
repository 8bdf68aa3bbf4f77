"""The two ways of running, for tests that break things. Both have `api`, `trainer` and `training_pid`."""

import json
import re
import shlex
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import yaml

from tests.support.servers import PARAPH, Process, Server, clean_environment, free_port
from tests.support.servers_backing import Postgres, program

ROOT = Path(__file__).parents[2]
QUICK_RECOVERY = {"PARAPH_LEASE_SECONDS": "6", "PARAPH_SWEEP_SECONDS": "0.2", "PARAPH_WORKER_NICENESS": "0"}


def log_entries(process):
    return [json.loads(line) for line in process.log.splitlines() if line.startswith("{") and line.endswith("}")]


class Deployment(ExitStack):
    def training_pid(self, lane):
        started = [entry for entry in log_entries(self.trainer) if entry["message"] == "Training process started"]
        return [entry["pid"] for entry in started if entry["lane"] == lane][-1]


class Embedded(Deployment):
    def start(self, folder):
        self.api = self.trainer = self.enter_context(Server(folder, PARAPH_WORKERS="1", **QUICK_RECOVERY))
        return self


class Redis(Process):
    def is_ready(self):
        return self.has_printed("Ready to accept connections")


class _Worker(Process):
    def is_ready(self):
        return self.has_printed("The worker is ready")


class Composed(Deployment):
    """The commands and variables of docker-compose.yml and the Dockerfile, run as plain processes.

    Only what Docker would provide is replaced: hosts become loopback, ports free ones, and volumes folders.
    """

    def start(self, folder):
        for name in ("redis-server", "initdb"):
            program(name)
        self.folder = folder
        self.services = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
        self.ports = {"5432": free_port(), "6379": free_port(), "8000": free_port()}
        self.run("init")
        given = self.environment("postgres")
        password = Path(given["POSTGRES_PASSWORD_FILE"]).read_text().strip()
        database = (self.ports["5432"], given["POSTGRES_USER"], given["POSTGRES_DB"], password)
        self.postgres = self.enter_context(Postgres(folder / "postgres.log", *database))
        *shell, script = self.command("redis")
        self.redis = self.enter_context(Redis([*shell, f"{script} --bind 127.0.0.1"], folder / "redis.log", cwd=folder))
        self.first_output = self.run("migrate")

        self.api = Server(folder)
        self.api.command, self.api.env = self.command("api"), clean_environment() | self.environment("api")
        self.api.url = f"http://127.0.0.1:{self.ports['8000']}"
        self.api.key = re.search(r"PARAPH_API_KEY=(\S+)", self.first_output)[1]
        self.enter_context(self.api)
        self.trainer = self.enter_context(self.new_worker("worker"))
        return self

    def new_worker(self, name, **variables):
        variables = self.environment("worker") | variables
        return _Worker(self.command("worker"), self.folder / f"{name}.log", variables, cwd=self.folder)

    def run(self, service, command=None):
        command, env = command or self.command(service), clean_environment() | self.environment(service)
        return subprocess.run(command, env=env, check=True, capture_output=True, text=True, cwd=self.folder).stdout

    def is_healthy(self, service):
        form, *words = map(self._local, self.services[service]["healthcheck"]["test"])
        try:
            self.run(service, ["sh", "-c", *words] if form == "CMD-SHELL" else [self._program(words[0]), *words[1:]])
        except subprocess.CalledProcessError:
            return False
        return True

    def command(self, service):
        name, *words = map(self._local, self.services[service]["command"])
        return [self._program(name), *words]

    def environment(self, service):
        definition = self.services[service]
        given = {name: value for name, value in definition.get("environment", {}).items() if value is not None}
        if "build" in definition:
            dockerfile = (ROOT / definition["build"]["dockerfile"]).read_text().replace("\\\n", "")
            image = dict(word.split("=") for word in shlex.split(re.search(r"^ENV (.*)", dockerfile, re.M)[1]))
            # The image is built with this cache filled; here the usual one stands in for it.
            del image["NUMBA_CACHE_DIR"]
            given = image | given | QUICK_RECOVERY | {"PARAPH_WORKERS": "1"}
        return {name: self._local(value) for name, value in given.items()}

    def _program(self, name):
        return {"paraph": PARAPH, "python": sys.executable}.get(name) or program(name)

    def _local(self, text):
        text = re.sub(r"\b(5432|6379|8000)\b", lambda found: str(self.ports[found[0]]), text.replace("$$", "$"))
        text = re.sub(r"\b(postgres|redis)(?=:\d)|0\.0\.0\.0", "127.0.0.1", text)
        return re.sub(r"(?<![\w/])/(data|secrets)\b", lambda found: f"{self.folder}{found[0]}", text)
