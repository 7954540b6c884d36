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
