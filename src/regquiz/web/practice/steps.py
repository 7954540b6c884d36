"""What a student can do to an attempt. Each step returns a new attempt, and stores nothing."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction

from msgspec.structs import replace

from regquiz.kinds import BoxMark, Mark, WrittenKey
from regquiz.model.marking import mark_question
from regquiz.web.practice.records import Attempt, Result, Slip, Try, Work

_TRIES_KEPT = 20
Queries = dict[int, str]  # by part: why its answer was handed back unmarked


def check(attempt: Attempt, typed: Mapping[str, str], positions: Sequence[int]) -> tuple[Attempt, Queries]:
    """Mark those parts. An answer that is unreadable or incomplete is queried instead, and costs nothing."""
    question = attempt.item.question
    answers = answers_so_far(attempt, typed)
    queries: Queries = {}
    marks = mark_question(question, answers)
    for at, part in enumerate(question.parts):
        if not attempt.work[at].closed and (query := _query(marks[at], part.kind)):
            queries[at] = query
            if marks[at].verdict == "review":
                # Later parts would otherwise wait for a person to read this one.
                answers |= dict.fromkeys(question.boxes(part), "")
                marks = mark_question(question, answers)
    for at in positions:
        work, latest = attempt.work[at], Try.of(marks[at])
        if not work.closed and at not in queries and latest != work.last:
            tries = (*work.tries[:1], *work.tries[1:][2 - _TRIES_KEPT :], latest)
            attempt = _with(attempt, at, replace(work, tries=tries))
    return attempt, {at: query for at, query in queries.items() if at in positions}


def answers_so_far(attempt: Attempt, typed: Mapping[str, str]) -> dict[str, str]:
    """What is typed now in the open parts, with what was submitted in the closed ones."""
    question, submitted = attempt.item.question, attempt.typed
    return {
        box: (submitted if work.closed else typed).get(box, "")
        for part, work in zip(question.parts, attempt.work, strict=True)
        for box in question.boxes(part)
    }


def _query(mark: Mark, kind: str) -> str:
    if mark.verdict == "blank":
        return "There is no answer here yet."
    if mark.verdict == "review" and kind != "written":
        return " ".join(dict.fromkeys(box.reason for box in mark.boxes if box.verdict == "review"))
    return "Some entries are still empty." if any(box.verdict == "blank" for box in mark.boxes) else ""


def hint(attempt: Attempt, at: int) -> Attempt:
    work = attempt.work[at]
    return attempt if work.closed else _with(attempt, at, replace(work, hinted=True))


def give_up(attempt: Attempt, positions: Iterable[int]) -> Attempt:
    for at in positions:
        if not attempt.work[at].closed:
            attempt = _with(attempt, at, replace(attempt.work[at], revealed=True))
    return attempt


def self_mark(attempt: Attempt, at: int, met: Iterable[int]) -> Attempt:
    """`met` holds the positions of the rubric's points that the student finds in their answer."""
    part, work, ticked = attempt.item.question.parts[at], attempt.work[at], set(met)
    if not (isinstance(part.key, WrittenKey) and work.awaits_self_marking and attempt.unlocked):
        return attempt
    weights = [criterion.weight for criterion in part.key.rubric]
    credit = sum((weight for point, weight in enumerate(weights) if point in ticked), Fraction(0)) / sum(weights)
    box = BoxMark(work.tries[0].typed[0], "review").earning(credit, "You marked this yourself.")
    return _with(attempt, at, replace(work, tries=(Try.of(Mark((box,), part.marks)),), revealed=True))


def _with(attempt: Attempt, at: int, work: Work) -> Attempt:
    return replace(attempt, work=(*attempt.work[:at], work, *attempt.work[at + 1 :]))


def result(attempt: Attempt, now: float) -> Result | None:
    """A question left half done counts only if it went wrong: one right part does not show that it is known."""
    question = attempt.item.question
    marked = [
        (part, work)
        for part, work in zip(question.parts, attempt.work, strict=True)
        if work.tried and not work.awaits_self_marking
    ]
    out_of = sum(part.marks for part, _ in marked)
    if len(marked) < len(question.parts) and attempt.earned == out_of:
        return None
    slips = dict.fromkeys(
        Slip(mark.mistake, "" if mark.feedback in attempt.item.spoilers else mark.feedback)
        for _, work in marked
        for mark in work.tries
        if mark.mistake
    )
    score = float(attempt.earned / out_of) if out_of else 1.0
    return Result(question.id, attempt.item.seed, now, score, any(work.hinted for work in attempt.work), tuple(slips))
