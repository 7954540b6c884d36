"""A built exam together with its ledger: who sat which paper, and each student's script."""

import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Self

from regquiz.collect.matching import ClassList
from regquiz.collect.records import Remarks
from regquiz.errors import RegquizError
from regquiz.grading.amendments import Amendment, Withdrawal
from regquiz.grading.answers import StudentFile, unretracted
from regquiz.grading.deadlines import DEADLINE_KINDS
from regquiz.grading.script import Script, mark_script
from regquiz.grading.version_1 import migrate
from regquiz.model.exam import Copy, Seat, Student
from regquiz.store.entries import Assignment, Decision, PartMarks, Pick, Response, Retraction, Trial
from regquiz.store.folder import ExamFolder
from regquiz.store.ledger import Entry, Ledger, Recorded

_KINDS = (Response, Trial, Retraction, Pick, Decision, PartMarks, Amendment, Withdrawal, *DEADLINE_KINDS)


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
        """Everybody who has a paper, then the spares: those that are still free, or else all."""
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
        return self.has_real_answers(or_had_after=0) or self.ledger.holds(Trial, after=0) or self.ledger.holds(Remarks)

    def has_real_answers(self, or_had_after: int | None = None) -> bool:
        """A trial ends for good with the first that come in after it."""
        return any(self.ledger.holds(kind, after=or_had_after) for kind in (Response, PartMarks))

    def paper_seat(self, paper: str) -> Seat:
        """A seat, as built, that has this paper."""
        return self._by_paper[paper]

    def copy(self, seat: Seat) -> Copy:
        return self.folder.read_copy(self.exam, seat)

    def file(self, student: str | Seat) -> StudentFile:
        seat = self.find(student) if isinstance(student, str) else student
        with self.ledger.snapshot():
            return self._file(seat, lambda name: self.ledger.read(*_KINDS, student=name))

    def files(self) -> list[StudentFile]:
        """Every seat's, from one reading of the ledger."""
        filed: dict[str, list[Recorded[Entry]]] = defaultdict(list)
        with self.ledger.snapshot():
            for each in self.ledger.read(*_KINDS):
                filed[each.entry.student].append(each)
            return [self._file(seat, filed.__getitem__) for seat in self.seats()]

    def _file(self, seat: Seat, filed_under: Callable[[str], Sequence[Recorded[Entry]]]) -> StudentFile:
        # What was filed under a spare's own name belongs to whoever sat it.
        names = {"", seat.student.id, *([seat.paper] if self._by_paper[seat.paper].is_spare else [])}
        entries = sorted(each for name in names for each in filed_under(name))
        trials = [each.id for each in entries if isinstance(each.entry, Trial)]
        if trials and self.has_real_answers(or_had_after=trials[-1]):
            entries = [each for each in entries if not isinstance(each.entry, Trial)]
        codes = {each.entry.code for each in entries if isinstance(each.entry, Response)} - {"", seat.code}
        return StudentFile(seat, entries, {code: self._by_code[code] for code in codes if code in self._by_code})

    def script(self, student: str | Seat) -> Script:
        file = self.file(student)
        return mark_script(self.copy(file.seat), file, time.time())
