"""Marking numbers, vectors and tables: the key first, then follow-through, then the named mistakes."""

import re
from collections.abc import Sequence
from fractions import Fraction

from regquiz.marking.follow_through import Carried, Earlier, awaiting, followed
from regquiz.marking.mark import FULL, NOTHING, BoxMark, Mark, named
from regquiz.marking.reading import read_numbers, set_aside
from regquiz.model.keys import Mistake, NumericKey, Tolerance, VectorKey
from regquiz.model.paper import Part
from regquiz.parsing import DecimalMark, Unreadable, is_blank

INSIDE, OUTSIDE = "Within the accepted range.", "Outside the accepted range."
_ABSURD = 100  # times the key
_PER_CENT = re.compile(r"[%％٪]|per ?cent", re.IGNORECASE)


def mark_numbers(part: Part, key: NumericKey, texts: Sequence[str], decimal: DecimalMark, earlier: Earlier) -> Mark:
    width = len(key.values) // len(texts)
    boxes: list[BoxMark] = []
    for index, text in enumerate(texts):
        if is_blank(text):
            boxes.append(set_aside(text))
            continue
        try:
            reading = read_numbers(key, text, decimal)
        except Unreadable as problem:
            earlier.record_unread(part.name, width, index * width)
            boxes.append(set_aside(text, problem))
            continue
        given = reading.value[-width:]  # of a chain such as 3/7 ≈ 0.429, the last
        box = BoxMark(text, "wrong", NOTHING, reading.text, OUTSIDE, given)
        if isinstance(key, VectorKey):
            box = _mark_vector(key, box, given, earlier)
        else:
            box = _mark_cell(key, index, box, reading.value, earlier)
        earlier.record(part.name, given, index * width, trivial=not any(given))
        boxes.append(box)

    mistake, explained = _likeliest_mistake(part.mistakes, key.tolerance, boxes)
    if mistake is None:
        return Mark(tuple(boxes), part.marks)
    for index in explained:
        boxes[index] = boxes[index].earning(mistake.credit, named(mistake))
    return Mark(tuple(boxes), part.marks, mistake.name, mistake.feedback)


def _mark_cell(key: NumericKey, index: int, box: BoxMark, chain: Sequence[Fraction], earlier: Earlier) -> BoxMark:
    def judge(target: Fraction, reason: str) -> BoxMark | None:
        inside = [key.tolerance.accepts(target, value) for value in chain]
        if all(inside):
            return box.earning(FULL, reason)
        if any(inside):
            return box.in_review("The values given as equal disagree.")
        return None

    if mark := judge(key.values[index], INSIDE):
        return mark
    if _PER_CENT.search(box.typed) and key.tolerance.accepts(key.values[index], 100 * chain[-1]):
        return box.in_review("The per cent sign may only repeat the unit asked for.")
    if key.rules and (carried := _carry(key, index, earlier)):
        if not carried.values:
            return box.in_review(awaiting(carried.source))
        if mark := judge(carried.values[0], followed(carried.source)):
            return mark
    return box


def _mark_vector(key: VectorKey, box: BoxMark, given: Sequence[Fraction], earlier: Earlier) -> BoxMark:
    """A vector is one answer: every entry must be in range, of the key or else of what follows through."""
    outside = sum(not key.tolerance.accepts(*pair) for pair in zip(key.values, given, strict=True))
    if not outside:
        return box.earning(FULL, INSIDE)
    targets, source = list(key.values), ""
    for index in range(len(key.rules)):
        if carried := _carry(key, index, earlier):
            if not carried.values:
                return box.in_review(awaiting(carried.source))
            targets[index], source = carried.values[0], carried.source
    if source and _matches(key.tolerance, targets, given):
        return box.earning(FULL, followed(source))
    reason = f"Outside the accepted range in {outside} of {len(targets)} entries."
    return box.earning(NOTHING, reason)


def _carry(key: NumericKey, index: int, earlier: Earlier) -> Carried | None:
    """An absurdly large answer swamps whatever is added to it, and writing it again shows no work."""
    carried = earlier.carry(key.rules[index])
    if carried and carried.values and abs(result := carried.values[0]) > _ABSURD * (1 + abs(key.values[index])):
        return None if any(key.tolerance.accepts(result, value) for value in carried.inputs) else carried
    return carried


def _likeliest_mistake(
    mistakes: Sequence[Mistake], tolerance: Tolerance, boxes: Sequence[BoxMark]
) -> tuple[Mistake | None, list[int]]:
    """The mistake that explains most of the wrong boxes, and those boxes. The right ones settle a tie.

    One wrong cell in ten matching is chance, not a diagnosis.
    """
    wrong = [index for index, box in enumerate(boxes) if box.verdict == "wrong"]
    best: tuple[Mistake | None, list[int]] = (None, [])
    best_fit = (0, 0)
    for mistake in mistakes if wrong else ():
        width = len(mistake.values) // len(boxes)
        fitting = [
            index
            for index, box in enumerate(boxes)
            if box.values and _matches(tolerance, mistake.values[index * width : (index + 1) * width], box.values)
        ]
        explained = [index for index in fitting if index in wrong]
        if 2 * len(explained) >= len(wrong) and (fit := (len(explained), len(fitting))) > best_fit:
            best, best_fit = (mistake, explained), fit
    return best


def _matches(tolerance: Tolerance, targets: Sequence[Fraction], given: Sequence[Fraction | int]) -> bool:
    return all(tolerance.accepts(target, Fraction(value)) for target, value in zip(targets, given, strict=True))
