"""An exam's ledger: one SQLite file, to which answers, decisions and amendments are only ever appended."""

import getpass
import hashlib
import os
import sqlite3
import threading
from collections.abc import Collection, Iterable, Iterator, Sized
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Generic, Literal, NamedTuple, TypeVar, get_args

import msgspec

from regquiz.errors import RegquizError
from regquiz.files.writing import explaining_write_errors
from regquiz.model import codec

VERSION = 1
_APPLICATION = 0x52514C47  # "RQLG", which marks an SQLite file as a ledger
_PATIENCE = 60  # seconds to wait for another writer

_TABLES = {
    "intakes": "number INTEGER PRIMARY KEY, channel TEXT, source TEXT, author TEXT, time TEXT",
    "entries": "id INTEGER PRIMARY KEY, intake INTEGER REFERENCES intakes, kind TEXT, student TEXT, body TEXT",
    "undos": "intake INTEGER PRIMARY KEY REFERENCES intakes, target INTEGER, student TEXT, withdraws INTEGER",
    "listings": "name TEXT PRIMARY KEY, body TEXT",
}
_INDEXES = ("entries(student, kind)", "entries(kind)", "entries(intake)", "undos(target)")
# Whether the row of `entries` in hand has been undone. A whole intake and one student's part of it are withdrawn, and
# put back, independently, so it is if the latest undo of either withdraws it.
_WITHDRAWN = """EXISTS (
    SELECT 1 FROM undos AS act WHERE target = entries.intake AND act.student IN ('', entries.student) AND withdraws
    AND act.intake = (SELECT max(undos.intake) FROM undos WHERE target = act.target AND undos.student = act.student))"""

# How something came in. `student` is a student's own act on the class site, and `staff` a marker's or instructor's.
Channel = Literal["file", "scan", "command", "student", "staff", "undo", "migration"]
CHANNELS: tuple[Channel, ...] = get_args(Channel)


class Entry(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, kw_only=True):
    """The base of all that a ledger holds. Each subclass sets a `tag`, which is stored and so must never change."""

    student: str = ""  # empty if it concerns the whole exam


E = TypeVar("E", bound=Entry, covariant=True)
T = TypeVar("T")


class Intake(NamedTuple):
    """One act, such as a command or a save. Its entries are stored together or not at all."""

    number: int
    channel: Channel
    source: str
    author: str
    time: str  # ISO 8601, in UTC


class Recorded(NamedTuple, Generic[E]):
    """An entry as the ledger holds it. Ids rise in the order of writing."""

    id: int
    entry: E
    intake: Intake
    withdrawn: bool = False


class Tally(NamedTuple):
    """How many entries of one kind an intake holds, and how many of those have been withdrawn."""

    intake: Intake
    tag: str
    entries: int
    withdrawn: int


class Undo(NamedTuple):
    """Withdraws an intake, or only one student's entries in it; or else puts that back."""

    target: int
    student: str
    withdraws: bool


@dataclass
class Batch:
    """The entries of an intake that is being written. It gets its `number` when it is stored."""

    source: str
    entries: list[Entry] = field(default_factory=list)
    undo: Undo | None = None
    number: int | None = None

    def add(self, *entries: Entry) -> None:
        self.entries += entries


class Ledger:
    """Any number of threads and processes may read and write at once.

    Without `durable`, a write survives the program being killed, but perhaps not a power cut. Each thread has a
    connection of its own, unless `one_connection` is set, when the caller must keep its threads apart.
    """

    def __init__(self, path: Path, *, durable: bool = True, one_connection: bool = False) -> None:
        self.path = path
        self.is_on_disk = True
        self._durable = durable
        self._local = SimpleNamespace() if one_connection else threading.local()

    def __enter__(self) -> "Ledger":
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        """This thread's connection. The last one to close leaves everything in the one file."""
        if connection := vars(self._local).pop("connection", None):
            connection.close()

    def scratch_copy(self) -> "Ledger":
        """A copy in memory, for this thread, on which to try a change."""
        copy = Ledger(self.path)
        copy.is_on_disk = False
        copy._local.connection = memory = sqlite3.connect(":memory:", isolation_level=None)
        with self._explaining_errors():
            if self.path.exists():
                self._connection.backup(memory)
            else:
                _lay_out(memory)
        return copy

    def read(
        self,
        *kinds: type[E],
        student: str | None = None,
        after: int = 0,
        withdrawn: bool = False,
        channels: Collection[Channel] = CHANNELS,
    ) -> list[Recorded[E]]:
        """Entries of those kinds, oldest first. With `withdrawn`, those that have been undone are included."""
        types = {tag_of(kind): kind for kind in kinds}
        query = f"""
            SELECT id, kind, body, {_WITHDRAWN}, intakes.* FROM entries JOIN intakes ON number = entries.intake
            WHERE kind IN ({_slots(types)}) AND id > ? AND channel IN ({_slots(channels)})
            {"" if student is None else "AND student = ?"} ORDER BY id"""
        values = [*types, after, *channels, *([] if student is None else [student])]
        with self._explaining_errors():
            return [
                Recorded(entry_id, codec.decode(body, types[kind]), Intake(*intake), bool(undone))
                for entry_id, kind, body, undone, *intake in self._connection.execute(query, values)
                if withdrawn or not undone
            ]

    def digests(self, *kinds: type[Entry]) -> dict[str, bytes]:
        """For each student, a digest of their entries of those kinds that are in force. It is quicker than reading."""
        query = f"""
            SELECT student, group_concat(id || ' ' || number || channel || time || body)
            FROM entries JOIN intakes ON number = entries.intake
            WHERE kind IN ({_slots(kinds)}) AND NOT {_WITHDRAWN} GROUP BY student"""
        with self._explaining_errors():
            rows = self._connection.execute(query, [*map(tag_of, kinds)])
            return {student: hashlib.sha256(text.encode()).digest() for student, text in rows}

    def holds(self, kind: type[Entry]) -> bool:
        """Whether an entry of that kind is in force."""
        return bool(self._rows(f"SELECT 1 FROM entries WHERE kind = ? AND NOT {_WITHDRAWN} LIMIT 1", tag_of(kind)))

    def last_id(self, kind: type[Entry]) -> int:
        """The id of the last entry of that kind, even if it has been undone. It is 0 if there has never been one."""
        return int(self._rows("SELECT coalesce(max(id), 0) FROM entries WHERE kind = ?", tag_of(kind))[0][0])

    def students(self, *kinds: type[Entry]) -> list[str]:
        """Everybody who has or once had an entry of those kinds, in order of their first."""
        query = f"SELECT student FROM entries WHERE kind IN ({_slots(kinds)}) GROUP BY student ORDER BY min(id)"
        return [student for (student,) in self._rows(query, *map(tag_of, kinds))]

    def latest(self) -> int:
        """The number of the last intake. Marks cannot have changed while this has not."""
        return int(self._rows("SELECT coalesce(max(number), 0) FROM intakes")[0][0])

    def next_id(self) -> int:
        """The id that the next entry will get. It means something only while `writing`."""
        return int(self._rows("SELECT coalesce(max(id), 0) + 1 FROM entries")[0][0])

    def changed_since(self, number: int) -> set[str]:
        """The students concerned by later intakes. "" is among them if one concerned the whole exam."""
        query = """
            SELECT student FROM entries WHERE intake > ?1
            UNION SELECT student FROM entries WHERE intake IN (SELECT target FROM undos WHERE intake > ?1)"""
        return {student for (student,) in self._rows(query, number)}

    def intakes(self, *channels: Channel) -> list[Intake]:
        query = f"SELECT * FROM intakes WHERE channel IN ({_slots(channels)}) ORDER BY number"
        return [Intake(*row) for row in self._rows(query, *channels)]

    def contents(self, *students: str, channels: Collection[Channel] = CHANNELS) -> list[Tally]:
        """What each intake holds for those students or, if none is named, for all."""
        query = f"""
            SELECT kind, count(*), sum({_WITHDRAWN}), intakes.* FROM entries JOIN intakes ON number = entries.intake
            WHERE channel IN ({_slots(channels)}) {f"AND student IN ({_slots(students)})" if students else ""}
            GROUP BY number, kind ORDER BY number, min(id)"""
        rows = self._rows(query, *channels, *students)
        return [Tally(Intake(*intake), tag, entries, withdrawn) for tag, entries, withdrawn, *intake in rows]

    def undos(self) -> dict[int, Undo]:
        """By the number of the intake that did it."""
        rows = self._rows("SELECT * FROM undos ORDER BY intake")
        return {number: Undo(target, student, bool(withdraws)) for number, target, student, withdraws in rows}

    def append(self, channel: Channel, source: str, entries: Iterable[Entry], author: str = "") -> int | None:
        """Store one intake and return its number, or None if there was nothing to store."""
        with self.writing(channel, source, author) as batch:
            batch.add(*entries)
        return batch.number

    @contextmanager
    def writing(self, channel: Channel, source: str, author: str = "") -> Iterator[Batch]:
        """For an intake that depends on what the ledger holds. Other writers wait, so never mark inside it."""
        batch = Batch(source)
        with self._transaction("BEGIN IMMEDIATE") as connection:
            yield batch
            if batch.entries or batch.undo:
                about = channel, storable(batch.source), storable(author or current_user()), now()
                number = connection.execute("INSERT INTO intakes VALUES (NULL, ?, ?, ?, ?)", about).lastrowid
                rows = (
                    (number, tag_of(type(each)), each.student, codec.encode(each).decode()) for each in batch.entries
                )
                connection.executemany("INSERT INTO entries VALUES (NULL, ?, ?, ?, ?)", rows)
                if batch.undo:
                    connection.execute("INSERT INTO undos VALUES (?, ?, ?, ?)", (number, *batch.undo))
                batch.number = number

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Reads within it see the ledger as it was at one moment. Writers do not wait."""
        with self._transaction("BEGIN"):
            yield

    def add_listings(self, listings: Iterable[tuple[str, object]]) -> None:
        """Remember what the rows of a form stand for, so that any copy of it can be read later."""
        with self._transaction("BEGIN IMMEDIATE") as connection:
            rows = ((name, codec.encode(value).decode()) for name, value in listings)
            connection.executemany("INSERT OR IGNORE INTO listings VALUES (?, ?)", rows)

    def listing(self, name: str, kind: type[T]) -> T | None:
        rows = self._rows("SELECT body FROM listings WHERE name = ?", name)
        return codec.decode(rows[0][0], kind) if rows else None

    def _rows(self, query: str, *values: object) -> list[sqlite3.Row]:
        with self._explaining_errors():
            return self._connection.execute(query, values).fetchall()

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[sqlite3.Connection]:
        with self._explaining_errors():
            connection = self._connection
            if connection.in_transaction:
                yield connection
                return
            connection.execute(begin)
            with connection:
                yield connection

    @contextmanager
    def _explaining_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.OperationalError as error:
            raise RegquizError(
                f"Cannot use {self.path}: {error}. Check that its disk has room, that you may write there, and that it"
                " is not a network drive. Nothing that was stored is lost."
            ) from error
        except (sqlite3.DatabaseError, msgspec.DecodeError) as error:
            raise RegquizError(f"{self.path} is damaged: {error}. Restore it from a backup.") from error

    @property
    def _connection(self) -> sqlite3.Connection:
        if not hasattr(self._local, "connection"):
            self._local.connection = self._connect()
        connection: sqlite3.Connection = self._local.connection
        return connection

    def _connect(self) -> sqlite3.Connection:
        if not self.path.exists():
            _create(self.path)
        # Reading in WAL mode makes a file beside the ledger, which an archive's read-only folder would refuse.
        is_archive = not os.access(self.path.parent, os.W_OK) and not Path(f"{self.path}-wal").exists()
        address = f"{self.path.resolve().as_uri()}?{'immutable=1' if is_archive else 'mode=rw'}"
        connection = sqlite3.connect(
            address, timeout=_PATIENCE, isolation_level=None, check_same_thread=False, uri=True
        )
        application, version = connection.execute("SELECT * FROM pragma_application_id, pragma_user_version").fetchone()
        if (application, version) != (_APPLICATION, VERSION):
            connection.close()
            if application != _APPLICATION:
                raise sqlite3.DatabaseError("it is not a ledger")
            raise RegquizError(
                f"{self.path} was written by a newer regquiz (format version {version}; this one reads {VERSION})."
                " Upgrade regquiz."
            )
        connection.execute(f"PRAGMA synchronous = {'FULL' if self._durable else 'NORMAL'}")
        return connection


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def _create(path: Path) -> None:
    """It appears whole or not at all, so that an empty file can only mean damage."""
    from filelock import FileLock

    draft = path.with_name(".ledger.new")
    with explaining_write_errors(path), FileLock(path.with_name(".ledger.lock")):
        if not path.exists():
            draft.unlink(missing_ok=True)
            with closing(sqlite3.connect(draft, isolation_level=None)) as connection:
                _lay_out(connection)
                connection.execute("PRAGMA journal_mode = WAL")
            draft.replace(path)


def _lay_out(connection: sqlite3.Connection) -> None:
    statements = [f"PRAGMA application_id = {_APPLICATION}", f"PRAGMA user_version = {VERSION}"]
    for table, columns in _TABLES.items():
        statements.append(f"CREATE TABLE {table} ({columns})")
        statements += [
            f"CREATE TRIGGER {table}_{change} BEFORE {change} ON {table} BEGIN SELECT raise(ABORT, 'append only'); END"
            for change in ("update", "delete")
        ]
    statements += [f"CREATE INDEX index_{number} ON {columns}" for number, columns in enumerate(_INDEXES)]
    connection.executescript(";\n".join(["BEGIN", *statements, "COMMIT"]))


def _slots(values: Sized) -> str:
    return ",".join("?" * len(values))


def tag_of(kind: type[Entry]) -> str:
    tag = kind.__struct_config__.tag
    assert isinstance(tag, str), f"{kind.__name__} needs a tag"
    return tag


def storable(text: str) -> str:
    """A file's name need not be valid Unicode."""
    return text.encode(errors="replace").decode()


@cache
def current_user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return ""
