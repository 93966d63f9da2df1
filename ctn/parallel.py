"""Runs independent tasks on the cores that this process was given, or on any ``concurrent.futures`` executor."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from typing import TypeVar

from threadpoolctl import threadpool_limits

from ctn.errors import CtnError

T = TypeVar("T")
Workers = int | Executor | None
"""A number of local processes, an executor of the caller's own, or None for one process a core."""


def cores() -> int:
    """Return the number of cores that this process may use, which a batch system sets below the machine's."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def finished(tasks: Sequence[Callable[[], T]], workers: Workers = None) -> Iterator[tuple[int, T]]:
    """Run picklable `tasks`, each on one thread, and yield each one's index and result as soon as it ends.

    A single worker is this process. The first error ends the other tasks and is raised here.
    """
    if isinstance(workers, Executor):
        yield from _gather(workers, tasks)
    elif (processes := min(workers or cores(), len(tasks))) <= 1:
        yield from enumerate(map(_on_one_thread, tasks))
    else:
        with _pool(processes) as pool:
            yield from _gather(pool, tasks)


def _gather(executor: Executor, tasks: Sequence[Callable[[], T]]) -> Iterator[tuple[int, T]]:
    waiting = {executor.submit(_on_one_thread, task): index for index, task in enumerate(tasks)}
    try:
        for future in as_completed(waiting):
            yield waiting.pop(future), future.result()
    except BrokenProcessPool:
        raise CtnError(
            "A worker process died. If memory ran out, pass a smaller --jobs; "
            "in a script, put the call under `if __name__ == '__main__':`."
        ) from None
    finally:
        if not isinstance(executor, ProcessPoolExecutor):  # a process pool cancels its own when it shuts down
            for future in waiting:
                future.cancel()


def _on_one_thread(task: Callable[[], T]) -> T:
    with threadpool_limits(1):
        return task()


@contextmanager
def _pool(processes: int) -> Iterator[Executor]:
    """Yield a pool whose workers end at once when the block does, or when this process is killed."""
    context = multiprocessing.get_context("spawn")  # forking a process that has threads can deadlock
    lifeline, held = context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(processes, context, initializer=_start_worker, initargs=(lifeline,))
    try:
        yield pool
        pool.shutdown()
    finally:
        held.close()
        pool.shutdown(cancel_futures=True)
        lifeline.close()


def _start_worker(lifeline: Connection) -> None:
    def watch() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to report
    for name in ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS", "NUMBA_NUM_THREADS"):
        os.environ[name] = "1"
    threading.Thread(target=watch, daemon=True).start()
