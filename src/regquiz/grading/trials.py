"""Telling the exam's own answers from students', so that a trial run never counts as marks."""

import re
from collections.abc import Sequence
from decimal import Decimal, InvalidOperation

from regquiz.collect.records import filled
from regquiz.grading.origins import origin_of
from regquiz.grading.sitting import Sitting
from regquiz.model.marking import right_answers
from regquiz.store.entries import Response

# A spreadsheet takes 3/7 for a date, and saves it as 07-Mar or 3/7/2027.
_FRACTION = re.compile(r"\d+/\d+")
_DATE = re.compile(r"\d+[-. ]+[^\W\d]{3}.*|[^\W\d]{3}[-. ]+\d+|\d+[-./]\d+[-./]\d+")


def is_trial(sitting: Sitting, rows: Sequence[Response]) -> bool:
    """It is staff/answers.csv, or says the same for everybody, however a spreadsheet has respelt the numbers."""
    folder, exam = sitting.folder, sitting.exam
    if rows[0].origin == origin_of(str(folder.answers_file.resolve()), folder):
        return True
    given = {row.student: filled(row) for row in rows}
    seats = [seat for seat in exam.seats if not seat.is_spare]
    if any(row.whole for row in rows) or any(seat.student.id not in given for seat in seats):
        return False
    for seat in seats:
        key: dict[str, str] = {}
        for question in sitting.copy(seat).paper.questions:
            key |= right_answers(question, exam.settings.decimal)
        own = given[seat.student.id]
        if not all(_is_respelt(own.get(box, ""), text) for box, text in key.items()):
            return False
    return True


def _is_respelt(given: str, key: str) -> bool:
    return _value(given) == _value(key) or bool(_FRACTION.fullmatch(key) and _DATE.fullmatch(given))


def _value(text: str) -> Decimal | str:
    try:
        number = Decimal(text.replace(",", "."))
    except InvalidOperation:
        return " ".join(text.split())
    return number if number.is_finite() else text
