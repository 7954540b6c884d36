"""Putting a ledger's writes on the disk, many at a time.

SQLite would wait for the disk once for each save, with every other save queued behind it. A disk that takes 5 ms
could then never keep up with a class that saves 200 times a second.
"""

import os
import threading
from contextlib import suppress
from pathlib import Path

from regquiz.files.writing import explaining_write_errors


class Flusher:
    """For a ledger opened with `durable=False`. One flush covers every intake that was committed before it began."""

    def __init__(self, ledger_file: Path) -> None:
        self._log = Path(f"{ledger_file}-wal")  # SQLite commits by appending to it
        self._lock = threading.Lock()
        self._latest = 0  # the last intake known to be committed
        self._flushed = 0  # and the last known to be on the disk

    def flush(self, intake: int) -> None:
        """Return once that intake, which has been committed, would survive a power cut."""
        self._latest = max(self._latest, intake)  # should two threads race here, there is merely one flush more
        with self._lock:
            if intake > self._flushed:
                covered = max(self._latest, intake)
                # SQLite removes the log only after flushing it into the ledger.
                with explaining_write_errors(self._log), suppress(FileNotFoundError), self._log.open("r+b") as log:
                    os.fsync(log.fileno())
                self._flushed = covered
