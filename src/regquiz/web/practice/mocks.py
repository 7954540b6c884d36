"""Mock exams. The clock and the answers are kept in the history, so neither depends on a browser or a server."""

import secrets
from collections.abc import Mapping, Sequence
from fractions import Fraction

from msgspec.structs import replace

from regquiz.model.marking import mark_part, mark_question
from regquiz.web.practice import steps
from regquiz.web.practice.history import Diary
from regquiz.web.practice.records import Attempt, Item, Sitting, Try, Work

GRACE_SECONDS = 5  # for the answers that a browser sends as its clock reaches zero


def start(diary: Diary, items: Sequence[Item], minutes: int, now: float) -> Sitting:
    for item in items:
        diary.begin(item)
    seeds = {item.question.id: item.seed for item in items}
    out_of = sum((item.question.marks for item in items), Fraction(0))
    sitting = Sitting(secrets.token_hex(6), now, minutes, seeds, out_of, {})
    diary.save_sitting(sitting)
    return sitting


def running(diary: Diary, now: float) -> Sitting | None:
    """The mock under way. One whose time has run out is marked as it stands."""
    for sitting in diary.sittings(running=True):
        if now <= sitting.deadline + GRACE_SECONDS:
            return sitting
        hand_in(diary, sitting, sitting.deadline)
    return None


def save(diary: Diary, sitting: Sitting, answers: Mapping[str, str]) -> Sitting:
    sitting = replace(sitting, answers={**sitting.answers, **answers})
    diary.save_sitting(sitting)
    return sitting


def unreadable(paper: Sequence[Attempt], answers: Mapping[str, str]) -> list[tuple[int, int]]:
    """The positions of the question and the part wherever an answer could not be marked as typed."""
    return [
        (number, at)
        for number, attempt in enumerate(paper)
        for at, part in enumerate(attempt.item.question.parts)
        if mark_part(part, [answers.get(box, "") for box in attempt.item.question.boxes(part)]).verdict == "review"
    ]


def hand_in(diary: Diary, sitting: Sitting, now: float) -> None:
    """Each question becomes a finished attempt, so a mock also shapes what practice offers next."""
    earned = Fraction(0)
    for blank in diary.paper(sitting):
        marks = mark_question(blank.item.question, sitting.answers)
        attempt = Attempt(blank.item, tuple(Work((Try.of(mark),), revealed=True) for mark in marks))
        diary.save(attempt, steps.result(attempt, now))
        earned += attempt.earned
    diary.save_sitting(replace(sitting, earned=earned))
