"""Every command, from start to exit, with the peak memory of its largest process."""

import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from benchmarks.speed import inputs
from benchmarks.speed.harness import Rows, duration, megabytes, service
from paraph.invented import InventedWriter
from paraph.io.writing import write
from tests.support.servers import PARAPH

_WRITERS = 10
# A child's peak starts at its parent's size, so each command gets a small parent.
_TIMER = """
import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, status)
"""


def measure() -> Rows:
    with service() as api:
        home = api.server.data_dir.parent
        environment = api.server.env | {"PARAPH_URL": api.server.url}

        def run(line: str) -> tuple[str, str]:
            command = [sys.executable, "-c", _TIMER, PARAPH, *line.split()]
            taken, peak, status = subprocess.check_output(command, cwd=home, env=environment).split()
            memory = megabytes(int(peak) * (1 if sys.platform == "darwin" else 1024))
            failure = f", status {int(status)}" if int(status) else ""
            return f"`paraph {line}`", f"{duration(float(taken))}, {memory}{failure}"

        yield run("--help")
        yield run("demo")
        for name, size in (("scan", "scan"), ("photo", "12 MP photo"), ("tablet", "tablet"), ("long", "10,000 points")):
            _save(home / name, lambda number, size=size: inputs.file(size, number), 5, size in inputs.PENS)
            (home / f"{name}-probe").write_bytes(inputs.file(size, 100))
            yield from map(run, (f"enroll {name} {name}", f"verify {name} {name}-probe"))
            yield from map(run, (f"synthesize {name} {name}.zip", f"augment {name} {name}-out"))
        for name, pen in (("scans", False), ("tablets", True)):
            _corpus(home / name, pen)
            yield from map(run, (f"import {name}", f"augment {name} {name}-out", f"evaluate {name}"))
            yield run(f"calibrate {name} --false-accept-rate 0.1")
        yield from map(run, ("writers", "jobs", "keys list"))


def _save(folder: Path, make: Callable[[int], bytes], count: int, pen: bool) -> None:
    folder.mkdir(parents=True)
    for number in range(count):
        (folder / f"{number}.{'json' if pen else 'png'}").write_bytes(make(number))


def _corpus(folder: Path, pen: bool) -> None:
    for number in range(_WRITERS):
        writer = InventedWriter(100 + number)
        hands = (writer.sign, writer.forge) if pen else (writer.sign_image, writer.forge_image)
        for kind, hand in zip(("genuine", "forgery"), hands, strict=True):
            home = folder / f"{folder.name}-{number}" / kind
            _save(home, lambda seed, hand=hand: write(hand(seed), "json" if pen else "png").data, 10, pen)
