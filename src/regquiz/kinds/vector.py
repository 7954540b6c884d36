"""A vector or a matrix in one box."""

from collections import Counter
from collections.abc import Sequence
from decimal import Context
from fractions import Fraction
from statistics import fmean
from typing import Self

from regquiz import parsing
from regquiz.kinds.base import Guesses, Widget
from regquiz.kinds.follow_through import Earlier, awaiting, followed
from regquiz.kinds.mark import FULL, NOTHING, BoxMark, EntryMark
from regquiz.kinds.numeric import INSIDE, NumericKey, rows_of
from regquiz.kinds.tolerance import shown
from regquiz.parsing import DecimalMark, Reading


class VectorKey(NumericKey, frozen=True, tag="vector"):
    """`values` runs row by row. `names` lets a student label the entries in any order."""

    shape: tuple[int, ...]
    names: tuple[str, ...] = ()

    @property
    def widget(self) -> Widget:
        return "long"

    def how_to_answer(self) -> str:
        size, precision = " × ".join(map(str, self.shape)), self.tolerance.phrase()
        if len(self.shape) == 1:
            return f"Give the {size} entries in order, as in (a; b; …), each {precision}."
        return f"Give the {size} matrix row by row, as in ((a; b); (c; d)), each entry {precision}."

    def read(self, text: str, decimal: DecimalMark = "auto") -> Reading[tuple[Fraction, ...]]:
        return parsing.read_vector(text, self.shape, decimal, self.names)

    def _mark_box(self, index: int, box: BoxMark, given: Sequence[Fraction], earlier: Earlier) -> BoxMark:
        """A vector is one answer: every entry must be in range, of the key or else of what follows through."""
        outside = sum(not self.tolerance.accepts(*pair) for pair in zip(self.values, given, strict=True))
        if not outside:
            return box.earning(FULL, INSIDE)
        targets, source = list(self.values), ""
        for entry in range(len(self.rules)):
            if carried := self._carry(entry, earlier):
                if not carried.values:
                    return box.in_review(awaiting(carried.source))
                targets[entry], source = carried.values[0], carried.source
        if source and self._matches(targets, given):
            return box.earning(FULL, followed(source))
        return box.earning(NOTHING, f"Outside the accepted range in {outside} of {len(targets)} entries.")

    def entries(self, box: BoxMark) -> list[EntryMark]:
        if box.verdict not in ("wrong", "partial") or not 1 < len(box.values) == len(self.values):
            return []
        return [
            EntryMark(
                self._entry_label(at), _in_brief(given), shown(key, self.tolerance), self.tolerance.accepts(key, given)
            )
            for at, (key, given) in enumerate(zip(self.values, box.values, strict=True))
        ]

    def _entry_label(self, position: int) -> str:
        row, column = divmod(position, self.shape[-1])
        return f"Entry {position + 1}" if len(self.shape) == 1 else f"Row {row + 1}, column {column + 1}"

    def _typed(self, values: Sequence[Fraction], decimal: DecimalMark) -> list[str]:
        comma = "; " if decimal == "comma" else ", "
        rows = [f"({comma.join(row)})" for row in rows_of(super()._typed(values, decimal), self.shape[-1])]
        return rows if len(self.shape) == 1 else [f"({comma.join(rows)})"]

    def latex(self, values: Sequence[Fraction]) -> str:
        if len(self.shape) == 1:
            return super().latex(values)
        return matrix_latex(rows_of([shown(value, self.tolerance) for value in values], self.shape[1]))

    def with_answer(self, text: str, decimal: DecimalMark = "auto") -> Self:
        return self._with_values(self.read(text, decimal).value)

    @classmethod
    def guesses(cls, keys: Sequence[Self], printed: Sequence[Sequence[float]], to_be_known: bool) -> Guesses:
        ranges = [key.ranges for key in keys]

        def score(guess: Sequence[float]) -> float:
            return fmean(all(abs(g - v) <= m for g, (v, m) in zip(guess, each, strict=True)) for each in ranges)

        usual = Counter(tuple(value for value, _ in each) for each in ranges).most_common(20)
        scores = [("commonest answer", score(guess)) for guess, _ in usual]
        scores.append(("zero", score([0.0] * len(ranges[0]))))
        return Guesses(1 / max(2, len({key.values for key in keys})), scores)


def _in_brief(value: Fraction) -> str:
    """Not through a float, which a typed number may overflow."""
    return f"{Context(prec=7).divide(value.numerator, value.denominator):g}"


def matrix_latex(rows: Sequence[Sequence[str]]) -> str:
    return r"\begin{pmatrix}" + r" \\ ".join(" & ".join(row) for row in rows) + r"\end{pmatrix}"
