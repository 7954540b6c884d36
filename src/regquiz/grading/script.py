"""Marking one student's script: a pure function of the frozen paper and their entries in the ledger."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from msgspec.structs import replace

from regquiz.collect.records import Notice, notice
from regquiz.grading.amended import amended_part
from regquiz.grading.amendments import Amendment, Withdrawal, in_force
from regquiz.grading.answers import Answers, StudentFile, count_answers
from regquiz.grading.deadlines import Schedule, Timing, timing
from regquiz.grading.decisions import Decisions
from regquiz.grading.irregularities import undecided
from regquiz.grading.queries import Query
from regquiz.grading.questions import MarkedPart, MarkedQuestion
from regquiz.model import codec
from regquiz.model.exam import Copy
from regquiz.model.numbering import Numbering
from regquiz.model.paper import Part
from regquiz.store.totals import Status, Total


@dataclass(frozen=True)
class Script:
    """`parts` has each part by its id, in the order sat."""

    parts: dict[str, MarkedPart]
    total: Total
    answers: Answers
    numbers: dict[str, str]  # as printed on this paper, by the name of each question, part and box
    doubts: list[Notice]  # what keeps the total provisional, beside the queries
    notices: list[Notice]  # whatever else staff should know
    questions: list[MarkedQuestion]
    basis: bytes | None  # a digest of its file apart from amendments and schedules, if its answers are the file's
    queries: list[Query] = field(default_factory=list)  # the answers that wait for a person
    settled: list[Query] = field(default_factory=list)  # and those that a person has decided
    unsure: dict[str, str] = field(default_factory=dict)  # why each scanned box that waits does so
    open_cells: dict[str, frozenset[int]] = field(default_factory=dict)  # and which of its cells may be misread


def mark_script(
    copy: Copy, file: StudentFile, now: float, answers: Answers | None = None, *, earlier: Script | None = None
) -> Script:
    """`now` says only whether the student is still sitting. `answers` replaces those in the file.

    An `earlier` script of theirs only saves time: if just the amendments or the schedule have changed since, the
    questions that no such amendment concerns are not marked again.
    """
    seat, numbers = file.seat, Numbering(copy.paper).numbers
    decisions, amendments = Decisions(file.entries, seat.paper), _amendments(file)
    basis = None if answers else _basis(file)
    reusable: Sequence[MarkedQuestion] = ()
    if earlier and basis and earlier.basis == basis:
        answers, reusable = earlier.answers, earlier.questions
    answers = answers or count_answers(copy, file)

    def mark(given: Answers, done: Iterable[MarkedQuestion] = ()) -> list[MarkedQuestion]:
        kept = {each.label: each for each in done if each.stands_under(amendments)}
        return [
            kept.get(each.label) or MarkedQuestion(copy, each, given, decisions, amendments)
            for each in copy.paper.questions
        ]

    questions = mark(answers, reusable)
    parts = {each.id: each for question in questions for each in question.parts}
    raw, out_of = _marks(questions), sum((each.out_of for each in parts.values()), Fraction(0))
    doubts, notices = list(answers.doubts), list(answers.notices)
    if not (answers.present or decisions.has_part_marks or decisions.stranded):
        absent = Total(seat.student, "absent", None, out_of)
        return Script(parts, absent, answers, numbers, doubts, notices, questions, basis)

    doubts += _about_stranded_marks(seat.student.id, decisions)
    # A classmate's answers earn little on this student's own paper.
    rivals = answers.unverified.rivals if answers.unverified else ()
    if any(_marks(mark(Answers(each.entry.answers))) > 2 * raw for each in rivals):
        why = "The one that would count earns far less than another, so it may be a classmate's."
        doubts.append(undecided(seat.student.id, answers.submissions, why))
    for box in (box for question in questions for box in question.clashes):
        what = f"markers differ over {numbers[box]} of {seat.student.id}. It waits for a new decision."
        notices.append(notice("conflict", "review sheet", what, seat.student.id))
    clock = timing(file.entries, seat)
    doubts += _about_the_attempt(seat.student.id, clock, now)

    listed = [each for question in questions for each in question.queries(numbers)]
    queries = [query for query, waits in listed if waits]
    waiting = {query.box for query in queries}
    status: Status = "provisional" if queries or doubts else "marked"
    total = Total(seat.student, "trial" if answers.is_trial else status, raw, out_of)
    if penalty := clock.penalty:
        taken = min(raw, penalty.share * out_of)
        total = replace(total, marks=raw - taken, penalty=taken, penalty_reason=penalty.reason)
    return Script(
        parts,
        total,
        answers,
        numbers,
        doubts,
        notices,
        questions,
        basis,
        queries=queries,
        settled=[query for query, waits in listed if not waits],
        unsure={box: why for question in questions for box, why in question.unsure.items() if box in waiting},
        open_cells={box: cells for question in questions for box, cells in question.open_cells.items()},
    )


def _about_stranded_marks(student_id: str, decisions: Decisions) -> list[Notice]:
    what = (
        f"its marks for {student_id} were given before they were assigned another paper, and do not count."
        f" If they hold for this paper, grade it again. If not, run `regquiz pick DIR {student_id}`."
    )
    return [notice("conflict", table, what, student_id) for table in dict.fromkeys(decisions.stranded.values())]


def _about_the_attempt(student_id: str, clock: Timing, now: float) -> list[Notice]:
    if clock.stage(now) == "sitting":
        return [notice("sitting", "class site", f"{student_id} is still sitting.", student_id)]
    if clock.progress.late:
        what = f"answers from {student_id} arrived late. Accept or decline them from the exam's Overview page."
        return [notice("late_answers", "class site", what, student_id)]
    return []


def parts_as_amended(copy: Copy, file: StudentFile) -> dict[str, Part]:
    """By their ids, for checking the marks that a person gives."""
    amendments = _amendments(file).values()
    parts = {question.part_id(part): part for question in copy.paper.questions for part in question.parts}
    return {
        part_id: amended_part(part, (each for each in amendments if each.concerns(part_id)), copy.settings.decimal)
        for part_id, part in parts.items()
    }


def _basis(file: StudentFile) -> bytes:
    entries = [each for each in file.entries if not isinstance(each.entry, Amendment | Withdrawal | Schedule)]
    return hashlib.sha256(codec.pack([file.seat, entries])).digest()


def _amendments(file: StudentFile) -> dict[int, Amendment]:
    return {at: each for at, each in in_force(file.entries).items() if each.covers(file.seat)}


def _marks(questions: Iterable[MarkedQuestion]) -> Fraction:
    return sum((each.marks for question in questions for each in question.parts), Fraction(0))
