"""What each amendment does to a part and its mark."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from msgspec.structs import replace

from regquiz.grading.amendments import Amendment
from regquiz.kinds import (
    Key,
    Mark,
)
from regquiz.model.marking import mark_part
from regquiz.model.paper import Part
from regquiz.parsing import DecimalMark


def widened(part: Part, amendments: Sequence[Amendment]) -> Part:
    for amendment in amendments:
        if amendment.action == "widen":
            part = replace(part, key=part.key.widened(amendment.tolerance))
    return part


def amended(
    part: Part, mark: Mark, texts: Sequence[str], amendments: Sequence[Amendment], decimal: DecimalMark
) -> Mark:
    """Later amendments act on the result of earlier ones, except that a mark set by hand stands."""
    accepted = [part]
    for amendment in sorted(amendments, key=lambda each: each.action == "override"):
        if amendment.action == "accept":
            # Two doubtful statements in one selection may each be taken either way.
            bases = accepted if amendment.option else [part]
            keys = [key for base in bases for key in other_keys(base, amendment, decimal)]
            accepted += [replace(part, key=key) for key in keys if all(key != each.key for each in accepted)]
            for key in keys:
                mark = _better(mark, mark_part(Part(part.name, part.marks, key), texts, decimal), amendment)
        elif amendment.action in ("credit", "override"):
            credit = Fraction(1) if amendment.action == "credit" else amendment.marks / part.marks
            boxes = tuple(box.earning(credit, amendment.note()) for box in mark.boxes)
            mark = replace(mark, boxes=boxes)
    return mark


def _better(mark: Mark, other: Mark, amendment: Amendment) -> Mark:
    boxes = tuple(
        replace(new, typed=old.typed, reason=amendment.note()) if new.credit > old.credit else old
        for old, new in zip(mark.boxes, other.boxes, strict=True)
    )
    return Mark(boxes, mark.out_of) if other.verdict == "correct" else replace(mark, boxes=boxes)


def other_keys(part: Part, amendment: Amendment, decimal: DecimalMark) -> Iterator[Key]:
    """The keys that an "accept" amendment adds to this variant, if any. Raises Unreadable for a bad `answer`."""
    key = part.key
    if amendment.mistake:
        yield from (key.with_mistake(each) for each in part.mistakes if each.name == amendment.mistake)
    elif amendment.option:
        for option in key.options_with(amendment.option):
            yield from key.with_option(option)
    else:
        yield key.with_answer(amendment.answer, decimal)
