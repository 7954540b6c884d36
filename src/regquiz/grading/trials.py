"""Telling the exam's own answers from students', so that a trial run never counts as marks."""

from collections.abc import Sequence
from decimal import Decimal, InvalidOperation

from regquiz.collect.records import filled
from regquiz.grading.origins import origin_of
from regquiz.grading.respelling import became_date
from regquiz.grading.sitting import Sitting
from regquiz.model.marking import right_answers
from regquiz.store.entries import Response


def is_trial(sitting: Sitting, rows: Sequence[Response]) -> bool:
    """It is staff/answers.csv, or says the same for everybody, however a spreadsheet has respelt the numbers."""
    folder, exam = sitting.folder, sitting.exam
    if rows[0].origin == origin_of(str(folder.answers_file.resolve()), folder):
        return True
    given = {row.student: filled(row) for row in rows}
    # A copy may be older than the late students.
    first = [seat for seat in exam.seats[: exam.first_seats or None] if not seat.is_spare]
    if any(row.whole for row in rows) or any(seat.student.id not in given for seat in first):
        return False
    for seat in (each for each in exam.seats if each.student.id in given and not each.is_spare):
        key: dict[str, str] = {}
        for question in sitting.copy(seat).paper.questions:
            key |= right_answers(question, exam.settings.decimal)
        own = given[seat.student.id]
        if not all(_is_respelt(own.get(box, ""), text) for box, text in key.items()):
            return False
    return True


def _is_respelt(given: str, key: str) -> bool:
    return _value(given) == _value(key) or became_date(key, given)


def _value(text: str) -> Decimal | str:
    try:
        number = Decimal(text.replace(",", "."))
    except InvalidOperation:
        return " ".join(text.split())
    return number if number.is_finite() else text
