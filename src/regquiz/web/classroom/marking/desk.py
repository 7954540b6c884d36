"""What waits for a marker in one exam. Only the scripts that have changed are looked at again."""

import threading
import time
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from flask import current_app

from regquiz.course.assessment import Assessment, Standing
from regquiz.course.following import WHOLE_EXAM
from regquiz.grading.amendments import Amendment
from regquiz.grading.decisions import Decisions
from regquiz.grading.sitting import MARKING_KINDS
from regquiz.model.exam import Seat
from regquiz.store.entries import Decision
from regquiz.store.ledger import Entry
from regquiz.web.classroom.marking.answers import AnswerToMark, answers_in, is_for_scanning
from regquiz.web.classroom.marking.piles import PartHeading, Pile

HOLD_SECONDS = 600


class Sharing(Entry, frozen=True, tag="sharing"):
    """Who is to mark each part, by its id. The latest one stands."""

    markers: dict[str, tuple[str, ...]]


@dataclass(frozen=True)
class ToDo:
    """What one student's script leaves for people to do."""

    answers: list[AnswerToMark] = field(default_factory=list)
    headings: dict[str, PartHeading] = field(default_factory=dict)
    to_confirm: int = 0
    is_in_doubt: bool = False
    is_sitting: bool = False


def left_to_do(exam: Assessment, standing: Standing) -> ToDo:
    if standing.stage == "sitting":
        return ToDo(is_sitting=True)
    script, seat, sitting = exam.script(standing), standing.seat, exam.sitting
    if script.total.status == "trial":
        return ToDo()
    has_decisions = any(query.seen for query in (*script.queries, *script.settled))
    decided = sitting.ledger.read(Decision, student=standing.student) if has_decisions else []
    answers = list(answers_in(script, seat, Decisions(decided, seat.paper), sitting.exam.settings.decimal))
    parts = (script.parts[each.part] for each in answers)
    headings = {
        each.id: PartHeading(script.numbers[each.id], each.question.title, each.part.key.needs_marker) for each in parts
    }
    return ToDo(
        answers,
        headings,
        to_confirm=sum(is_for_scanning(script, query) for query in script.queries),
        is_in_doubt=any(doubt.kind not in ("sitting", "late_answers") for doubt in script.doubts),
    )


class Desk:
    """Any thread may use it. It shows the ledger as it was at the last `catch_up`."""

    def __init__(self, exam: Assessment) -> None:
        self.exam, self._lock = exam, threading.RLock()
        self._intake = 0  # the last one taken in
        self._rules: list[int] = []
        self._to_do: dict[str, ToDo] = {}  # by student
        self._answers: dict[str, AnswerToMark] = {}  # by token
        self._piles: dict[str, Pile] = {}  # by part
        self._holds: dict[str, tuple[str, float]] = {}  # by marker: the meaning that they have open, and until when

    def catch_up(self) -> None:
        with self._lock:
            ledger = self.exam.sitting.ledger
            with ledger.snapshot():
                latest, changed = ledger.latest(), ledger.changed_since(self._intake)
                rules = self._rules_in_force() if WHOLE_EXAM in changed else self._rules
            kept = self._to_do if rules == self._rules else {}
            to_do, now = {}, time.time()
            for seat in self.exam.seats():
                student, known = seat.student.id, kept.get(seat.student.id)
                if known and not (known.is_sitting or student in changed or seat.paper in changed):
                    to_do[student] = known
                elif standing := self.exam.standing(student, now):
                    to_do[student] = self.exam.summary(left_to_do, standing)
            self._sort_into_piles(to_do)
            self._intake, self._rules = latest, rules

    def piles(self) -> list[Pile]:
        """Written answers first."""
        order = self.exam.sitting.exam.part_ids
        with self._lock:
            return sorted(self._piles.values(), key=lambda pile: (not pile.heading.is_written, order.index(pile.part)))

    def pile(self, part: str) -> Pile | None:
        return self._piles.get(part)

    def find(self, token: str) -> tuple[AnswerToMark, Pile] | None:
        with self._lock:
            answer = self._answers.get(token)
            return (answer, self._piles[answer.part]) if answer else None

    def answers(self, tokens: Iterable[str]) -> list[AnswerToMark]:
        """Without any that no longer needs a marker."""
        with self._lock:
            return [self._answers[token] for token in tokens if token in self._answers]

    @property
    def in_doubt(self) -> list[str]:
        """The students about whose submissions a person must decide."""
        return [student for student, each in self._to_do.items() if each.is_in_doubt]

    def unclaimed(self) -> list[Seat]:
        """The spare papers that have answers but no student."""
        sitting = self.exam.sitting
        return [seat for seat in sitting.seats() if seat.is_spare and sitting.file(seat).has_answers]

    @property
    def still_sitting(self) -> int:
        return sum(each.is_sitting for each in self._to_do.values())

    @property
    def to_confirm(self) -> int:
        return sum(each.to_confirm for each in self._to_do.values())

    def sharing(self) -> dict[str, tuple[str, ...]]:
        records = self.exam.sitting.ledger.read(Sharing)
        return records[-1].entry.markers if records else {}

    def held_by_others(self, marker: str) -> dict[str, str]:
        """Which other marker has each answer open, by the answer's `meaning`.

        A hold only keeps markers from repeating each other's work. Two who do decide one answer make a clash.
        """
        now = time.time()
        with self._lock:
            return {meaning: name for name, (meaning, until) in self._holds.items() if name != marker and now < until}

    def hold(self, marker: str, answer: AnswerToMark | None) -> None:
        with self._lock:
            self._holds.pop(marker, None)
            if answer and answer.state != "marked":
                self._holds[marker] = answer.meaning, time.time() + HOLD_SECONDS

    def deal(self, pile: Pile, marker: str, after: AnswerToMark | None) -> AnswerToMark | None:
        """The next answer for this marker, which no other will be dealt."""
        with self._lock:
            answer = pile.next_waiting(after, self.held_by_others(marker))
            self.hold(marker, answer)
            return answer

    def _rules_in_force(self) -> list[int]:
        """The ids of the whole exam's entries that can change which answers wait. A rubric point's value cannot."""
        records = self.exam.sitting.ledger.read(*MARKING_KINDS, student=WHOLE_EXAM)
        return [
            each.id for each in records if not (isinstance(each.entry, Amendment) and each.entry.action == "rubric")
        ]

    def _sort_into_piles(self, to_do: dict[str, ToDo]) -> None:
        """Only the piles in which a changed student has or had an answer are made again."""
        before, self._to_do = self._to_do, to_do
        stale: set[str] = set()
        for student in before.keys() | to_do.keys():
            old, new = before.get(student), to_do.get(student)
            if old is not new:
                stale.update(old.headings if old else (), new.headings if new else ())
        if not stale:
            return
        self._answers = {answer.token: answer for each in to_do.values() for answer in each.answers}
        found: dict[str, list[AnswerToMark]] = defaultdict(list)
        for answer in self._answers.values():
            found[answer.part].append(answer)
        piles = {part: pile for part, pile in self._piles.items() if part not in stale}
        for part in stale & found.keys():
            heading = _common_heading(to_do[each.student].headings[part] for each in found[part])
            piles[part] = Pile.of(part, heading, found[part])
        self._piles = piles


def _common_heading(headings: Iterable[PartHeading]) -> PartHeading:
    """With no number if the papers number it differently."""
    first, *others = set(headings)
    return first._replace(number="") if others else first


def desk_of(exam: Assessment) -> Desk:
    """The exam's desk, brought up to date. An exam that was built again gets a new one."""
    desks: dict[str, Desk] = current_app.extensions["desks"]
    desk = desks.setdefault(exam.slug, Desk(exam))
    if desk.exam is not exam:
        desk = desks[exam.slug] = Desk(exam)
    desk.catch_up()
    return desk
