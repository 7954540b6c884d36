"""The practice history: one SQLite file, with each student's rows under their own `owner`."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec
from platformdirs import user_data_path

from regquiz.errors import RegquizError
from regquiz.web.practice.diary import TABLES, Diary
from regquiz.web.practice.migration import from_format_1

FORMAT = 2
_APPLICATION = int.from_bytes(b"rgqz")


class HistoryError(RegquizError):
    """The history file cannot be read or written."""


def default_path() -> Path:
    return user_data_path("regquiz", appauthor=False) / "practice.sqlite"


class History:
    def __init__(self, path: Path) -> None:
        self.path, self._lock = path, threading.Lock()
        path.parent.mkdir(parents=True, exist_ok=True)
        with self._explained():
            self._connection = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
        try:
            self._prepare()
        except HistoryError:
            self.close()
            raise

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    @contextmanager
    def of(self, owner: str) -> Iterator[Diary]:
        """Whatever is written in the block is on disk when it ends, or else none of it is."""
        with self._transaction():
            yield Diary(self._connection, owner)

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        with self._lock, self._explained(), self._connection:
            self._connection.execute("BEGIN IMMEDIATE")
            yield

    def _prepare(self) -> None:
        run = self._connection.execute
        with self._transaction():
            if not run("SELECT 1 FROM sqlite_master").fetchall():
                for table in TABLES:
                    run(f"CREATE TABLE {table}")
                run(f"PRAGMA application_id = {_APPLICATION}")
                run(f"PRAGMA user_version = {FORMAT}")
            if run("PRAGMA application_id").fetchone()[0] != _APPLICATION:
                raise HistoryError(f"{self.path} is not a practice history. Choose another file with --history.")
            if (version := run("PRAGMA user_version").fetchone()[0]) not in (1, FORMAT):
                raise HistoryError(
                    f"{self.path} is in format {version}, and this regquiz reads format {FORMAT}. Upgrade regquiz,"
                    " or choose another file with --history."
                )
            # The exercises are not checked: they are most of the file, and would hold up a class's first page.
            for table in ("attempts", "mocks"):
                if run(f"PRAGMA quick_check({table})").fetchall() != [("ok",)]:
                    raise sqlite3.DatabaseError(f"its table of {table} is malformed")
            if version == 1:
                from_format_1(self._connection)
                run(f"PRAGMA user_version = {FORMAT}")
        with self._explained():
            run("PRAGMA journal_mode = WAL")
            run("PRAGMA synchronous = FULL")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.OperationalError as error:
            raise HistoryError(
                f"{self.path}: the practice history cannot be used ({error}). Check that it is a writable file and"
                " that the disk has room, or choose another file with --history."
            ) from error
        except (sqlite3.DatabaseError, msgspec.DecodeError) as error:
            raise HistoryError(
                f"{self.path}: the practice history is damaged ({error}). Restore a copy, move it aside to start"
                " afresh, or choose another file with --history."
            ) from error
