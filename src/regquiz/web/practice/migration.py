"""Bringing a practice history from format 1 to format 2."""

import sqlite3
from fractions import Fraction

from msgspec.structs import replace

from regquiz.frozen import Frozen
from regquiz.kinds import FULL, BoxMark, Mark, Verdict
from regquiz.model.codec import decode
from regquiz.web.form import Edit
from regquiz.web.practice import steps
from regquiz.web.practice.diary import TABLES, Diary
from regquiz.web.practice.records import Attempt, Exercise, Mock, Outcome, PartWork

_LONG_AGO = 1.0  # for what format 1 did not date


class _Try(Frozen, frozen=True):
    typed: tuple[str, ...]
    verdict: Verdict
    marks: Fraction
    reasons: tuple[str, ...]
    missed: tuple[int, ...] = ()  # the boxes that were not right
    mistake: str = ""
    feedback: str = ""


class _Work(Frozen, frozen=True):
    tries: tuple[_Try, ...] = ()
    hinted: bool = False
    revealed: bool = False


class _Outcome(Frozen, frozen=True):
    family: str
    seed: str
    when: float
    score: float
    hinted: bool = False
    slips: tuple[dict[str, str], ...] = ()


class _Mock(Frozen, frozen=True):
    id: str
    started: float
    minutes: int
    seeds: dict[str, str]
    out_of: Fraction
    answers: dict[str, str]
    earned: Fraction | None = None


def from_format_1(connection: sqlite3.Connection) -> None:
    """Call it inside a transaction. Every answer, mark and date stays as it was."""
    run = connection.execute
    run("ALTER TABLE items RENAME TO exercises")
    run("ALTER TABLE exercises RENAME COLUMN item TO exercise")
    attempts, mocks = run("SELECT * FROM attempts").fetchall(), run("SELECT owner, sitting FROM mocks").fetchall()
    run("DROP TABLE attempts")
    run("DROP TABLE mocks")
    for table in TABLES:
        run(f"CREATE TABLE IF NOT EXISTS {table}")
    for owner, family, seed, work, outcome in attempts:
        query = "SELECT exercise FROM exercises WHERE owner = ? AND family = ? AND seed = ?"
        exercise = decode(run(query, (owner, family, seed)).fetchone()[0], Exercise)
        attempt = _attempt(exercise, decode(work, tuple[_Work, ...]), outcome and decode(outcome, _Outcome))
        Diary(connection, owner).save(attempt, attempt.outcome.when if attempt.outcome else _LONG_AGO)
    for owner, mock in mocks:
        diary = Diary(connection, owner)
        diary.save_mock(_mock(diary, decode(mock, _Mock)))


def _attempt(exercise: Exercise, old_work: tuple[_Work, ...], old: _Outcome | None) -> Attempt:
    work = tuple(
        PartWork(tuple(_mark(each, part.marks) for each in done.tries), hinted=done.hinted, revealed=done.revealed)
        for part, done in zip(exercise.question.parts, old_work, strict=True)
    )
    attempt = steps.trace_follow_through(Attempt(exercise, work))
    outcome = Outcome(old.family, old.seed, old.when, old.score, old.hinted, steps.slips(attempt)) if old else None
    return replace(attempt, draft=_edits(attempt.checked), outcome=outcome)


def _mark(old: _Try, out_of: Fraction) -> Mark:
    """Format 1 kept only a part's total, so the answered boxes that were not right share what the others leave."""
    answered = [at for at in old.missed if old.verdict != "blank" and old.typed[at].strip()]
    right = len(old.typed) - len(old.missed)
    share = (old.marks / out_of * len(old.typed) - right) / len(answered) if answered and out_of else Fraction(0)

    def box(at: int, typed: str, reason: str) -> BoxMark:
        blank = BoxMark(typed, "blank", reason=reason)
        if at not in old.missed:
            return blank.earning(FULL, reason)
        if at not in answered:
            return blank
        return (
            replace(blank, verdict="review", credit=share) if old.verdict == "review" else blank.earning(share, reason)
        )

    boxes = (box(at, *texts) for at, texts in enumerate(zip(old.typed, old.reasons, strict=True)))
    return Mark(tuple(boxes), out_of, old.mistake, old.feedback)


def _edits(texts: dict[str, str]) -> dict[str, Edit]:
    return {box: Edit(text, _LONG_AGO) for box, text in texts.items()}


def _mock(diary: Diary, old: _Mock) -> Mock:
    mock = Mock(old.id, old.started, old.minutes, old.seeds, old.out_of, _edits(old.answers))
    if old.earned is None:
        return mock
    # Its questions' outcomes were dated as it ended.
    ended = max((each.outcome.when for each in diary.paper(mock) if each.outcome), default=old.started)
    return replace(mock, ended=ended, earned=old.earned)
