"""Running writers side by side, one process a core. This module stays light: workers import it before numpy."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, MutableSequence, Sequence
from concurrent.futures import ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool

from paraph.training.devices import choose_device
from paraph_server.cli.augment.settings import Outcome, Task
from paraph_server.cli.output import Failure

_THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OPENCV_FOR_THREADS_NUM")
_PROCESSES_ON_A_GPU = 2  # one trains while the other writes its samples

_shares: MutableSequence[float] = []


def run_tasks(tasks: Sequence[Task], cores: int, slow: bool, progress: Callable[[float], None]) -> Iterator[Outcome]:
    """Outcomes as they finish. `progress` gets the number of writers done, fractions included.

    With fewer writers than cores, the spare ones draw samples, and train too if the model is `slow`.
    """
    if not tasks:
        return
    # Each process takes its own share of a GPU's memory, which a quick model does not repay.
    device = choose_device() if slow else "cpu"
    workers = min(cores, len(tasks), _PROCESSES_ON_A_GPU if device != "cpu" else cores)
    threads = cores // workers
    context = multiprocessing.get_context("spawn")
    shares = context.RawArray("d", len(tasks))
    others = set(context.active_children())
    with ProcessPoolExecutor(workers, context, _start_worker, (shares, threads if slow else 1)) as pool:
        try:
            pending = {pool.submit(_run, task, position, threads, device) for position, task in enumerate(tasks)}
            while pending:
                done, pending = wait(pending, timeout=0.2)
                progress(sum(shares))
                yield from (future.result() for future in done)
        except BrokenProcessPool as error:
            cause = "A worker process died, most often for lack of memory. Run again with a smaller --jobs to resume."
            raise Failure("worker_died", cause) from error
        except BaseException:
            for worker in set(context.active_children()) - others:
                worker.terminate()
            raise


def _start_worker(shares: MutableSequence[float], library_threads: int) -> None:
    global _shares
    _shares = shares
    os.environ.update(dict.fromkeys(_THREAD_VARIABLES, str(library_threads)))
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run(task: Task, position: int, threads: int, device: str) -> Outcome:
    from paraph_server.cli.augment.writer import augment_writer

    outcome = augment_writer(task, lambda share: _shares.__setitem__(position, share), threads, device)
    _shares[position] = 1
    return outcome
