import subprocess
import sys

from tests.support.servers import PATIENCE_SECONDS, clean_environment
from tests.support.stores import new_store, queued_job

HANG = """
import sys, threading
import paraph.synthesizer
from paraph_workers.job import run_job
from paraph_store.core import open_store
paraph.synthesizer.choose_device = lambda _: threading.Event().wait()
run_job(open_store(migrate=False), sys.argv[1], "worker")
"""


def test_a_training_that_hangs_ends_its_process(tmp_path):
    job = queued_job(new_store(tmp_path))
    env = clean_environment() | {"PARAPH_DATA_DIR": str(tmp_path), "PARAPH_STALL_SECONDS": "0.3"}
    command = [sys.executable, "-c", HANG, job.id]
    run = subprocess.run(command, env=env, capture_output=True, text=True, timeout=PATIENCE_SECONDS)
    assert (run.returncode, "made no progress" in run.stderr) == (1, True)
