"""One built exam as the class site sees it: its schedule, and where each student stands."""

import threading
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from typing import Any, Literal, NamedTuple, TypeVar

from regquiz.collect.identity import fold
from regquiz.course.entries import Release
from regquiz.course.flushing import Flusher
from regquiz.course.work import WORK_KINDS, Work
from regquiz.grading.deadlines import Schedule, Stage, Timing
from regquiz.grading.script import Script
from regquiz.grading.sitting import Sitting
from regquiz.model.exam import Copy, Seat, Student
from regquiz.model.paper import Paper
from regquiz.store.entries import Assignment
from regquiz.store.folder import ExamFolder
from regquiz.store.ledger import Batch, Channel, Ledger
from regquiz.store.totals import Total

T = TypeVar("T")
_KEPT = 2500  # papers, and marked scripts, across all exams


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
        self._lock, self._flusher = threading.RLock(), Flusher(folder.ledger_file)
        self._ledger = Ledger(folder.ledger_file, durable=False, one_connection=True)
        self._intake, self._undos = 0, -1
        self._schedule, self._release = Schedule(), Release()
        self._seats: dict[str, Seat] = {}
        self._seated_to = 0
        self._work: dict[str, tuple[int, Work]] = {}  # with the id of the last entry taken in
        self._behind: set[str] = set()
        self._students: dict[str, Student] = {}
        self._changes: Counter[str] = Counter()  # how often each student's marks may have, with "" for everyone's
        self._summaries: dict[tuple[object, str], tuple[Hashable, Any]] = {}  # by summariser and student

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
        with self._current():
            return self._schedule

    @property
    def release(self) -> Release:
        with self._current():
            return self._release

    @property
    def revision(self) -> int:
        """Rises whenever the ledger changes."""
        with self._current():
            return self._intake

    def seats(self) -> list[Seat]:
        with self._current():
            return list(self._seats.values())

    def students(self) -> Mapping[str, Student]:
        """Those who have a paper, by their folded id."""
        with self._current():
            return self._students

    def is_copy_of(self, other: "Assessment") -> bool:
        """Whether this folder was copied from that one after it was scheduled."""
        own, others = self.sitting.exam.checksums, other.sitting.exam.checksums
        return self.schedule.folder == other.name != self.name and not own.items().isdisjoint(others.items())

    def standing(self, student_id: str, now: float) -> Standing | None:
        """None for a student who has no paper."""
        with self._current():
            seat = self._seats.get(fold(student_id))
            return self._standing(seat, now) if seat else None

    def standings(self, now: float) -> Iterator[Standing]:
        for seat in self.seats():
            with self._lock:
                standing = self._standing(seat, now)
            yield standing

    def copy(self, seat: Seat) -> Copy:
        return Copy(self.sitting.exam.settings, seat, _paper(self.sitting, seat.paper))

    def script(self, standing: Standing) -> Script:
        """The student's marks, which are worked out again only when they may have changed."""
        return _script(self.sitting, standing.student, self._version(standing))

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
        """The batch is on the disk when the block ends. What is read within it stays true, so never mark there."""
        with self._lock, self._ledger.writing(channel, source, author) as batch:
            yield batch
        self._flusher.flush(batch.number or 0)

    def _version(self, standing: Standing) -> Hashable:
        with self._current():
            return self._changes[""], self._changes[standing.student], standing.stage == "sitting"

    def _standing(self, seat: Seat, now: float) -> Standing:
        work = self._work_of(seat.student.id).on(seat)
        if self.sitting.paper_seat(seat.paper).is_spare:  # its pages may have been scanned before it was assigned
            work = replace(work, elsewhere=work.elsewhere | self._work_of(seat.paper).elsewhere)
        return Standing(seat, work, Timing(self._schedule, work.progress, seat.student.extra_time), now)

    def _work_of(self, student: str) -> Work:
        if student in self._behind or student not in self._work:
            read_to, work = self._work.get(student, (0, Work()))
            for record in self._ledger.read(*WORK_KINDS, student=student, after=read_to):
                read_to, work = record.id, work.after(record)
            self._work[student] = read_to, work
            self._behind.discard(student)
        return self._work[student][1]

    @contextmanager
    def _current(self) -> Iterator[None]:
        with self._lock:
            latest = self._ledger.latest()
            if latest != self._intake or self._undos < 0:
                self._catch_up()
                self._intake = latest
            yield

    def _catch_up(self) -> None:
        undos = len(self._ledger.undos())
        afresh = undos != self._undos
        changed = {""} if afresh else self._ledger.changed_since(self._intake)
        if afresh:
            self._work.clear()
        if "" in changed:
            self._schedule = next((each.entry for each in self._ledger.read(Schedule)[-1:]), Schedule())
            self._release = next((each.entry for each in self._ledger.read(Release)[-1:]), Release())
        assigned = self._ledger.read(Assignment, after=self._seated_to)
        # The whole exam, and a spare paper, are among the names that have no seat.
        if assigned or any(fold(student) not in self._seats for student in changed):
            self._seats = {fold(seat.student.id): seat for seat in self.sitting.seats() if not seat.unnamed}
            self._seated_to = assigned[-1].id if assigned else self._seated_to
            self._students = {key: seat.student for key, seat in self._seats.items()}
            self._changes[""] += 1
        self._changes.update(changed)
        self._behind |= changed
        self._undos = undos


def _total(exam: Assessment, standing: Standing) -> Total:
    return exam.script(standing).total


@lru_cache(_KEPT)
def _paper(sitting: Sitting, name: str) -> Paper:
    return sitting.folder.read_paper(sitting.exam, name)


@lru_cache(_KEPT)
def _script(sitting: Sitting, student: str, version: Hashable) -> Script:
    """`version` differs whenever the marks may."""
    return sitting.script(sitting.find(student))
