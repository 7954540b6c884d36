"""A student's earlier answers, carried into later parts."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from regquiz import parsing
from regquiz.parsing import Node


def cell_name(part_name: str, position: int) -> str:
    """The symbol by which a rule refers to an earlier answer."""
    return f"{part_name}[{position}]"


@dataclass(frozen=True)
class Carried:
    """What some rules give from the student's own answers. `values` is empty while one of those awaits a person."""

    values: tuple[Fraction, ...]
    source: str  # such as "(a) and (b)"
    inputs: tuple[Fraction, ...] = ()


@dataclass
class Earlier:
    """A student's answers to the parts marked so far, by `cell_name`. `letters` has each part's letter on the paper."""

    values: dict[str, Fraction] = field(default_factory=dict)
    unread: set[str] = field(default_factory=set)
    # Zeros, or every box ticked: answers that leave no work for the next part, so carry no credit into it.
    trivial: set[str] = field(default_factory=set)
    letters: dict[str, str] = field(default_factory=dict)

    def record(self, part_name: str, values: Sequence[Fraction | int], start: int = 0, trivial: bool = False) -> None:
        for position, value in enumerate(values, start):
            self.values[cell_name(part_name, position)] = Fraction(value)
            if trivial:
                self.trivial.add(cell_name(part_name, position))

    def record_unread(self, part_name: str, count: int, start: int = 0) -> None:
        self.unread.update(cell_name(part_name, position) for position in range(start, start + count))

    def carry(self, *rules: Node | None) -> Carried | None:
        """None if there is no rule, or the earlier answers give nothing to follow."""
        needed = {name for rule in rules if rule for name in parsing.symbols_in(rule)}
        if not needed <= self.values.keys() | self.unread or needed <= self.trivial:
            return None
        parts = {name.partition("[")[0] for name in needed}
        source = " and ".join(sorted(f"({self.letters.get(part, part)})" for part in parts))
        if needed & self.unread:
            return Carried((), source)
        try:
            return Carried(
                tuple(parsing.evaluate(rule, self.values) for rule in rules if rule),
                source,
                tuple(self.values[name] for name in needed),
            )
        except parsing.Undefined:
            return None


def followed(source: str) -> str:
    return f"Follow-through: it follows from the answer given in {source}."


def awaiting(source: str) -> str:
    return f"Not the key, but it may follow from the answer in {source}, which could not be read."
