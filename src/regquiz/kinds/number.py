"""One number."""

from collections import Counter
from collections.abc import Iterator, Sequence
from random import Random
from typing import Self

from regquiz.kinds.base import Guesses, Magnitude, Widget
from regquiz.kinds.mark import BoxMark
from regquiz.kinds.numeric import NumericKey, cell_guesses
from regquiz.kinds.tolerance import Tolerance, accepted_range, shown
from regquiz.parsing import DecimalMark


class NumberKey(NumericKey, frozen=True, tag="number"):
    integer: bool = False

    @property
    def widget(self) -> Widget:
        return "short"

    def how_to_answer(self) -> str:
        return "Give a whole number." if self.integer else f"Give your answer {self.tolerance.phrase()}."

    def accepted(self) -> str:
        if self.tolerance == Tolerance():
            return ""
        low, high = accepted_range(self.values[0], self.tolerance)
        return f"Accepted: {low} to {high}.".replace("-", "−")

    def with_answer(self, text: str, decimal: DecimalMark = "auto") -> Self:
        return self._with_values(self.read(text, decimal).value[-1:])

    @property
    def takes_tolerance(self) -> bool:
        """Counts are always exact."""
        return not self.integer

    def oddities(self, boxes: Sequence[BoxMark]) -> Iterator[str]:
        yield from super().oddities(boxes)
        yield from (f"`{box.read_as}`" for box in boxes if box.is_astray)

    def magnitude(self) -> Magnitude:
        return Magnitude(float(self.values[0]), shown(self.values[0], self.tolerance).replace("-", "−"))

    @classmethod
    def guesses(cls, keys: Sequence[Self], printed: Sequence[Sequence[float]], to_be_known: bool) -> Guesses:
        scores = list(cell_guesses(keys))
        copied: Counter[int] = Counter()
        for key, numbers in zip(keys, printed, strict=True):
            ((value, margin),) = key.ranges
            copied.update(at for at, number in enumerate(numbers) if abs(number - value) <= margin)
        # Reading a value off a table is a fair task, so long as it is not usually in the same place.
        if (share := max(copied.values(), default=0) / len(keys)) > 0.5:
            scores.append(("copied number", share))
        return Guesses(1 / max(2, len({key.values for key in keys})), scores)

    def slip(self, rng: Random, decimal: DecimalMark) -> list[str]:
        return [str(self.values[0] + rng.choice((-2, -1, 1, 2)))] if self.integer else super().slip(rng, decimal)
