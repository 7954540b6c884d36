"""Which of a student's submissions counts."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime

from msgspec.structs import replace

from regquiz.collect.records import Collected, Notice, NoticeKind, Repeats, Submission, some_of
from regquiz.collect.times import read_time


def choose(submissions: Iterable[Submission], repeats: Repeats = "last") -> Collected:
    """One submission for each student, and a notice listing them all wherever there were several.

    To add a late script, pass the earlier `Collected.received` followed by the new.
    """
    received = list(submissions)
    by_student = defaultdict(list)
    for submission in received:
        by_student[submission.student_id].append(submission)
    notices: list[Notice] = []
    chosen = {student_id: settle(own, repeats, notices) for student_id, own in by_student.items()}
    return Collected(chosen, notices, received)


def rank(submissions: Sequence[Submission], repeats: Repeats, *, day_first: bool = True) -> list[Submission]:
    """Best claim first. Those with comparable times change places among themselves; the others keep theirs."""
    comparable: dict[bool, list[tuple[datetime, int]]] = defaultdict(list)
    for position, submission in enumerate(submissions):
        if time := _time(submission, day_first):
            comparable[time.tzinfo is None].append((time, position))
    ordered = list(submissions)
    for group in comparable.values():
        for (_, place), (_, position) in zip(group, sorted(group), strict=True):
            ordered[place] = submissions[position]
    return ordered[::-1] if repeats == "last" else ordered


def filled(submission: Submission) -> dict[str, str]:
    return {box: text.strip() for box, text in submission.answers.items() if text.strip()}


def _time(submission: Submission, day_first: bool) -> datetime | None:
    return read_time(submission.time, day_first=day_first) or read_time(submission.time, day_first=not day_first)


def settle(own: list[Submission], repeats: Repeats, notices: list[Notice]) -> Submission:
    """What counts among one student's submissions."""
    if len(own) == 1:
        return own[0]
    readings = [_combine(rank(own, repeats, day_first=day_first)) for day_first in (True, False)]
    order_given = own[::-1] if repeats == "last" else own
    counted, used = min(readings, key=lambda reading: order_given.index(reading[1][0]))

    def report(kind: NoticeKind, what: str, *, serious: bool) -> None:
        listed = "; ".join(f"{each.source} ({each.time})" if each.time else each.source for each in own)
        message = f"{counted.student_id} has {len(own)} submissions: {listed}. {what}"
        notices.append(Notice(kind, counted.student_id, counted.source, message, serious))

    used_answers = [filled(each) for each in used]
    superseded = [each for each in own if filled(each) not in used_answers]
    if filled(readings[0][0]) != filled(readings[1][0]):
        what = f"Which is {repeats} depends on whether the day or the month is written first. {counted.source} counts"
        report("ambiguous_date", f"{what} for now; write the dates as 2026-01-31 to settle it.", serious=True)
    elif superseded or sum(map(len, used_answers)) > len(filled(counted)):
        clocks = {time.tzinfo is None if (time := _time(each, True)) else None for each in own}
        timed = len(clocks) == 1 and None not in clocks
        what = f"The {repeats} {'by time' if timed else 'in the order given'} counts: {counted.source}."
        lost = sorted({box for each in superseded for box in filled(each)} - filled(counted).keys())
        if lost:
            what += f" It leaves blank {some_of(lost)}, which another filled."
        if not filled(counted):
            report("repeated", f"{what} Remove it if it was handed in by mistake.", serious=True)
        elif not timed and counted.table and any(e.table == counted.table and e.source != used[0].source for e in own):
            report("repeated", f"{what} Check that neither row belongs to another student.", serious=True)
        else:
            report("repeated", what, serious=bool(lost) and not timed)
    elif len(used) > 1:
        report("merged", "They cover different boxes, and are put together.", serious=False)
    else:
        report("identical", "Their answers are the same.", serious=False)
    return counted


def _combine(ranked: list[Submission]) -> tuple[Submission, list[Submission]]:
    """The first submission with whatever the others add to it, and those that took part."""
    answers, used = dict(ranked[0].answers), [ranked[0]]
    for other in ranked[1:]:
        tables = {each.table for each in used}
        if other.table in tables:  # Another try at the same form, or another answers file.
            continue
        extra = filled(other)
        if any(answers.get(box, "").strip() for box in extra):
            # An overlap makes it a rival, not a second marker's share: it fills only boxes that had no column.
            extra = {} if "" in tables else {box: text for box, text in extra.items() if box not in answers}
        if extra:
            answers = other.answers | answers | {box: other.answers[box] for box in extra}
            used.append(other)
    return replace(ranked[0], answers=answers, source=" + ".join(each.source for each in used)), used
