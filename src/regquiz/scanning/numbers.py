"""One handwritten number: how it reads, or why a person must look at it."""

import re

import numpy as np
from msgspec.structs import replace

from regquiz.scanning.decoding import decode
from regquiz.scanning.recogniser import Frames, recognise
from regquiz.scanning.records import Doubt
from regquiz.scanning.writing import VIEWS, Writing
from regquiz.store.rivals import Rivals

_LEADING_ZERO = re.compile(r"-?0\d")
_LOOPS = {"0": 1, "2": 1, "4": 1, "6": 1, "8": 2, "9": 1}  # the most that each digit is written with
# Gaps between digits, in heights of the writing.
_MAY_PART_ANSWERS = 0.3
_PARTS_ANSWERS = 0.52
_LONGEST = 16  # heights; no number is as long, and the recogniser's time grows with the length


def read_number(writing: Writing) -> tuple[Rivals, Doubt | None]:
    """The reading is only a proposal if there is a doubt."""
    if writing.ink.shape[1] > _LONGEST * writing.height:
        return Rivals(""), "not a number"
    views = _views(writing)
    reading = decode(views)
    if _is_crossed_out(writing, views) or (reading and _is_tangled(writing, reading.text)):
        return Rivals(_last_answer(writing) or (reading.text if reading else "")), "crossed out"
    if reading is None:
        return Rivals(""), "not a number"
    if writing.is_stacked():
        return Rivals(reading.text), "stacked"
    if writing.after_gap(_PARTS_ANSWERS):
        return Rivals(_last_answer(writing)), "two answers"
    if _is_more_than_a_number(views, reading.text) or _LEADING_ZERO.match(reading.text):
        return Rivals(reading.text), "not a number"
    if writing.count_digits() > len(reading.text.strip("-").replace(".", "")):  # the recogniser passed over something
        return Rivals(reading.text), "not a number"
    # A first attempt may have been struck out too lightly to notice.
    if last := _last_answer(writing):
        reading = replace(reading, remote=(*reading.remote, last))
    return reading, None


def _views(writing: Writing) -> list[Frames]:
    return [recognise(writing.line(view)) for view in VIEWS]


def _last_answer(writing: Writing) -> str:
    rest = writing.after_gap(_MAY_PART_ANSWERS)
    reading = decode(_views(rest)) if rest else None
    return reading.text if reading else ""


def _is_crossed_out(writing: Writing, views: list[Frames]) -> bool:
    """A short line may be only the bar of a 7 or a 4, so it needs some other sign."""
    if writing.is_struck_out(1.45) or writing.is_struck_out(1.2, crossings=2):
        return True
    if np.mean([view.unlike.max() for view in views]) > 0.6:
        return writing.is_struck_out(0.9)
    return writing.after_gap(_MAY_PART_ANSWERS) is not None and writing.is_struck_out(0.95, crossings=2)


def _is_tangled(writing: Writing, text: str) -> bool:
    """Whatever is drawn over a digit makes loops that the digit does not have."""
    spare = writing.count_loops() - sum(_LOOPS.get(character, 0) for character in text)
    return spare >= (1 if len(text) == 1 else 2)


def _is_more_than_a_number(views: list[Frames], text: str) -> bool:
    signs = np.mean([view.signs.max() for view in views])
    strange = np.mean([view.unlike.sum() for view in views])
    return bool(signs > 0.4 or strange > max(1.5, 0.5 * len(text)))
