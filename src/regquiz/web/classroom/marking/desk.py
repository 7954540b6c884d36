"""What waits for a marker in one exam. Only the scripts that have changed are looked at again."""

import threading
import time
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from flask import current_app

from regquiz.course.assessment import Assessment
from regquiz.grading.amendments import Amendment, Withdrawal
from regquiz.grading.deadlines import Schedule
from regquiz.grading.decisions import Decisions
from regquiz.model.exam import Seat
from regquiz.store.entries import Decision
from regquiz.store.ledger import Entry
from regquiz.web.classroom.marking.answers import Answer, answers_in, is_for_scanning
from regquiz.web.classroom.marking.piles import Heading, Pile

HOLD_SECONDS = 600


class Sharing(Entry, frozen=True, tag="sharing"):
    """Who is to mark each part, by its id. The latest one stands."""

    markers: dict[str, tuple[str, ...]]


@dataclass(frozen=True)
class _Folder:
    """What one student's script leaves for people to do."""

    answers: list[Answer] = field(default_factory=list)
    headings: dict[str, Heading] = field(default_factory=dict)
    to_confirm: int = 0
    is_in_doubt: bool = False
    is_sitting: bool = False


class Desk:
    """Any thread may use it. It shows the ledger as it was at the last `catch_up`."""

    def __init__(self, exam: Assessment) -> None:
        self.exam, self._lock = exam, threading.RLock()
        self._intake, self._rules = 0, [0]
        self._folders: dict[str, _Folder] = {}
        self._answers: dict[str, Answer] = {}
        self._piles: dict[str, Pile] = {}
        self._holds: dict[str, tuple[str, float]] = {}  # by marker: the meaning that they have open, and until when

    def catch_up(self) -> None:
        with self._lock:
            ledger = self.exam.sitting.ledger
            with ledger.snapshot():
                latest, changed = ledger.latest(), ledger.changed_since(self._intake)
                rules = self._rules_in_force() if "" in changed else self._rules
            kept, now = self._folders if rules == self._rules else {}, time.time()
            folders = {}
            for seat in self.exam.seats():
                folder = kept.get(seat.student.id)
                if not folder or folder.is_sitting or seat.student.id in changed or seat.paper in changed:
                    folder = self._look_at(seat, now)
                folders[seat.student.id] = folder
            self._sort(folders)
            self._intake, self._rules = latest, rules

    def piles(self) -> list[Pile]:
        """Written answers first."""
        order = self.exam.sitting.exam.part_ids
        with self._lock:
            return sorted(self._piles.values(), key=lambda pile: (not pile.heading.is_written, order.index(pile.part)))

    def pile(self, part: str) -> Pile | None:
        return self._piles.get(part)

    def find(self, token: str) -> tuple[Answer, Pile] | None:
        with self._lock:
            answer = self._answers.get(token)
            return (answer, self._piles[answer.part]) if answer else None

    @property
    def in_doubt(self) -> list[str]:
        """The students about whose submissions a person must decide."""
        return [student for student, folder in self._folders.items() if folder.is_in_doubt]

    def unclaimed(self) -> list[Seat]:
        """The spare papers that have answers but no student."""
        sitting = self.exam.sitting
        return [seat for seat in sitting.seats() if seat.is_spare and sitting.file(seat).has_answers]

    @property
    def sitting(self) -> int:
        return sum(folder.is_sitting for folder in self._folders.values())

    @property
    def to_confirm(self) -> int:
        return sum(folder.to_confirm for folder in self._folders.values())

    def sharing(self) -> dict[str, tuple[str, ...]]:
        return next((each.entry.markers for each in self.exam.sitting.ledger.read(Sharing)[-1:]), {})

    def held_by_others(self, marker: str) -> dict[str, str]:
        """Who has each meaning open. Holds only save effort: the ledger is what keeps decisions apart."""
        now = time.time()
        with self._lock:
            return {meaning: name for name, (meaning, until) in self._holds.items() if name != marker and now < until}

    def hold(self, marker: str, answer: Answer | None) -> None:
        with self._lock:
            self._holds.pop(marker, None)
            if answer and answer.state != "marked":
                self._holds[marker] = answer.meaning, time.time() + HOLD_SECONDS

    def deal(self, pile: Pile, marker: str, after: Answer | None) -> Answer | None:
        """The next answer for this marker, which no other will be dealt."""
        with self._lock:
            answer = pile.next_waiting(after, self.held_by_others(marker))
            self.hold(marker, answer)
            return answer

    def _rules_in_force(self) -> list[int]:
        """The entries for the whole exam that can change which answers wait. A point's value cannot."""
        records = self.exam.sitting.ledger.read(Amendment, Withdrawal, Schedule, student="")
        return [
            each.id for each in records if not (isinstance(each.entry, Amendment) and each.entry.action == "rubric")
        ]

    def _look_at(self, seat: Seat, now: float) -> _Folder:
        standing = self.exam.standing(seat.student.id, now)
        if not standing or standing.stage == "sitting":
            return _Folder(is_sitting=bool(standing))
        script, sitting = self.exam.script(standing), self.exam.sitting
        if script.total.status == "trial":
            return _Folder()
        is_decided = any(query.seen for query in (*script.queries, *script.settled))
        decided = sitting.ledger.read(Decision, student=seat.student.id) if is_decided else []
        answers = list(answers_in(script, standing.seat, Decisions(decided, seat.paper), sitting.exam.settings.decimal))
        parts = (script.parts[each.part] for each in answers)
        return _Folder(
            answers,
            {
                each.id: Heading(script.numbers[each.id], each.question.title, each.part.key.needs_marker)
                for each in parts
            },
            to_confirm=sum(is_for_scanning(script, query) for query in script.queries),
            is_in_doubt=any(doubt.kind not in ("sitting", "late_answers") for doubt in script.doubts),
        )

    def _sort(self, folders: dict[str, _Folder]) -> None:
        """Make again the piles that any changed folder has or had answers in."""
        before = self._folders
        pairs = ((before.get(student), folders.get(student)) for student in before.keys() | folders.keys())
        stale = {part for old, new in pairs if old is not new for each in (old, new) if each for part in each.headings}
        self._folders = folders
        if not stale:
            return
        self._answers = {answer.token: answer for folder in folders.values() for answer in folder.answers}
        found: dict[str, list[Answer]] = defaultdict(list)
        for answer in self._answers.values():
            found[answer.part].append(answer)
        piles = {part: pile for part, pile in self._piles.items() if part not in stale}
        for part in stale & found.keys():
            heading = common_heading(folders[each.student].headings[part] for each in found[part])
            piles[part] = Pile.of(part, heading, found[part])
        self._piles = piles


def common_heading(headings: Iterable[Heading]) -> Heading:
    """With no number if the papers number it differently."""
    first, *others = set(headings)
    return first._replace(number="") if others else first


def desk_of(exam: Assessment) -> Desk:
    """Up to date. An exam that was built again gets a new one."""
    desks: dict[str, Desk] = current_app.extensions["desks"]
    desk = desks.setdefault(exam.slug, Desk(exam))
    if desk.exam is not exam:
        desk = desks[exam.slug] = Desk(exam)
    desk.catch_up()
    return desk
