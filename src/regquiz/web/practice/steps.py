"""What a student can do to an attempt. Each step returns a new attempt, and stores nothing."""

from collections.abc import Iterable, Mapping, Sequence

from msgspec.structs import replace

from regquiz.grading.awards import rubric_credit
from regquiz.kinds import Mark
from regquiz.model.marking import mark_part, mark_question
from regquiz.model.paper import Part
from regquiz.web.form import Edit
from regquiz.web.practice.records import Attempt, Outcome, PartWork, Slip

_LATER_TRIES_KEPT = 19
Queries = dict[int, str]  # by part: why its answer was handed back unmarked


def type_in(attempt: Attempt, edits: Mapping[str, Edit]) -> Attempt:
    closed = attempt.closed_boxes
    return replace(attempt, draft=attempt.draft | {box: edit for box, edit in edits.items() if box not in closed})


def check(attempt: Attempt, positions: Sequence[int]) -> tuple[Attempt, Queries]:
    """Mark those parts of the draft. An answer that is unreadable or incomplete is queried, and costs nothing."""
    question, queries = attempt.question, Queries()
    for at in [at for at in positions if not attempt.work[at].closed]:
        part, work = question.parts[at], attempt.work[at]
        # A part follows through only from answers that have been checked.
        mark = mark_question(question, attempt.checked | attempt.typed(part))[at]
        if query := _query(part, work, mark):
            queries[at] = query
            continue
        attempt = trace_follow_through(_with(attempt, at, _with_try(work, mark)))
    return attempt, queries


def _with_try(work: PartWork, mark: Mark) -> PartWork:
    """The first try is always kept, since it is the one that earns marks."""
    first, *later = *work.tries, mark
    kept = later[-_LATER_TRIES_KEPT:]
    return replace(work, tries=(first, *kept), forgotten=work.forgotten + len(later) - len(kept))


def _query(part: Part, work: PartWork, mark: Mark) -> str:
    if mark.verdict == "blank":
        return "There is no answer here yet."
    if mark.verdict == "review" and not part.key.needs_marker:
        return " ".join(dict.fromkeys(box.reason for box in mark.boxes if box.verdict == "review"))
    if any(box.verdict == "blank" for box in mark.boxes):
        return "Some entries are still empty."
    return "That is the same answer as your last try." if mark == work.last else ""


def trace_follow_through(attempt: Attempt) -> Attempt:
    """Note which parts were credited for following from earlier answers, and which of those no longer do."""
    question = attempt.question
    for at, (part, work) in enumerate(zip(question.parts, attempt.work, strict=True)):
        if not part.rules or (last := work.last) is None:
            continue
        if last.marks <= mark_part(part, [box.typed for box in last.boxes]).marks:
            work = replace(work, follow_through="none")
        elif last.marks <= mark_question(question, attempt.checked)[at].marks:
            work = replace(work, follow_through="holds")
        else:
            work = replace(work, follow_through="outdated")
        attempt = _with(attempt, at, work)
    return attempt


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
    part, work, ticked = attempt.question.parts[at], attempt.work[at], set(met)
    if not (part.key.needs_marker and work.awaits_self_marking and attempt.unlocked):
        return attempt
    credit = rubric_credit(part, [1 if point in ticked else 0 for point in range(len(part.key.criteria))])
    box = work.tries[0].boxes[0].earning(credit, "You marked this yourself.")
    return _with(attempt, at, replace(work, tries=(Mark((box,), part.marks),), revealed=True))


def _with(attempt: Attempt, at: int, work: PartWork) -> Attempt:
    return replace(attempt, work=(*attempt.work[:at], work, *attempt.work[at + 1 :]))


def with_outcome(before: Attempt, attempt: Attempt, now: float) -> Attempt:
    """Only a part's first try moves the outcome to `now`. A later hint or retry can add only the mistakes made."""
    if [work.scored for work in before.work] == [work.scored for work in attempt.work]:
        return replace(attempt, outcome=before.outcome and replace(before.outcome, slips=slips(attempt)))
    parts = attempt.question.parts
    scored = [part for part, work in zip(parts, attempt.work, strict=True) if work.scored]
    out_of = sum(part.marks for part in scored)
    # A question left half done counts only if it went wrong: one right part does not show that it is known.
    if len(scored) < len(parts) and attempt.earned == out_of:
        return replace(attempt, outcome=None)
    score = float(attempt.earned / out_of) if out_of else 1.0
    hinted = any(work.hinted for work in attempt.work)
    outcome = Outcome(attempt.question.id, attempt.exercise.seed, now, score, hinted, slips(attempt))
    return replace(attempt, outcome=outcome)


def slips(attempt: Attempt) -> tuple[Slip, ...]:
    question, spoilers = attempt.question, attempt.exercise.spoilers
    made = (
        Slip(
            question.letter(part.name),
            mark.mistake,
            "" if mark.feedback in spoilers else mark.feedback,
            part.mistake_title(mark.mistake),
        )
        for part, work in zip(question.parts, attempt.work, strict=True)
        for mark in work.tries
        if mark.mistake
    )
    return tuple(dict.fromkeys(made))
