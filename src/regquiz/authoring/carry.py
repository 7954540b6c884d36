"""Arithmetic on earlier answers. One formula gives both a key and its follow-through rule."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import SupportsFloat

from regquiz import parsing
from regquiz.decimals import exact
from regquiz.kinds import cell_name
from regquiz.parsing import Node


@dataclass(frozen=True, eq=False)
class Expr:
    """A value that remembers which earlier answers it was worked from."""

    value: Fraction
    op: str = "constant"
    args: tuple["Expr", ...] = ()
    source: tuple[object, int] | None = None  # the part, and the position in its answer

    def __float__(self) -> float:
        return float(self.value)

    def __add__(self, other: SupportsFloat) -> "Expr":
        return apply("add", self, other)

    def __radd__(self, other: SupportsFloat) -> "Expr":
        return apply("add", other, self)

    def __sub__(self, other: SupportsFloat) -> "Expr":
        return apply("sub", self, other)

    def __rsub__(self, other: SupportsFloat) -> "Expr":
        return apply("sub", other, self)

    def __mul__(self, other: SupportsFloat) -> "Expr":
        return apply("mul", self, other)

    def __rmul__(self, other: SupportsFloat) -> "Expr":
        return apply("mul", other, self)

    def __truediv__(self, other: SupportsFloat) -> "Expr":
        return apply("div", self, other)

    def __rtruediv__(self, other: SupportsFloat) -> "Expr":
        return apply("div", other, self)

    def __pow__(self, other: SupportsFloat) -> "Expr":
        return apply("pow", self, other)

    def __rpow__(self, other: SupportsFloat) -> "Expr":
        return apply("pow", other, self)

    def __neg__(self) -> "Expr":
        return apply("neg", self)

    def __abs__(self) -> "Expr":
        return apply("abs", self)

    def rule(self, names: Mapping[int, str]) -> Node | None:
        """The frozen rule, or None if no earlier answer is used. `names` has each earlier part's name by id()."""
        if self.source:
            part, position = self.source
            if id(part) not in names:
                raise ValueError("it uses the answer of a part that does not come before it in the Markdown file")
            return parsing.symbol(cell_name(names[id(part)], position))
        rules = [arg.rule(names) for arg in self.args]
        if not any(rules):
            return None
        return Node(
            self.op, tuple(rule or parsing.constant(arg.value) for rule, arg in zip(rules, self.args, strict=True))
        )


def lift(value: SupportsFloat) -> Expr:
    return value if isinstance(value, Expr) else Expr(exact(value))


def apply(op: str, *operands: SupportsFloat) -> Expr:
    args = tuple(map(lift, operands))
    step, names = _one_step(op, len(args))
    return Expr(parsing.evaluate(step, {name: arg.value for name, arg in zip(names, args, strict=True)}), op, args)


@cache
def _one_step(op: str, count: int) -> tuple[Node, list[str]]:
    """The operator applied to so many symbols, and their names. Keys are then worked out just as rules are."""
    names = [str(position) for position in range(count)]
    return Node(op, tuple(map(parsing.symbol, names))), names


def sqrt(value: SupportsFloat) -> Expr:
    return apply("sqrt", value)


def ln(value: SupportsFloat) -> Expr:
    return apply("ln", value)


def exp(value: SupportsFloat) -> Expr:
    return apply("exp", value)


def sign(value: SupportsFloat) -> Expr:
    return apply("sign", value)


def largest(*values: SupportsFloat) -> Expr:
    return apply("max", *values)


def smallest(*values: SupportsFloat) -> Expr:
    return apply("min", *values)


def shrink(value: SupportsFloat, cut: SupportsFloat) -> Expr:
    """Soft thresholding: moved `cut` towards zero, stopping there."""
    return sign(value) * largest(abs(lift(value)) - cut, 0)


def position_of_least(values: Iterable[SupportsFloat]) -> Expr:
    """As a Choice's answer, this follows the student's own values."""
    return apply("argmin", *values)


def position_of_greatest(values: Iterable[SupportsFloat]) -> Expr:
    return apply("argmax", *values)


def pick(position: SupportsFloat, values: Iterable[SupportsFloat]) -> Expr:
    """`pick(choice.answer, errors)` is the error at the option that the student chose."""
    return apply("pick", position, *values)
