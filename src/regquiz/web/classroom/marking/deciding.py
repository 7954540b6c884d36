"""Turning what a marker entered into decisions, and storing them so that nobody's are overwritten."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from msgspec.structs import replace
from werkzeug.datastructures import MultiDict

from regquiz.collect.records import Written
from regquiz.course.assessment import Assessment
from regquiz.errors import RegquizError
from regquiz.grading.awards import award_text, decision_from
from regquiz.grading.decisions import Decisions, same_words
from regquiz.grading.queries import Listed
from regquiz.model.paper import Part
from regquiz.parsing import DecimalMark
from regquiz.store.entries import Decision
from regquiz.store.ledger import Ledger, Recorded
from regquiz.web.classroom.marking.answers import AnswerToMark, substance

MOST_COMMENT_CHARACTERS = 2000


def read_decision(form: MultiDict[str, str], answer: AnswerToMark, part: Part, decimal: DecimalMark) -> Decision:
    """What the form says of one answer. Raises RegquizError with a message for the marker."""
    blank = Decision(student=answer.student, box=answer.box, typed=answer.typed, paper=answer.paper)
    if form.get("do") == "unmark":
        return blank
    comment = "\n".join(line.strip() for line in form.get("comment", "").splitlines() if line.strip())
    if len(comment) > MOST_COMMENT_CHARACTERS:
        raise RegquizError(f"Not saved: a comment can have at most {MOST_COMMENT_CHARACTERS:,} characters.")
    read_as, marks, ticked = form.get("read_as", "").strip(), form.get("marks", "").strip(), form.getlist("point")
    if ticked and marks:
        raise RegquizError("Not saved: either tick points or give marks, not both.")
    if ticked and part.key.criteria:
        points = tuple(Fraction(1 if str(at) in ticked else 0) for at in range(len(part.key.criteria)))
        return replace(blank, points=points, comment=comment)
    if not (read_as or marks):
        what = "tick the points earned, or “None of these”" if part.key.needs_marker else "give a reading or marks"
        raise RegquizError(f"Not saved: {what}.")
    # The marks on show are rounded, so the same text stands for the same exact marks.
    if (given := answer.decision) and not read_as and marks == award_text(given, part, part.marks / part.box_count):
        return replace(blank, credit=given.credit, points=given.points, comment=comment)
    about = Listed(answer.student, answer.paper, answer.typed)
    return decision_from(Written(read_as, marks, comment), part, answer.box, about, decimal, "Not saved")


def store(
    exam: Assessment, decision: Decision, seen: Mapping[str, int], group: Sequence[AnswerToMark], by: str
) -> None:
    """Give the decision to each answer. `seen` has, by token, the last decision on it that the marker was shown."""
    with exam.writing("staff", f"marked {group[0].part}", by) as batch:
        for answer in group:
            earlier, known = decisions_on(exam.sitting.ledger, answer), seen[answer.token]
            if _says_nothing_new(decision, answer, earlier, known):
                continue
            # A signed decision replaces any earlier one by the same marker. If they made one in another tab that this
            # page did not show, this one is left unsigned, so that the two clash and neither is lost.
            has_unseen_own = any(each.id > known and each.entry.marker == by for each in earlier)
            about = {"student": answer.student, "paper": answer.paper, "typed": answer.typed}
            batch.add(replace(decision, **about, seen=known, marker="" if has_unseen_own else by))


def decisions_on(ledger: Ledger, answer: AnswerToMark) -> list[Recorded[Decision]]:
    about = answer.box, answer.paper, same_words(answer.typed)
    records = ledger.read(Decision, student=answer.student)
    return [each for each in records if (each.entry.box, each.entry.paper, same_words(each.entry.typed)) == about]


def _says_nothing_new(
    decision: Decision, answer: AnswerToMark, earlier: Sequence[Recorded[Decision]], known: int
) -> bool:
    """The form was sent twice, or was sent as it was shown in order to move on."""
    shown = Decisions([each for each in earlier if each.id <= known], answer.paper).about(answer.box, answer.typed)
    return answer.state == "marked" and substance(decision) in (substance(answer.decision), substance(shown.decision))
