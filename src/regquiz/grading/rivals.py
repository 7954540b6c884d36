"""Whether a scanned reading may stand: it does only if none of its rivals would change the mark.

The key decides here what a person should see. It never changes what was read.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import combinations, product

from regquiz.kinds import Mark, VectorKey
from regquiz.model.paper import Part, Question
from regquiz.parsing import Unreadable, read_number
from regquiz.store.rivals import Rivals, joined

OPEN = "It could be read another way, which would change the mark."

Marks = Mapping[str, Mark]  # by the part's name
Swap = dict[int, str]  # other readings for some of a box's cells


def open_readings(
    question: Question,
    answers: Mapping[str, str],
    alternatives: Mapping[str, Sequence[Rivals]],
    mark: Callable[[Mapping[str, str]], Marks],
) -> dict[str, frozenset[int]]:
    """The boxes that must wait for a person, each with the positions of the cells in doubt.

    `mark` marks the question, with any amendments, and leaves out the parts that do not count.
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
        if part.name not in standing or standing[part.name].boxes[question.boxes(part).index(box)].credit < 1:
            for swap in _hopeful_swaps(part, cells):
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


def _hopeful_swaps(part: Part, cells: Sequence[Rivals]) -> Iterator[Swap]:
    """A vector earns nothing until all its cells are right, so its cells' rivals are tried together too."""
    readings = [cell.close + cell.remote for cell in cells]
    if isinstance(key := part.key, VectorKey):
        for target in (key.values, *(mistake.values for mistake in part.mistakes if mistake.credit)):
            yield _swap_towards(key, target, cells)
    yield from _single_swaps(readings)
    for first, second in combinations(range(len(cells)), 2):
        for one, other in product(readings[first][:1], readings[second][:1]):
            yield {first: one, second: other}


def _swap_towards(key: VectorKey, target: Sequence[Fraction], cells: Sequence[Rivals]) -> Swap:
    """The rivals that together give the target, or nothing if there are none."""
    swap = {}
    for at, (value, cell) in enumerate(zip(target, cells, strict=True)):
        readings = (cell.text, *cell.close, *cell.remote)
        fitting = next((text for text in readings if _fits(key, value, text)), None)
        if fitting is None:
            return {}
        if fitting != cell.text:
            swap[at] = fitting
    return swap


def _fits(key: VectorKey, target: Fraction, text: str) -> bool:
    try:
        return key.tolerance.accepts(target, read_number(text.replace(",", "."), "point").value[-1])
    except Unreadable:
        return False
