import subprocess

from paraph_workers.supervisor import Supervisor
from tests.support.servers import until
from tests.support.stores import new_store, queued_job


def test_training_processes_get_turns_of_their_own_across_workers(tmp_path, monkeypatch):
    """A turn picks the GPU."""
    store, start, turns = new_store(tmp_path, workers=2), subprocess.Popen, []
    monkeypatch.setattr(
        subprocess, "Popen", lambda command, **given: turns.append(command[-1]) or start("cat", **given)
    )
    for _ in range(2):
        queued_job(store)
    supervisors = [Supervisor(store), Supervisor(store)]
    for started, supervisor in enumerate(supervisors, 1):
        supervisor.start()
        until(lambda started=started: len(turns) == 2 * started)
    for supervisor in supervisors:
        supervisor.stop()
    assert turns == ["0", "1", "2", "3"]
