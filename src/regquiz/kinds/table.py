"""A table of numbers, with a box for each cell."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Self

from regquiz import parsing
from regquiz.kinds.base import AnswerGrid, Guesses, Widget
from regquiz.kinds.mark import Mistake
from regquiz.kinds.numeric import NumericKey, cell_guesses, rows_of
from regquiz.kinds.tolerance import shown
from regquiz.parsing import DecimalMark


class TableKey(NumericKey, frozen=True, tag="table"):
    """`values` runs row by row."""

    rows: tuple[str, ...]
    columns: tuple[str, ...]
    corner: str = ""

    @property
    def widget(self) -> Widget:
        return "grid"

    def how_to_answer(self) -> str:
        return f"Give each entry {self.tolerance.phrase()}."

    @property
    def box_suffixes(self) -> Sequence[str]:
        return [f".r{row + 1}c{column + 1}" for row in range(len(self.rows)) for column in range(len(self.columns))]

    def box_label(self, position: int) -> str:
        row, column = divmod(position, len(self.columns))
        return f"{self.rows[row]}, {self.columns[column]}"

    def grid(self, filled: bool = False) -> AnswerGrid:
        cells = self._printed(self.values) if filled else ["…"] * len(self.values)
        return AnswerGrid(self.corner, self.rows, self.columns, cells)

    def stated(self, mistake: Mistake | None = None) -> str:
        rows = rows_of(self._printed(mistake.values if mistake else self.values), len(self.columns))
        return ("; " if len(self.columns) > 1 else ", ").join(", ".join(row) for row in rows)

    def _printed(self, values: Sequence[Fraction]) -> list[str]:
        return [shown(value, self.tolerance).replace("-", "−") for value in values]

    def with_answer(self, text: str, decimal: DecimalMark = "auto") -> Self:
        if len(self.values) == 1:
            return self._with_values(self.read(text, decimal).value[-1:])
        return self._with_values(parsing.read_vector(text, (len(self.values),), decimal).value)

    @classmethod
    def guesses(cls, keys: Sequence[Self], printed: Sequence[Sequence[float]], to_be_known: bool) -> Guesses:
        possible = max(2, *(len(set(cell)) for cell in zip(*(key.values for key in keys), strict=True)))
        return Guesses(1 / possible, cell_guesses(keys))
