"""One handwritten number: how it reads, or why a person must look at it."""

import re

import numpy as np
from msgspec.structs import replace

from regquiz.scanning.crossing_out import is_crossed_out
from regquiz.scanning.decoding import decode
from regquiz.scanning.recogniser import Frames, recognise
from regquiz.scanning.records import Doubt
from regquiz.scanning.writing import MAY_PART_ANSWERS, PARTS_ANSWERS, VIEWS, Writing
from regquiz.store.rivals import Rivals

_LEADING_ZERO = re.compile(r"-?0\d")
_LONGEST = 16  # heights; no number is as long, and the recogniser's time grows with the length


def read_number(writing: Writing) -> tuple[Rivals, Doubt | None]:
    """The reading is only a proposal if there is a doubt."""
    if writing.width > _LONGEST * writing.height:
        return Rivals(""), "not a number"
    views = _views(writing)
    reading = decode(views)
    text = reading.text if reading else ""
    if is_crossed_out(writing, text, _looks_odd(views)):
        return Rivals(_last_answer(writing) or text), "crossed out"
    if reading is None:
        return Rivals(""), "not a number"
    if writing.is_stacked():
        return Rivals(text), "stacked"
    if writing.after_gap(PARTS_ANSWERS):
        return Rivals(_last_answer(writing)), "two answers"
    if _is_more_than_a_number(views, text) or _LEADING_ZERO.match(text):
        return Rivals(text), "not a number"
    if writing.count_digits() > len(text.strip("-").replace(".", "")):  # the recogniser passed over something
        return Rivals(text), "not a number"
    # A first attempt may have been struck out too lightly to notice.
    if last := _last_answer(writing):
        reading = replace(reading, remote=(*reading.remote, last))
    return reading, None


def _views(writing: Writing) -> list[Frames]:
    return [recognise(writing.picture(view)) for view in VIEWS]


def _last_answer(writing: Writing) -> str:
    """How the writing after the widest gap reads, if that may be an answer of its own."""
    rest = writing.after_gap(MAY_PART_ANSWERS)
    reading = decode(_views(rest)) if rest else None
    return reading.text if reading else ""


def _looks_odd(views: list[Frames]) -> bool:
    return bool(np.mean([view.unlike.max() for view in views]) > 0.6)


def _is_more_than_a_number(views: list[Frames], text: str) -> bool:
    signs = np.mean([view.signs.max() for view in views])
    strange = np.mean([view.unlike.sum() for view in views])
    return bool(signs > 0.4 or strange > max(1.5, 0.5 * len(text)))
