"""What each amendment does to a part and its mark."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

from msgspec.structs import replace

from regquiz.grading.amendments import Amendment
from regquiz.kinds import Key, Mark
from regquiz.model.marking import mark_part
from regquiz.model.paper import Part
from regquiz.parsing import DecimalMark, Unreadable


def amended_part(part: Part, amendments: Iterable[Amendment], decimal: DecimalMark) -> Part:
    for amendment in amendments:
        if amendment.action == "widen":
            part = replace(part, key=part.key.widened(amendment.tolerance))
        elif amendment.action == "rubric":
            part = part.with_point_value(amendment.point, amendment.marks)
        elif amendment.action == "rekey" and (keys := _keys_that_fit(part, amendment, decimal)):
            part = part.corrected(keys[0])
    return part


def amended_mark(
    part: Part, mark: Mark, texts: Sequence[str], amendments: Iterable[Amendment], decimal: DecimalMark
) -> Mark:
    """Later amendments act on the result of earlier ones, except that a mark set by hand stands."""
    accepted = [part]
    overrides_last = sorted(amendments, key=lambda each: each.action == "override")
    for amendment in overrides_last:
        if amendment.action == "accept":
            # Two doubtful statements in one selection may each be taken either way.
            bases = accepted if amendment.option and part.key.widget == "tick" else [part]
            keys = [key for base in bases for key in _keys_that_fit(base, amendment, decimal)]
            accepted += [replace(part, key=key) for key in keys]
            for key in keys:
                mark = _better(mark, mark_part(Part(part.name, part.marks, key), texts, decimal), amendment.note(part))
        elif amendment.action in ("credit", "override"):
            credit = Fraction(1) if amendment.action == "credit" else amendment.marks / part.marks
            mark = replace(mark, boxes=tuple(box.earning(credit, amendment.note()) for box in mark.boxes))
    return mark


def _better(mark: Mark, other: Mark, reason: str) -> Mark:
    """Box by box. If the other key makes the answer wholly right, any mistake that it had matched is forgotten."""
    boxes = tuple(
        replace(new, typed=old.typed, reason=reason) if new.credit > old.credit else old
        for old, new in zip(mark.boxes, other.boxes, strict=True)
    )
    return Mark(boxes, mark.out_of) if other.verdict == "correct" else replace(mark, boxes=boxes)


def other_keys(part: Part, amendment: Amendment, decimal: DecimalMark) -> list[Key]:
    """The keys that an "accept" or "rekey" names for this variant, if any. Raises Unreadable for a bad `answer`."""
    key = part.key
    if amendment.mistake:
        return [key.with_mistake(each) for each in part.mistakes if each.name == amendment.mistake]
    if amendment.option:
        return [each for option in key.options_with(amendment.option) for each in key.with_option(option)]
    return [key.with_answer(amendment.answer, decimal)]


def _keys_that_fit(part: Part, amendment: Amendment, decimal: DecimalMark) -> list[Key]:
    """A late student's paper may not offer the option that the amendment names."""
    try:
        return other_keys(part, amendment, decimal)
    except Unreadable:
        return []
