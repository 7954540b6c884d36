"""Mock exams. The clock and the answers are kept in the history, so neither depends on a browser or a server."""

import secrets
from collections.abc import Iterable, Sequence
from fractions import Fraction

from msgspec.structs import replace

from regquiz.grading.deadlines import GRACE_SECONDS
from regquiz.model.marking import mark_question
from regquiz.web.form import Posted
from regquiz.web.practice import steps
from regquiz.web.practice.diary import Diary
from regquiz.web.practice.records import Attempt, Exercise, Mock, PartWork


def start(diary: Diary, exercises: Sequence[Exercise], minutes: int, topics: Iterable[str], now: float) -> Mock:
    """`topics` are those that were asked for."""
    for exercise in exercises:
        diary.begin(exercise, now)
    questions = [exercise.question for exercise in exercises]
    seeds = {exercise.question.id: exercise.seed for exercise in exercises}
    out_of = sum((question.marks for question in questions), Fraction(0))
    left_out = sorted(set(topics) - {question.topic for question in questions})
    mock = Mock(secrets.token_hex(6), now, minutes, seeds, out_of, {}, tuple(left_out))
    diary.save_mock(mock)
    return mock


def running(diary: Diary, now: float) -> Mock | None:
    """The mock under way. One whose time has run out is marked as it stands."""
    for mock in diary.mocks(running=True):
        if now <= mock.deadline + GRACE_SECONDS:
            return mock
        _mark(diary, mock, mock.deadline)
    return None


def take(diary: Diary, mock: Mock, posted: Posted, now: float) -> None:
    """Store what the form brought. Answers that were typed in time count even if they arrive late."""
    late = tuple(dict.fromkeys([*mock.late, *posted.late]))
    mock = replace(mock, answers=mock.answers | posted.edits | posted.late, late=late)
    if posted.hand_in or posted.late:
        _mark(diary, mock, mock.ended or min(now, mock.deadline))
    elif posted.edits:
        diary.save_mock(mock)


def _mark(diary: Diary, mock: Mock, ended: float) -> None:
    """Each question becomes a finished attempt, so a mock also shapes what practice offers next."""
    earned, typed = Fraction(0), {box: edit.text for box, edit in mock.answers.items()}
    for stored in diary.paper(mock):
        work = tuple(PartWork((mark,), revealed=True) for mark in mark_question(stored.question, typed))
        attempt = steps.trace_follow_through(Attempt(stored.exercise, work))
        diary.save(steps.with_outcome(Attempt.fresh(stored.exercise), attempt, ended), ended)
        earned += attempt.earned
    diary.save_mock(replace(mock, ended=ended, earned=earned))
