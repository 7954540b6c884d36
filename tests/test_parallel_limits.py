from concurrent.futures import Future

import pytest

from regquiz import parallel


@pytest.fixture
def pools(monkeypatch):
    """Stands in for the process pool, and records its size and the batches that it is given."""
    made = []

    class Pool:
        def __init__(self, workers, context, start, arguments):
            self.workers, self.job, self.given = workers, arguments[0], 0
            made.append(self)

        def submit(self, run, batch):
            self.given += len(batch)
            future = Future()
            future.set_result(self.job(batch))
            return future

        def shutdown(self, cancel_futures):
            pass

    monkeypatch.setattr(parallel, "ProcessPoolExecutor", Pool)
    return made


def test_a_pool_is_never_larger_than_windows_allows(pools):
    assert list(parallel.run_all(abs, range(5000), "Testing", workers=128)) == list(range(5000))
    assert pools[0].workers == 61


def test_workers_do_not_run_far_ahead_of_a_slow_caller(pools):
    for taken in parallel.run_all(abs, range(5000), "Testing", workers=2):
        assert pools[0].given - taken < 200
    assert taken == 4999


def test_a_long_job_shows_progress_and_loses_no_result(monkeypatch, capsys):
    monkeypatch.setattr(parallel, "_QUIET_SECONDS", -1)
    assert list(parallel.run_all(abs, range(50), "Testing", workers=1)) == list(range(50))
    assert "Testing: 1/50" in capsys.readouterr().err


def test_slow_tasks_come_back_a_few_at_a_time():
    started = []
    results = parallel.run_all(started.append, range(80), "Testing", workers=1, worth_a_worker=2)
    next(results)
    assert len(started) <= 4
