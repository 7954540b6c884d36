"""Answers made of numbers."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any, Self, SupportsFloat, TypeAlias

import numpy as np
from numpy.typing import NDArray

from regquiz import parsing
from regquiz.authoring.carry import Expr
from regquiz.authoring.part import Answer, Names
from regquiz.decimals import exact
from regquiz.kinds import Mistake, NumberKey, TableKey, Tolerance, VectorKey
from regquiz.parsing import DecimalMark, Node

# Room for three significant figures, worked from intermediate values kept to four.
DEFAULT_TOLERANCE = Tolerance(relative=Fraction(1, 100))

Numbers: TypeAlias = SupportsFloat | Iterable["Numbers"]


def _value(cell: SupportsFloat) -> Fraction:
    return cell.value if isinstance(cell, Expr) else exact(cell)


class _Numeric(Answer[Numbers]):
    def __init__(
        self,
        value: Numbers,
        *,
        abs_tol: SupportsFloat | None = None,
        rel_tol: SupportsFloat | None = None,
        marks: SupportsFloat = 1,
        mistakes: Mapping[str, Numbers | None] | None = None,
        credit: Mapping[str, SupportsFloat] | None = None,
    ) -> None:
        super().__init__(marks, mistakes, credit)
        cells = np.array(value, dtype=object)
        self.shape: tuple[int, ...] = cells.shape
        self._cells: list[SupportsFloat] = cells.ravel().tolist()
        self._values = tuple(map(_value, self._cells))
        self.tolerance = DEFAULT_TOLERANCE
        if abs_tol is not None or rel_tol is not None:
            self.tolerance = Tolerance(exact(abs_tol or 0), exact(rel_tol or 0))
        if min(self.tolerance.absolute, self.tolerance.relative) < 0:
            raise ValueError("a tolerance cannot be negative")

    def mistake(self, name: str, wrong: Numbers, credit: Fraction) -> Mistake:
        values = tuple(map(_value, np.array(wrong, dtype=object).ravel().tolist()))
        if len(values) != len(self._values):
            raise ValueError(f"mistake {name!r} has {len(values)} values, but the answer has {len(self._values)}")
        return Mistake(name, credit=credit, values=values)

    def _rules(self, names: Names) -> tuple[Node | None, ...]:
        if names is None:
            return ()
        rules = tuple(cell.rule(names) if isinstance(cell, Expr) else None for cell in self._cells)
        return rules if any(rules) else ()


class Number(_Numeric):
    """One number, accepted within the larger of `abs_tol` and `rel_tol` of the key. With neither, 1%."""

    @property
    def answer(self) -> Expr:
        """For working out later parts, which then follow through from what the student gave here."""
        return Expr(self._values[0], source=(self, 0))

    def key(self, names: Names) -> NumberKey:
        if self.shape:
            raise ValueError("a Number takes one value; use Vector or Table for several")
        return NumberKey(values=self._values, tolerance=self.tolerance, rules=self._rules(names))


class Integer(Number):
    """A whole number, which must be exact."""

    def key(self, names: Names) -> NumberKey:
        if self.shape or self._values[0].denominator != 1:
            raise ValueError("an Integer takes one whole number")
        return NumberKey(values=self._values, tolerance=Tolerance(), rules=self._rules(names), integer=True)


class _Several(_Numeric):
    @property
    def answer(self) -> NDArray[Any]:
        """An array of the same shape, for working out later parts with follow-through."""
        cells = [Expr(value, source=(self, position)) for position, value in enumerate(self._values)]
        return np.array(cells, dtype=object).reshape(self.shape)


class Vector(_Several):
    """A vector or a matrix, typed in one box. Every entry must be in range."""

    _names: tuple[str, ...] = ()

    def named(self, names: Sequence[str]) -> Self:
        """Let students label the entries with these names, as a pasted pandas or R printout does."""
        if (len(names),) != self.shape:
            raise ValueError("give one name for each entry")
        self._names = tuple(names)
        return self

    def key(self, names: Names) -> VectorKey:
        if len(self.shape) not in (1, 2) or not self._values:
            raise ValueError("a Vector takes a list of numbers, or a list of rows")
        rules = self._rules(names)
        return VectorKey(self.shape, self._names, values=self._values, tolerance=self.tolerance, rules=rules)


class Table(_Several):
    """A box for each cell, each earning its share. Give a list of rows, or a flat list for one row or column."""

    def __init__(
        self,
        value: Numbers,
        *,
        rows: Sequence[str],
        columns: Sequence[str],
        corner: str = "",
        abs_tol: SupportsFloat | None = None,
        rel_tol: SupportsFloat | None = None,
        marks: SupportsFloat = 1,
        mistakes: Mapping[str, Numbers | None] | None = None,
        credit: Mapping[str, SupportsFloat] | None = None,
    ) -> None:
        super().__init__(value, abs_tol=abs_tol, rel_tol=rel_tol, marks=marks, mistakes=mistakes, credit=credit)
        self._rows, self._columns, self._corner = tuple(rows), tuple(columns), corner
        self._grid = (len(rows), len(columns))
        if self.shape != self._grid and not (1 in self._grid and self.shape == (max(self._grid),)):
            raise ValueError(f"the values have shape {self.shape}, but the headings make {self._grid}")

    def key(self, names: Names) -> TableKey:
        rules = self._rules(names)
        return TableKey(
            self._rows, self._columns, self._corner, values=self._values, tolerance=self.tolerance, rules=rules
        )

    def split(self, typed: str, decimal: DecimalMark) -> Sequence[str]:
        if parsing.is_blank(typed):
            return super().split(typed, decimal)
        return [str(value) for value in parsing.read_vector(typed, self.shape, decimal).value]
