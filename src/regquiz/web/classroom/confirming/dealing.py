"""Choosing which scanned boxes to put before each person."""

import random
import threading
import time
from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple
from weakref import WeakKeyDictionary

from regquiz.course.assessment import Assessment, Standing
from regquiz.web.classroom.confirming.cards import Card, cards_of
from regquiz.web.classroom.confirming.progress import class_progress

HAND = 10  # cards dealt at a time
AUDIT = 20  # cards in a sample
_KEPT_FOR = 300  # seconds, after which a card that is still waiting may go to someone else

CardId = tuple[str, str]  # a student, and a box's number


class _Box(NamedTuple):
    standing: Standing
    name: str
    number: str

    @property
    def id(self) -> CardId:
        return self.standing.student, self.number


class _Holder(NamedTuple):
    person: str
    until: float


# Dealing only saves two people from doing the same work. It is `save_box` that keeps them from overwriting it.
_HOLDERS: WeakKeyDictionary[Assessment, dict[CardId, _Holder]] = WeakKeyDictionary()
_LOCK = threading.Lock()


def deal(exam: Assessment, who: str, held: Collection[CardId]) -> tuple[list[Card], int]:
    """The next cards beyond those `held`, and how many wait in all."""
    waiting = [_Box(standing, *box) for standing, own in class_progress(exam) for box in own.to_confirm.items()]
    offered, now = [box for box in waiting if box.id not in held], time.time()
    with _LOCK:
        holders = _HOLDERS.setdefault(exam, {})
        taken = {card for card, holder in holders.items() if holder.person != who and now < holder.until}
        hand = [box for box in offered if box.id not in taken][:HAND]
        holders.update((box.id, _Holder(who, now + _KEPT_FOR)) for box in hand)
    if not hand and not held:
        # Someone with nothing left to do takes another person's cards, from the far end so that they meet only once.
        hand = offered[-1:]
    return _cards(exam, hand), len(waiting)


def audit_sample(exam: Assessment) -> list[Card]:
    automatic = [_Box(standing, *box) for standing, own in class_progress(exam) for box in own.automatic.items()]
    return _cards(exam, random.sample(automatic, min(AUDIT, len(automatic))))


def _cards(exam: Assessment, boxes: Iterable[_Box]) -> list[Card]:
    by_student = defaultdict(list)
    for box in boxes:
        by_student[box.standing.student].append(box)
    return [card for own in by_student.values() for card in cards_of(exam, own[0].standing, [box.name for box in own])]
