"""One built exam as the class site sees it: its schedule, where each student stands, and their marks."""

import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal, NamedTuple, TypeVar

from regquiz.collect.identity import fold
from regquiz.course.entries import Release
from regquiz.course.flushing import Flusher
from regquiz.course.following import Follower
from regquiz.course.work import Work
from regquiz.grading.deadlines import Schedule, Stage, Timing
from regquiz.grading.script import Script, mark_script
from regquiz.grading.sitting import Sitting
from regquiz.model.exam import Copy, Seat, Student
from regquiz.model.paper import Paper
from regquiz.store.folder import ExamFolder
from regquiz.store.ledger import Batch, Channel, Ledger
from regquiz.store.totals import Total

T = TypeVar("T")
_MOST_KEPT = 2500  # papers in memory, and as many marked scripts, across all exams


class Standing(NamedTuple):
    """Where one student stands at the time `now`."""

    seat: Seat
    work: Work
    timing: Timing
    now: float

    @property
    def student(self) -> str:
        return self.seat.student.id

    @property
    def stage(self) -> Stage | Literal["received"]:
        """Work that was "received" came in on paper or in a file."""
        if self.work.elsewhere and not self.work.progress.started:
            return "received"
        return self.timing.stage(self.now)

    @property
    def has_finished(self) -> bool:
        return self.stage in ("handed in", "timed out", "received")

    @property
    def may_start(self) -> bool:
        return self.stage == "open" or self.timing.may_retry(self.now)

    @property
    def may_yet_work(self) -> bool:
        return self.stage in ("on paper", "not open", "sitting") or self.may_start


class Assessment:
    """Any thread may use it, and it sees what other processes have written.

    `name` is the exam's folder within the course. `sitting` reads and marks through a connection for each thread.
    """

    def __init__(self, name: str, folder: ExamFolder) -> None:
        self.name, self.folder, self.sitting = name, folder, Sitting(folder)
        self.slug = self.slug_of(name)
        self.title = self.sitting.exam.settings.title
        # Students' saves queue on this lock. SQLite would make them sleep and try again, which is far slower.
        self._lock = threading.RLock()
        self._ledger = Ledger(folder.ledger_file, durable=False, one_connection=True)
        self._flusher = Flusher(folder.ledger_file)
        self._follower = Follower(self.sitting, self._ledger)
        self._summaries: dict[tuple[object, str], tuple[object, Any]] = {}  # by function and student, with a version

    @staticmethod
    def slug_of(name: str) -> str:
        """How the exam is named in an address."""
        return name.replace("/", "~")

    def close(self) -> None:
        with self._lock:
            self._ledger.close()
        self.sitting.ledger.close()

    @property
    def schedule(self) -> Schedule:
        with self._current() as current:
            return current.schedule

    @property
    def release(self) -> Release:
        with self._current() as current:
            return current.release

    @property
    def revision(self) -> int:
        """Rises whenever the ledger changes."""
        with self._current() as current:
            return current.intake or 0

    def seats(self) -> list[Seat]:
        with self._current() as current:
            return list(current.seats.values())

    def students(self) -> Mapping[str, Student]:
        """Those who have a paper, by their folded id."""
        with self._current() as current:
            return current.students

    def is_copy_of(self, other: "Assessment") -> bool:
        """Whether this folder was copied from that one after it was scheduled."""
        own, others = self.sitting.exam.checksums, other.sitting.exam.checksums
        return self.schedule.folder == other.name != self.name and not own.items().isdisjoint(others.items())

    def standing(self, student_id: str, now: float) -> Standing | None:
        """None for a student who has no paper."""
        with self._current() as current:
            seat = current.seats.get(fold(student_id))
            return self._standing(seat, now) if seat else None

    def standings(self, now: float) -> Iterator[Standing]:
        for seat in self.seats():
            with self._lock:  # taken for one student at a time, so that saves need not wait for the whole class
                standing = self._standing(seat, now)
            yield standing

    def copy(self, seat: Seat) -> Copy:
        return Copy(self.sitting.exam.settings, seat, _paper(self.sitting, seat.paper))

    def script(self, standing: Standing) -> Script:
        """The student's marks, which are worked out again only when they may have changed."""
        version, shelf = self._version(standing), _shelf(self.sitting, standing.student)
        kept_version, script = shelf.kept
        if script is None or kept_version != version:
            file = self.sitting.file(standing.seat)
            script = mark_script(self.copy(standing.seat), file, standing.now, earlier=script)
            shelf.kept = version, script
        return script

    def summary(self, summarise: Callable[["Assessment", Standing], T], standing: Standing) -> T:
        """What `summarise` gives for one student, which is kept until that student's marks may have changed.

        There is room for only some scripts, so a page about the whole class works from a small summary of each.
        """
        version, place = self._version(standing), (summarise, standing.student)
        kept = self._summaries.get(place)
        if not kept or kept[0] != version:
            kept = self._summaries[place] = version, summarise(self, standing)
        found: T = kept[1]
        return found

    def total(self, standing: Standing) -> Total:
        return self.summary(_total, standing)

    @contextmanager
    def writing(self, channel: Channel, source: str, author: str) -> Iterator[Batch]:
        """The batch is on the disk when the block ends.

        Nobody else can write meanwhile, so what is read in the block stays true. They wait, so never mark in it.
        """
        with self._lock, self._ledger.writing(channel, source, author) as batch:
            yield batch
        self._flusher.flush(batch.number or 0)

    def _version(self, standing: Standing) -> object:
        """A total is provisional while its student is sitting, and an attempt can end by the clock alone."""
        with self._current() as current:
            return current.version(standing.seat), standing.stage == "sitting"

    def _standing(self, seat: Seat, now: float) -> Standing:
        work = self._follower.work(seat)
        return Standing(seat, work, Timing(self._follower.schedule, work.progress, seat.student.extra_time), now)

    @contextmanager
    def _current(self) -> Iterator[Follower]:
        with self._lock:
            self._follower.catch_up()
            yield self._follower


def _total(exam: Assessment, standing: Standing) -> Total:
    return exam.script(standing).total


@lru_cache(_MOST_KEPT)
def _paper(sitting: Sitting, name: str) -> Paper:
    return sitting.folder.read_paper(sitting.exam, name)


@dataclass
class _Shelf:
    """Holds one student's last script. Its version is stored with it in one step, since threads share the shelf."""

    kept: tuple[object, Script | None] = (None, None)


@lru_cache(_MOST_KEPT)
def _shelf(sitting: Sitting, student: str) -> _Shelf:
    """The cache gives the same shelf again, and throws away those that have gone unused for longest."""
    return _Shelf()
