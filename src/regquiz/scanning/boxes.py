"""Reading every box on a straightened page. It is told what kind of answer each wants, never the answer."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from msgspec.structs import replace

from regquiz.kinds import NONE_OF_THESE, Key, NumericKey, VectorKey
from regquiz.model.layout import Area, PageLayout
from regquiz.model.paper import Paper
from regquiz.parsing import DecimalMark
from regquiz.scanning.ink import Ink
from regquiz.scanning.numbers import read_number
from regquiz.scanning.records import CellReading, Doubt
from regquiz.scanning.writing import Writing
from regquiz.store.rivals import Rivals

_LEAST_SPAN = 0.45  # a tick reaches across this share of its box; a smaller mark is where a pen rested
_FILLED = 0.8  # a box with ink on this share of its inside is filled in
# How near stray ink must be to concern a box, across and down, in points.
_NEAR_ANSWER = (16, 9)
_NEAR_EMPTY = (150, 22)
_NEAR_TICK = (30, 9)
_LEAST_DIGIT = 9  # pixels high

NOTHING = Rivals("")


def read_boxes(ink: Ink, page: PageLayout, paper: Paper, decimal: DecimalMark) -> Iterator[CellReading]:
    keys = {box: part.key for question in paper.questions for part in question.parts for box in question.boxes(part)}
    for box, group in groupby(sorted(page.answer_areas, key=lambda area: area.box), lambda area: area.box):
        areas = list(group)
        if areas[0].kind == "tick":
            yield CellReading(box, *_read_ticks(ink, areas, keys[box]))
            continue
        for area in areas:
            reading, doubt = _read_writing(ink, area, keys[box])
            yield CellReading(box, _with_commas(reading) if decimal == "comma" else reading, doubt, area.entry)


def _read_writing(ink: Ink, area: Area, key: Key) -> tuple[Rivals, Doubt | None]:
    if ink.is_obscured(area):
        return NOTHING, "obscured"
    darkness = ink.in_box(area)
    if darkness is None:
        if ink.strays_near(area.rect, *_NEAR_EMPTY):
            return NOTHING, "outside"
        return NOTHING, "faint" if ink.is_faint(area) else None
    if not isinstance(key, NumericKey) or (isinstance(key, VectorKey) and area.entry is None):
        return NOTHING, "for a person"
    writing = Writing.from_darkness(darkness)
    if writing.height < _LEAST_DIGIT:
        return NOTHING, "faint"
    reading, doubt = read_number(writing)
    if not doubt and ink.strays_near(area.rect, *_NEAR_ANSWER):
        return Rivals(reading.text), "outside"
    return reading, doubt


def _read_ticks(ink: Ink, areas: Sequence[Area], key: Key) -> tuple[Rivals, Doubt | None]:
    shares = {area.option: ink.share_of(area) for area in areas}
    ticked = {area.option: shares[area.option] for area in areas if ink.span_of(area) >= _LEAST_SPAN}
    reading = Rivals("; ".join(ticked))
    if any(map(ink.is_obscured, areas)):
        return reading, "obscured"
    if len(ticked) > 1 and key.widget != "tick":
        # Only one may be chosen. The lightest is proposed, since the others may have been scribbled out.
        return Rivals(min(ticked, key=ticked.__getitem__)), "two answers"
    if len(ticked) > 1 and NONE_OF_THESE in ticked:
        return reading, "two answers"
    # A box that is filled in among lightly ticked ones was probably scribbled out.
    if ticked and max(ticked.values()) > max(_FILLED, 1.6 * min(ticked.values())):
        return reading, "unclear tick"
    if any(shares[area.option] or ink.is_faint(area) for area in areas if area.option not in ticked):
        return reading, "faint"
    if any(ink.strays_near(area.rect, *(_NEAR_TICK if ticked else _NEAR_EMPTY)) for area in areas):
        return reading, "outside"
    return reading, None


def _with_commas(reading: Rivals) -> Rivals:
    """By hand, a point and a comma are both the decimal mark. It is stored as the exam would have it typed."""
    close, remote = (tuple(text.replace(".", ",") for text in texts) for texts in (reading.close, reading.remote))
    return replace(reading, text=reading.text.replace(".", ","), close=close, remote=remote)
