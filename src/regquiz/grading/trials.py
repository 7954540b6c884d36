"""Telling the exam's own answers from students', so that a trial run never counts as marks.

A copy of the key that has been edited a little is a trial too. Students who are right still round in their own ways,
so a class does not repeat the key's long decimals throughout. But a few good scripts that were typed up by editing a
copy of the key would do so, and therefore a small table counts as real.
"""

import re
from collections.abc import Sequence
from decimal import Decimal, InvalidOperation
from enum import Enum, auto

from regquiz.collect.records import filled
from regquiz.grading.origins import origin_of
from regquiz.grading.respelling import became_date
from regquiz.grading.sitting import Sitting
from regquiz.model.exam import Seat
from regquiz.model.marking import right_answers
from regquiz.store.entries import Response

_FEWEST_KEY_ROWS, _LEAST_KEY_SHARE = 10, 0.8  # of an edited copy's rows, those that are still the key's
_FEWEST_LONG_DECIMALS = 3  # in a row that a student would hardly type exactly as the key does
_LONG_DECIMAL = re.compile(r"\d[.,]\d{3}|\d\d[.,]\d\d|\d{3}[.,]\d")
_ROWS_SAMPLED = 100


class Likeness(Enum):
    OWN_FILE = auto()  # staff/answers.csv itself, whatever it now holds
    COPY = auto()
    CLOSE = auto()  # most rows are the key's, but too few to tell
    NONE = auto()


def likeness_to_key(sitting: Sitting, rows: Sequence[Response]) -> Likeness:
    """`rows` are those of one table."""
    if rows[0].origin == origin_of(str(sitting.folder.answers_file.resolve()), sitting.folder):
        return Likeness.OWN_FILE
    if any(row.whole for row in rows):  # the key has no times, and one row for each student
        return Likeness.NONE
    by_student = {row.student: row for row in rows}
    seated = [
        (seat, by_student[seat.student.id])
        for seat in sitting.exam.seats
        if seat.student.id in by_student and not seat.is_spare
    ]
    # A copy may be older than the late students.
    first_seats = [seat for seat in sitting.exam.seats[: sitting.exam.first_seats or None] if not seat.is_spare]
    has_everyone = all(seat.student.id in by_student for seat in first_seats)
    if has_everyone and all(_says(row, _key(sitting, seat)) for seat, row in seated):
        return Likeness.COPY

    sample = seated[:: max(1, len(seated) // _ROWS_SAMPLED)]
    key_rows = sum(_is_telling(key := _key(sitting, seat)) and _says(row, key) for seat, row in sample)
    if key_rows >= max(_FEWEST_KEY_ROWS, _LEAST_KEY_SHARE * len(sample)):
        return Likeness.COPY
    return Likeness.CLOSE if key_rows > max(1, len(sample) / 2) else Likeness.NONE


def _key(sitting: Sitting, seat: Seat) -> dict[str, str]:
    """The seat's row of staff/answers.csv."""
    key: dict[str, str] = {}
    for question in sitting.copy(seat).paper.questions:
        key |= right_answers(question, sitting.exam.settings.decimal)
    return key


def _is_telling(key: dict[str, str]) -> bool:
    """Anybody who is right gives the same options and whole numbers, so those say nothing of where a row came from."""
    return sum(len(_LONG_DECIMAL.findall(text)) for text in key.values()) >= _FEWEST_LONG_DECIMALS


def _says(row: Response, key: dict[str, str]) -> bool:
    """However a spreadsheet has respelt the numbers."""
    cells = filled(row)
    return all(_is_respelt(cells.get(box, ""), text) for box, text in key.items())


def _is_respelt(given: str, key: str) -> bool:
    return _value(given) == _value(key) or became_date(key, given)


def _value(text: str) -> Decimal | str:
    try:
        number = Decimal(text.replace(",", "."))
    except InvalidOperation:
        return " ".join(text.split())
    return number if number.is_finite() else text
