"""Whether a scanned reading may stand: it does only if none of its rivals would change the mark.

The key decides here what a person should see. It never changes what was read.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import combinations

from regquiz.kinds import Mark, NumericKey, Tolerance
from regquiz.model.paper import Part, Question
from regquiz.parsing import symbols_in
from regquiz.store.rivals import Rivals, joined

OPEN = "It could be read another way, which would change the mark."

Marks = Mapping[str, Mark]  # by the part's name
Swap = dict[int, str]  # other readings for some of a box's cells


def open_readings(
    question: Question,
    answers: Mapping[str, str],
    alternatives: Mapping[str, Sequence[Rivals]],
    mark: Callable[[Mapping[str, str]], Marks],
    *,
    has_other_keys: bool,
) -> dict[str, frozenset[int]]:
    """The boxes that must wait for a person, each with the positions of the cells in doubt.

    `mark` marks the question, with any amendments, and leaves out the parts that do not count. `has_other_keys`
    says whether an amendment accepts answers that the question does not list.
    """
    scanned = [(part, box) for part in question.parts for box in question.boxes(part) if box in alternatives]
    if not scanned:
        return {}
    standing = mark(answers)

    def marks_with(part: Part, box: str, swap: Swap) -> Marks:
        cells = [swap.get(at, cell.text) for at, cell in enumerate(alternatives[box])]
        return mark({**answers, box: joined(part.key, cells)})

    found = {}
    for part, box in scanned:
        cells, doubted = alternatives[box], set[int]()
        for swap in _single_swaps([cell.close for cell in cells]):
            if not swap.keys() <= doubted and _differs(marks_with(part, box, swap), standing):
                doubted |= swap.keys()
        position = question.boxes(part).index(box)
        if part.name not in standing or standing[part.name].boxes[position].credit < 1:
            swaps = _swaps_to_credit(part, position, cells)
            if has_other_keys or part.key.carry_rules or _feeds_lost_marks(question, part, standing):
                swaps += _any_swaps(cells)
            for swap in swaps:
                if doubted.isdisjoint(swap) and _gains(marks_with(part, box, swap), standing):
                    doubted |= swap.keys()
        if doubted:
            found[box] = frozenset(doubted)
    return found


def _differs(marks: Marks, standing: Marks) -> bool:
    return any(_credits(marks[name]) != _credits(mark) for name, mark in standing.items())


def _gains(marks: Marks, standing: Marks) -> bool:
    return any(
        new > old
        for name, mark in standing.items()
        for new, old in zip(_credits(marks[name]), _credits(mark), strict=True)
    )


def _credits(mark: Mark) -> list[Fraction]:
    return [box.credit for box in mark.boxes]


def _single_swaps(readings: Sequence[Sequence[str]]) -> Iterator[Swap]:
    return ({at: text} for at, texts in enumerate(readings) for text in texts)


def _feeds_lost_marks(question: Question, part: Part, standing: Marks) -> bool:
    """Whether a later answer that is not right could follow through from this one."""
    later = (each for each in question.parts if each.name in standing)
    rules = (
        rule for each in later if standing[each.name].verdict in ("wrong", "partial") for rule in each.key.carry_rules
    )
    return any(name.startswith(f"{part.name}[") for rule in rules for name in symbols_in(rule))


def _any_swaps(cells: Sequence[Rivals]) -> list[Swap]:
    """Each rival by itself, and the likeliest of any two cells together."""
    readings = [cell.close + cell.remote for cell in cells]
    firsts = [(at, texts[0]) for at, texts in enumerate(readings) if texts]
    return [*_single_swaps(readings), *map(dict, combinations(firsts, 2))]


def _swaps_to_credit(part: Part, position: int, cells: Sequence[Rivals]) -> list[Swap]:
    """The rivals that give the key, or a mistake that earns credit. Finding them needs no marking, which is slow."""
    if not isinstance(key := part.key, NumericKey):
        return []
    own = slice(position * len(cells), (position + 1) * len(cells))
    targets = (key.values, *(mistake.values for mistake in part.mistakes if mistake.credit))
    return [swap for target in targets if (swap := _swap_towards(key.tolerance, target[own], cells))]


def _swap_towards(tolerance: Tolerance, target: Sequence[Fraction], cells: Sequence[Rivals]) -> Swap:
    """Nothing unless every cell can be made to fit."""
    swap = {}
    for at, (value, cell) in enumerate(zip(target, cells, strict=True)):
        low, high = value - tolerance.around(value), value + tolerance.around(value)
        readings = (cell.text, *cell.close, *cell.remote, *([str(value)] if cell.illegible else []))
        fitting = next(
            (text for text in readings if (given := _value(text)) is not None and low <= given <= high), None
        )
        if fitting is None:
            return {}
        if fitting != cell.text:
            swap[at] = fitting
    return swap


@lru_cache(maxsize=4096)
def _value(text: str) -> Fraction | None:
    top, _, bottom = text.replace(",", ".").partition("/")
    try:
        return Fraction(top) / Fraction(bottom) if bottom else Fraction(top)
    except (ValueError, ZeroDivisionError):
        return None
