"""The practice history: one SQLite file, with each student's rows under their own `owner`."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec
from platformdirs import user_data_path

from regquiz.errors import RegquizError
from regquiz.model.codec import decode, encode
from regquiz.web.practice.records import Attempt, Item, Result, Sitting, Work

FORMAT = 1
_APPLICATION = int.from_bytes(b"rgqz")
# The large, unchanging item has a table of its own, so that marking rewrites only a short row.
_TABLES = (
    "items (owner TEXT, family TEXT, seed TEXT, item BLOB NOT NULL, PRIMARY KEY (owner, family, seed))",
    "attempts (owner TEXT, family TEXT, seed TEXT, work BLOB NOT NULL, result BLOB, PRIMARY KEY (owner, family, seed))",
    "mocks (owner TEXT, id TEXT, running INTEGER NOT NULL, sitting BLOB NOT NULL, PRIMARY KEY (owner, id))",
)


class HistoryError(RegquizError):
    """The history file cannot be read or written."""


def default_path() -> Path:
    return user_data_path("regquiz", appauthor=False) / "practice.sqlite"


class Diary:
    """One student's part of the history, inside a transaction."""

    def __init__(self, connection: sqlite3.Connection, owner: str) -> None:
        self._run, self._owner = connection.execute, owner

    def attempt(self, family: str, seed: str) -> Attempt | None:
        query = "SELECT item, work FROM items NATURAL JOIN attempts WHERE owner = ? AND family = ? AND seed = ?"
        row = self._run(query, (self._owner, family, seed)).fetchone()
        return Attempt(decode(row[0], Item), decode(row[1], tuple[Work, ...])) if row else None

    def begin(self, item: Item) -> Attempt:
        """An attempt already begun on this variant is kept."""
        attempt, key = Attempt.fresh(item), (self._owner, item.question.id, item.seed)
        if begun := self.attempt(*key[1:]):
            return begun
        self._run("INSERT INTO items VALUES (?, ?, ?, ?)", (*key, encode(item)))
        self._run("INSERT INTO attempts VALUES (?, ?, ?, ?, NULL)", (*key, encode(attempt.work)))
        return attempt

    def save(self, attempt: Attempt, result: Result | None) -> None:
        self._run(
            "UPDATE attempts SET work = ?, result = ? WHERE owner = ? AND family = ? AND seed = ?",
            (encode(attempt.work), result and encode(result), self._owner, attempt.item.question.id, attempt.item.seed),
        )

    def results(self) -> list[Result]:
        """Oldest first."""
        rows = self._run("SELECT result FROM attempts WHERE owner = ? AND result IS NOT NULL", (self._owner,))
        return sorted((decode(row[0], Result) for row in rows), key=lambda result: result.when)

    def sittings(self, *, running: bool) -> list[Sitting]:
        """Newest first."""
        rows = self._run("SELECT sitting FROM mocks WHERE owner = ? AND running = ?", (self._owner, running))
        return sorted((decode(row[0], Sitting) for row in rows), key=lambda sitting: -sitting.started)

    def sitting(self, sitting_id: str) -> Sitting | None:
        row = self._run("SELECT sitting FROM mocks WHERE owner = ? AND id = ?", (self._owner, sitting_id)).fetchone()
        return decode(row[0], Sitting) if row else None

    def save_sitting(self, sitting: Sitting) -> None:
        self._run("REPLACE INTO mocks VALUES (?, ?, ?, ?)", (self._owner, sitting.id, sitting.running, encode(sitting)))

    def paper(self, sitting: Sitting) -> list[Attempt]:
        return [attempt for family, seed in sitting.seeds.items() if (attempt := self.attempt(family, seed))]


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
                for table in _TABLES:
                    run(f"CREATE TABLE {table}")
                run(f"PRAGMA application_id = {_APPLICATION}")
                run(f"PRAGMA user_version = {FORMAT}")
            if run("PRAGMA application_id").fetchone()[0] != _APPLICATION:
                raise HistoryError(f"{self.path} is not a practice history. Choose another file with --history.")
            if (version := run("PRAGMA user_version").fetchone()[0]) != FORMAT:
                raise HistoryError(
                    f"{self.path} is in format {version}, and this regquiz reads format {FORMAT}. Upgrade regquiz,"
                    " or choose another file with --history."
                )
            # Not `items`: it is most of the file, and checking it would hold up a class's first page.
            for table in ("attempts", "mocks"):
                if run(f"PRAGMA quick_check({table})").fetchall() != [("ok",)]:
                    raise sqlite3.DatabaseError(f"its table of {table} is malformed")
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
