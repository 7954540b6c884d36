"""What each amendment does to a part and its mark."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from msgspec.structs import replace

from regquiz import parsing
from regquiz.grading.amendments import Amendment
from regquiz.marking import Mark, mark_part
from regquiz.marking.reading import read_numbers, read_options
from regquiz.model.keys import (
    ChoiceKey,
    FormulaKey,
    Key,
    MatchingKey,
    NumberKey,
    NumericKey,
    OptionKey,
    SelectionKey,
    Tolerance,
)
from regquiz.model.paper import Part
from regquiz.parsing import DecimalMark


def widened(part: Part, amendments: Sequence[Amendment]) -> Part:
    for amendment in amendments:
        if amendment.action == "widen" and isinstance(part.key, NumericKey):
            old, new = part.key.tolerance, amendment.tolerance
            part = part.with_tolerance(Tolerance(max(old.absolute, new.absolute), max(old.relative, new.relative)))
    return part


def amended(
    part: Part, mark: Mark, texts: Sequence[str], amendments: Sequence[Amendment], decimal: DecimalMark
) -> Mark:
    """Later amendments act on the result of earlier ones, except that a mark set by hand stands."""
    accepted = [part]
    for amendment in sorted(amendments, key=lambda each: each.action == "override"):
        if amendment.action == "accept":
            # Two doubtful statements in one selection may each be taken either way.
            bases = accepted if amendment.option and isinstance(part.key, SelectionKey) else [part]
            keys = [key for base in bases for key in other_keys(base, amendment, decimal)]
            accepted += [replace(part, key=key) for key in keys]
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
        for mistake in part.mistakes:
            if mistake.name == amendment.mistake:
                yield replace(key, formula=mistake.formula) if mistake.formula else _with_values(key, mistake.values)
    elif amendment.option:
        if isinstance(key, OptionKey):
            yield from _either_way(key, amendment.option)
    elif isinstance(key, FormulaKey):
        yield replace(key, formula=parsing.read_formula(amendment.answer, tuple(key.domains), decimal).value)
    elif isinstance(key, MatchingKey):
        yield _with_values(key, parsing.read_sequence(amendment.answer, key.labels, len(key.items), decimal).value)
    elif isinstance(key, OptionKey):
        yield _with_values(key, read_options(key, amendment.answer, decimal).value)
    elif isinstance(key, NumericKey):
        if part.box_count > 1:
            yield _with_values(key, parsing.read_vector(amendment.answer, (part.box_count,), decimal).value)
        else:
            values = read_numbers(key, amendment.answer, decimal).value
            yield _with_values(key, values[-1:] if isinstance(key, NumberKey) else values)


def _with_values(key: Key, values: Sequence[Fraction | int]) -> Key:
    if isinstance(key, OptionKey):
        return replace(key, answer=tuple(map(int, values)))
    return replace(key, values=tuple(map(Fraction, values)))


def options_with(key: OptionKey, words: str) -> list[int]:
    """Pools are shuffled, so an amendment finds its option (or item to match) by its words, not its letter."""
    candidates = key.items if isinstance(key, MatchingKey) else key.options
    wanted = " ".join(words.casefold().split())
    return [
        at
        for at, option in enumerate(candidates)
        if (wanted in option.text.casefold() if option.text else wanted == option.label.casefold())
    ]


def _either_way(key: OptionKey, words: str) -> Iterator[Key]:
    for at in options_with(key, words):
        if isinstance(key, ChoiceKey):
            yield replace(key, answer=(at,))
        elif isinstance(key, SelectionKey):
            yield replace(key, answer=tuple(sorted(set(key.answer) ^ {at})))
        elif isinstance(key, MatchingKey):
            for option in range(len(key.options)):
                yield replace(key, answer=(*key.answer[:at], option, *key.answer[at + 1 :]))
