"""Following an exam's ledger, so that a request reads only the entries that are new."""

from collections import Counter
from dataclasses import replace

from regquiz.collect.identity import fold
from regquiz.course.entries import Release
from regquiz.course.work import WORK_KINDS, Work
from regquiz.grading.deadlines import Schedule
from regquiz.grading.sitting import MARKING_KINDS, Sitting
from regquiz.model.exam import Seat, Student
from regquiz.store.entries import Assignment
from regquiz.store.ledger import Ledger

WHOLE_EXAM = ""  # what an entry that concerns everybody has in place of a student's id


class Follower:
    """What the ledger held at the last `catch_up`. Only one thread may use it at a time."""

    def __init__(self, sitting: Sitting, ledger: Ledger) -> None:
        self._sitting, self._ledger = sitting, ledger
        self.intake: int | None = None  # the last one taken in
        self.schedule, self.release = Schedule(), Release()
        self.seats: dict[str, Seat] = {}  # by the student's folded id
        self.students: dict[str, Student] = {}  # likewise
        self._undo_count = 0
        self._last_assignment = 0  # its entry's id
        self._rules: list[int] = []  # the ids of the whole exam's entries that bear on marks
        self._has_real_answers = False
        self._changes: Counter[str] = Counter()  # by the name that entries are filed under
        self._work: dict[str, tuple[int, Work]] = {}  # by that name too, with the id of the last entry taken in
        self._behind: set[str] = set()  # the names whose work lacks some entries

    def catch_up(self) -> None:
        latest = self._ledger.latest()
        if latest == self.intake:
            return
        undo_count = len(self._ledger.undos())
        if self.intake is None or undo_count != self._undo_count:
            self._start_afresh()
        else:
            self._take_in(self._ledger.changed_since(self.intake))
        self.intake, self._undo_count = latest, undo_count

    def work(self, seat: Seat) -> Work:
        work = self._work_filed_under(seat.student.id).on(seat)
        if self._sitting.paper_seat(seat.paper).is_spare:  # its pages may have been scanned before it was assigned
            work = replace(work, elsewhere=work.elsewhere | self._work_filed_under(seat.paper).elsewhere)
        return work

    def version(self, seat: Seat) -> object:
        """A value that changes whenever the ledger may give this student other marks."""
        return self._changes[WHOLE_EXAM], self._changes[seat.student.id], seat.paper, self._changes[seat.paper]

    def _start_afresh(self) -> None:
        """An undo can withdraw any earlier entry, so nothing that was read before it can be trusted."""
        self._work.clear()
        self._changes[WHOLE_EXAM] += 1
        self._has_real_answers = self._sitting.has_real_answers()
        self._read_settings()
        self._read_seats()

    def _take_in(self, changed: set[str]) -> None:
        names = changed - {WHOLE_EXAM}
        if WHOLE_EXAM in changed:
            self._read_settings()
        # In an exam with no roster, a student gets a seat by handing in answers.
        has_newcomers = any(fold(name) not in self.seats for name in names)
        if has_newcomers or self._ledger.read(Assignment, after=self._last_assignment):
            self._read_seats()
        if not self._has_real_answers and self._sitting.has_real_answers():
            self._has_real_answers = True
            self._changes[WHOLE_EXAM] += 1  # the first real answers end everybody's trial
        self._changes.update(names)
        self._behind |= names

    def _read_settings(self) -> None:
        schedules, releases = self._ledger.read(Schedule), self._ledger.read(Release)
        self.schedule = schedules[-1].entry if schedules else Schedule()
        self.release = releases[-1].entry if releases else Release()
        rules = [each.id for each in self._ledger.read(*MARKING_KINDS, student=WHOLE_EXAM)]
        if rules != self._rules:
            self._rules = rules
            self._changes[WHOLE_EXAM] += 1

    def _read_seats(self) -> None:
        if assigned := self._ledger.read(Assignment, after=self._last_assignment):
            self._last_assignment = assigned[-1].id
        self.seats = {fold(seat.student.id): seat for seat in self._sitting.seats() if not seat.unnamed}
        self.students = {key: seat.student for key, seat in self.seats.items()}

    def _work_filed_under(self, name: str) -> Work:
        if name in self._behind or name not in self._work:
            read_to, work = self._work.get(name, (0, Work()))
            for record in self._ledger.read(*WORK_KINDS, student=name, after=read_to):
                read_to, work = record.id, work.after(record)
            self._work[name] = read_to, work
            self._behind.discard(name)
        return self._work[name][1]
