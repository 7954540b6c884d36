import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor

from regquiz.course.flushing import Flusher


def test_a_save_is_flushed_before_it_is_acknowledged(site, instructor, root, monkeypatch):
    instructor.publish("quiz")
    student, log, flushed = site.visitor("s1"), root / "quiz/staff/ledger.sqlite-wal", []
    student.start("quiz")
    monkeypatch.setattr(
        os, "fsync", lambda file: flushed.append((os.fstat(file).st_ino, b"271828" in log.read_bytes()))
    )
    student.save("quiz", {"1a": "271828"})
    assert flushed == [(log.stat().st_ino, True)]


def test_saves_that_wait_for_a_slow_disk_share_the_next_flush(tmp_path, monkeypatch):
    (tmp_path / "ledger-wal").touch()
    flusher, flushes, busy, ready = Flusher(tmp_path / "ledger"), [], threading.Event(), threading.Event()
    monkeypatch.setattr(os, "fsync", lambda file: (flushes.append(file), busy.set(), ready.wait()))
    with ThreadPoolExecutor(20) as pool:
        waiting = [pool.submit(flusher.flush, 1)]
        busy.wait()
        waiting += [pool.submit(flusher.flush, intake) for intake in range(2, 21)]
        while not all(each.running() for each in waiting):
            time.sleep(0.01)
        time.sleep(0.1)
        ready.set()
    assert 2 <= len(flushes) < 10
