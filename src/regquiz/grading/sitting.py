"""A built exam together with its ledger: who sat which paper, and each student's script."""

import hashlib
import math
import time
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Self

from msgspec.structs import replace

from regquiz.collect.matching import ClassList
from regquiz.collect.records import Remarks
from regquiz.errors import RegquizError
from regquiz.grading.amendments import Amendment, Withdrawal
from regquiz.grading.answers import StudentFile, unretracted
from regquiz.grading.deadlines import DEADLINE_KINDS
from regquiz.grading.script import Script, mark_script
from regquiz.grading.version_1 import migrate
from regquiz.model import codec
from regquiz.model.exam import Copy, Seat, Student
from regquiz.store.entries import Assignment, Decision, PartMarks, Pick, Response, Retraction, Trial
from regquiz.store.folder import ExamFolder
from regquiz.store.ledger import Entry, Ledger, Recorded

# What a student's marks depend on.
MARKING_KINDS = (Response, Trial, Retraction, Pick, Decision, PartMarks, Amendment, Withdrawal, *DEADLINE_KINDS)
_REAL_ANSWERS = (Response, PartMarks)


class Sitting:
    """It keeps nothing from the ledger in memory, so it is always current. Open it again after a later build."""

    def __init__(self, folder: ExamFolder, ledger: Ledger | None = None) -> None:
        self.folder, self.exam = folder, folder.read_exam()
        self.ledger = ledger or Ledger(folder.ledger_file)
        self._built = {seat.student.id: seat for seat in self.exam.seats}
        # A paper is known by the seat that it was drawn for, which comes before any that share it.
        self._by_code = {seat.code: seat for seat in reversed(self.exam.seats)}
        self._by_paper = {seat.paper: seat for seat in reversed(self.exam.seats)}
        migrate(folder, self.exam, self.ledger)

    @classmethod
    def open(cls, folder: ExamFolder, *, dry_run: bool = False) -> Self:
        """In a dry run, whatever is written goes to a copy of the ledger in memory."""
        folder.require_built()
        if not dry_run:
            return cls(folder)
        with Ledger(folder.ledger_file) as ledger:
            return cls(folder, ledger.scratch_copy())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.ledger.close()

    def seat(self, student_id: str) -> Seat | None:
        return self._seat(student_id, self.ledger.read(Assignment, student=student_id))

    def find(self, claimed_id: str) -> Seat:
        """The seat of the student whom a person means, who may have typed the id in another case or without zeros."""
        seat = self.seat(claimed_id)
        if not seat and (found := ClassList(self.seats()).identify({"student_id": claimed_id}, "", [])):
            seat = self.seat(found)
        if not seat:
            raise RegquizError(f"nobody with the id {claimed_id!r} has a paper in {self.folder.root}. Check it.")
        return seat

    def seats(self, *, with_spares: bool = False) -> list[Seat]:
        """Everybody who has a paper, then the spares that are still free. `with_spares` adds those that are taken."""
        assignments = self.ledger.read(Assignment)
        latest = {each.entry.student: each for each in assignments}
        ids = dict.fromkeys([*self._built, *latest, *self.ledger.students(Response)])
        seats = [self._seat(each, [latest[each]] if each in latest else []) for each in ids]
        taken = () if with_spares else {each.paper for each in seats if each and not each.unnamed}
        return sorted(
            (seat for seat in seats if seat and not (seat.is_spare and seat.paper in taken)),
            key=lambda seat: seat.is_spare,
        )

    def _seat(self, student_id: str, assignments: Sequence[Recorded[Assignment]]) -> Seat | None:
        built = self._built.get(student_id)
        if assignments:
            assigned = assignments[-1].entry
            paper = self._by_paper[assigned.paper]
            student = built.student if built else assigned.details or Student(student_id)
            return Seat(student, paper.paper, paper.code, paper.version)
        if built:
            return built
        # With no roster, a student has the version that their answers name.
        for response in unretracted(self.ledger.read(Response, Retraction, student=student_id)):
            if (paper_named := self._by_code.get(response.entry.code)) and paper_named.unnamed:
                return Seat(Student(student_id), paper_named.paper, paper_named.code, paper_named.version)
        return None

    def has_begun(self) -> bool:
        """Whether anything has ever been graded, even if it has since been undone."""
        return any(self.ledger.last_id(kind) for kind in (*_REAL_ANSWERS, Trial)) or self.ledger.holds(Remarks)

    def has_real_answers(self) -> bool:
        return any(self.ledger.holds(kind) for kind in _REAL_ANSWERS)

    def trials_over_before(self) -> float:
        """The entry id below which a trial no longer counts.

        No trial counts beside real answers, and undoing real answers does not bring back a trial that they ended.
        """
        return math.inf if self.has_real_answers() else max(self.ledger.last_id(kind) for kind in _REAL_ANSWERS)

    def paper_seat(self, paper: str) -> Seat:
        """A seat, as built, that has this paper."""
        return self._by_paper[paper]

    def copy(self, seat: Seat) -> Copy:
        return self.folder.read_copy(self.exam, seat)

    def filing_names(self, seat: Seat) -> list[str]:
        """Under which a student's own entries are filed. What came in under a spare's name is for whoever sat it."""
        sat_a_spare = self._by_paper[seat.paper].is_spare and seat.paper != seat.student.id
        return [seat.student.id, seat.paper] if sat_a_spare else [seat.student.id]

    def file(self, student: str | Seat) -> StudentFile:
        return self.files([self.find(student) if isinstance(student, str) else student])[0]

    def files(self, seats: Iterable[Seat]) -> list[StudentFile]:
        """As the ledger is at one moment."""
        with self.ledger.snapshot():
            for_all, trials_over_before = self.ledger.read(*MARKING_KINDS, student=""), cache(self.trials_over_before)
            return [self._file(seat, for_all, trials_over_before) for seat in seats]

    def _file(
        self, seat: Seat, for_all: Sequence[Recorded[Entry]], trials_over_before: Callable[[], float]
    ) -> StudentFile:
        own = [
            _addressed_to(seat, each)
            for name in self.filing_names(seat)
            for each in self.ledger.read(*MARKING_KINDS, student=name)
            if not (isinstance(each.entry, Trial) and each.id < trials_over_before())
        ]
        codes = {each.entry.code for each in own if isinstance(each.entry, Response)} - {"", seat.code}
        other_papers = {code: self._by_code[code] for code in codes if code in self._by_code}
        return StudentFile(seat, sorted([*for_all, *own]), other_papers)

    def file_digests(self, seats: Iterable[Seat]) -> dict[str, bytes]:
        """By student id, a digest that changes whenever their file does. No entry is decoded for it."""
        with self.ledger.snapshot():
            filed = self.ledger.digests(*MARKING_KINDS)
            for_all = filed.get(""), self.trials_over_before()
        return {
            seat.student.id: hashlib.sha256(
                codec.pack([seat, for_all, [filed.get(name) for name in self.filing_names(seat)]])
            ).digest()
            for seat in seats
        }

    def script(self, student: str | Seat) -> Script:
        file = self.file(student)
        return mark_script(self.copy(file.seat), file, time.time())


def _addressed_to(seat: Seat, record: Recorded[Entry]) -> Recorded[Entry]:
    """An amendment that was made for a spare, before anyone knew who had sat it, must cover that student."""
    if isinstance(record.entry, Amendment):
        return record._replace(entry=replace(record.entry, student=seat.student.id))
    return record
