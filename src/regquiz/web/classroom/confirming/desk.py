"""Which scanned boxes wait for a person, and who has been dealt each of them."""

import random
import threading
import time
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple
from weakref import WeakKeyDictionary

from regquiz.course.assessment import Assessment, Standing
from regquiz.grading.script import Script
from regquiz.scanning.filing import pages_of
from regquiz.scanning.readings import reading_rows
from regquiz.web.classroom.confirming.cards import Card, cards_of

HAND = 10  # cards dealt at a time
AUDIT = 20
_KEPT_FOR = 300  # seconds, after which a card that is still waiting may go to someone else

CardId = tuple[str, str]  # a student, and a box's number


class _Scanned(NamedTuple):
    """One student's scanned boxes, but for their written answers."""

    script: Script
    waiting: list[str]
    automatic: list[str]


class Box(NamedTuple):
    standing: Standing
    name: str
    id: CardId


class Desk:
    """One exam's. Dealing only spares people each other's work: it is saving that keeps them from overwriting it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._scanned: dict[str, _Scanned] = {}
        self._dealt: dict[CardId, tuple[str, float]] = {}

    def waiting(self, exam: Assessment) -> list[Box]:
        return [
            _box(standing, scanned, name)
            for standing, scanned in self._scripts(exam, only_unsure=True)
            for name in scanned.waiting
        ]

    def automatic(self, exam: Assessment) -> list[Box]:
        return [
            _box(standing, scanned, name)
            for standing, scanned in self._scripts(exam, only_unsure=False)
            for name in scanned.automatic
        ]

    def deal(self, exam: Assessment, who: str, held: Collection[CardId]) -> tuple[list[Card], int]:
        """The next cards beyond those `held`, and how many wait in all. Other people's go only to empty hands."""
        waiting, now = self.waiting(exam), time.time()
        with self._lock:
            taken = {card for card, (holder, at) in self._dealt.items() if holder != who and now < at + _KEPT_FOR}
            offered = [box for box in waiting if box.id not in held]
            hand = [box for box in offered if box.id not in taken][:HAND]
            self._dealt |= {box.id: (who, now) for box in hand}
        # From the far end, so that two people meet only at the last card.
        return _cards(exam, hand or ([] if held else offered[-1:])), len(waiting)

    def sample(self, exam: Assessment) -> list[Card]:
        automatic = self.automatic(exam)
        return _cards(exam, random.sample(automatic, min(AUDIT, len(automatic))))

    def _scripts(self, exam: Assessment, only_unsure: bool) -> Iterator[tuple[Standing, _Scanned]]:
        for standing in exam.standings(time.time()):
            script = exam.script(standing)
            if script.unsure or (script.answers.present and not only_unsure):
                known = self._scanned.get(standing.student)
                # The exam gives the same script until something about that student changes.
                if not known or known.script is not script:
                    known = self._scanned[standing.student] = _sort_boxes(exam, standing, script)
                yield standing, known


_DESKS: WeakKeyDictionary[Assessment, Desk] = WeakKeyDictionary()


def desk_of(exam: Assessment) -> Desk:
    return _DESKS.setdefault(exam, Desk())


def _sort_boxes(exam: Assessment, standing: Standing, script: Script) -> _Scanned:
    seat, sitting = standing.seat, exam.sitting
    rows = reading_rows(exam.folder, exam.copy(seat).paper, pages_of(sitting.ledger, seat), sitting.file(seat), script)
    written = {part.id for part in script.parts.values() if part.part.key.needs_marker}
    statuses = defaultdict(set)
    for row in rows:
        if row.box not in written:
            statuses[row.box].add(row.status)
    automatic = [box for box, found in statuses.items() if found == {"read"} and box not in script.unsure]
    return _Scanned(script, [box for box in statuses if box in script.unsure], automatic)


def _box(standing: Standing, scanned: _Scanned, name: str) -> Box:
    return Box(standing, name, (standing.student, scanned.script.numbers[name]))


def _cards(exam: Assessment, boxes: Iterable[Box]) -> list[Card]:
    by_student = defaultdict(list)
    for box in boxes:
        by_student[box.standing.student].append(box)
    return [card for own in by_student.values() for card in cards_of(exam, own[0].standing, [box.name for box in own])]
