"""Running one job over many tasks on every core, with progress."""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from itertools import chain
from typing import Any, TypeVar

from regquiz.errors import RegquizError

Task = TypeVar("Task")
Result = TypeVar("Result")

_LARGEST_BATCH = 24
_QUIET_SECONDS = 1.5  # a job that ends sooner shows no progress
_BATCHES_AHEAD = 3  # for each worker
_MOST_WORKERS = 61  # Windows refuses a pool of more
_job: Callable[[Any], Any]


def all_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def run_all(
    job: Callable[[Task], Result],
    tasks: Sequence[Task],
    doing: str,
    *,
    workers: int | None = None,
    worth_a_worker: int = 12,
) -> Iterator[Result]:
    """Each task's result, in order. `job` must be picklable; it is sent to each worker once.

    `worth_a_worker` is how many tasks repay starting a process. The fewer it is, the slower each task must be, so
    the fewer are sent at a time.
    """
    return run_batches(partial(_each, job), tasks, doing, workers=workers, worth_a_worker=worth_a_worker)


def _each(job: Callable[[Task], Result], batch: Sequence[Task]) -> list[Result]:
    return [job(task) for task in batch]


def run_batches(
    job: Callable[[Sequence[Task]], list[Result]],
    tasks: Sequence[Task],
    doing: str,
    *,
    workers: int | None = None,
    worth_a_worker: int = 12,
) -> Iterator[Result]:
    """The same, for a job that takes several tasks at a time.

    A spawned worker imports the caller's script again, so by default workers are used only where they can be forked.
    """
    method = multiprocessing.get_start_method(allow_none=True) or multiprocessing.get_all_start_methods()[0]
    if method == "fork" and "typst" in sys.modules:
        method = "spawn"  # Typst's thread pool does not survive a fork
    if workers is None:
        workers = all_cores() if method == "fork" else 1
    workers = min(workers, _MOST_WORKERS, len(tasks) // worth_a_worker)
    if len(tasks) <= 1:
        yield from job(tasks) if tasks else ()
        return
    batches = list(_batches(tasks, max(1, workers), min(_LARGEST_BATCH, 2 * worth_a_worker)))
    if workers <= 1:
        yield from _with_progress(map(job, batches), len(tasks), doing)
        return
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context(method), _start_worker, (job,))
    try:
        yield from _with_progress(_in_order(pool, batches, _BATCHES_AHEAD * workers), len(tasks), doing)
    except BrokenProcessPool:
        raise RegquizError("a worker process was stopped, perhaps for lack of memory. Try --workers 1.") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _in_order(pool: ProcessPoolExecutor, batches: Iterable[object], most_ahead: int) -> Iterator[Any]:
    """Like `pool.map`, but results cannot pile up in memory when the caller is slower than the workers."""
    started: deque[Future[Any]] = deque()
    for batch in batches:
        started.append(pool.submit(_run, batch))
        if len(started) > most_ahead:
            yield started.popleft().result()
    while started:
        yield started.popleft().result()


def _batches(tasks: Sequence[Task], workers: int, largest: int) -> Iterator[Sequence[Task]]:
    """They shrink towards the end, so that the workers finish together."""
    start = 0
    while start < len(tasks):
        size = max(1, min(largest, (len(tasks) - start) // (2 * workers)))
        yield tasks[start : start + size]
        start += size


def _with_progress(batches: Iterable[list[Result]], total: int, doing: str) -> Iterator[Result]:
    results, quiet_until = chain.from_iterable(batches), time.monotonic() + _QUIET_SECONDS
    for done, result in enumerate(results, 1):
        yield result
        if time.monotonic() > quiet_until:
            yield from _progress_bar(results, done, total, doing)
            return


def _progress_bar(results: Iterable[Result], done: int, total: int, doing: str) -> Iterable[Result]:
    from tqdm import tqdm

    tqdm.monitor_interval = 0  # its helper thread would make forking unsafe
    # In a log file, a line every few seconds is plenty.
    interval = 0.2 if sys.stderr.isatty() else 3.0
    layout = "{desc}: {n}/{total} [{remaining} left]"
    return tqdm(results, doing, total, leave=False, initial=done, mininterval=interval, bar_format=layout)


def _start_worker(job: Callable[[Any], Any]) -> None:
    global _job
    _job = job
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """An orphaned worker would hold the exam folder's lock for ever."""
    parent = multiprocessing.parent_process()
    if parent:
        parent.join()
        os._exit(1)


def _run(task: object) -> Any:
    return _job(task)
