"""Marking a question part by part, so that later parts can follow through. Exams and practice both mark here."""

from collections.abc import Collection, Mapping, Sequence

from regquiz.kinds import Earlier, Mark, Marking
from regquiz.model.paper import Part, Question
from regquiz.parsing import DecimalMark


def mark_question(
    question: Question, answers: Mapping[str, str], decimal: DecimalMark = "auto", unread: Collection[str] = ()
) -> list[Mark]:
    """A mark for each part, in order. `answers` has the typed text by box name; a missing box is blank.

    The boxes named in `unread` wait for a person whatever they hold, and so does what may follow from them.
    """
    earlier = Earlier(letters={part.name: question.letter(part.name) for part in question.parts})
    marks = []
    for part in question.parts:
        boxes = question.boxes(part)
        waiting = [position for position, box in enumerate(boxes) if box in unread]
        marking = Marking(part.name, part.marks, part.mistakes, decimal, earlier, waiting)
        marks.append(part.key.mark([answers.get(box, "") for box in boxes], marking))
    return marks


def mark_part(part: Part, texts: Sequence[str], decimal: DecimalMark = "auto") -> Mark:
    """A part on its own, with a text for each box."""
    return part.key.mark(texts, Marking(part.name, part.marks, part.mistakes, decimal))


def right_answers(question: Question, decimal: DecimalMark = "auto") -> dict[str, str]:
    return {
        box: text
        for part in question.parts
        for box, text in zip(question.boxes(part), part.typed(decimal=decimal), strict=True)
    }
