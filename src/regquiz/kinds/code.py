"""What a function that the student wrote returns for their inputs. Their own computer runs it; regquiz never does.

A starter saves a box's text as one line, `outputs: 1.5 -2` or `error: …`, with the function's source beneath it.
The numbers alone, typed as a vector, are an answer too.
"""

import math
from fractions import Fraction
from typing import Self

from regquiz.decimals import exact
from regquiz.kinds.base import Call, Marking, Widget
from regquiz.kinds.mark import NOTHING, BoxMark
from regquiz.kinds.vector import VectorKey
from regquiz.parsing import DecimalMark, Reading, Unreadable

OUTPUTS, ERROR = "outputs", "error"


class CodeKey(VectorKey, frozen=True, tag="code", kw_only=True):
    function: Call

    @property
    def widget(self) -> Widget:
        return "program"

    @property
    def call(self) -> Call:
        return self.function

    def how_to_answer(self) -> str:
        return f"Write `{self.function.signature}` in the starter. It must return {_numbers(len(self.values))}."

    def split_source(self, text: str) -> tuple[str, str]:
        result, _, source = text.strip().partition("\n")
        return (result.strip(), source.strip("\r\n")) if result.partition(":")[0] in (OUTPUTS, ERROR) else (text, "")

    def read(self, text: str, decimal: DecimalMark = "auto") -> Reading[tuple[Fraction, ...]]:
        """A failed run is plainly wrong and needs no review. So it is read as no values, with a text that says why."""
        status, _, rest = self.split_source(text)[0].partition(":")
        if status == ERROR:
            return Reading((), "an error", "")
        if status != OUTPUTS:
            try:
                return super().read(text, decimal)
            except Unreadable:
                raise Unreadable("it is not from a result file, which the starter's last cell saves") from None
        try:
            outputs = [float(each) for each in rest.split()]
        except ValueError:
            raise Unreadable("its line of outputs has been altered") from None
        if len(outputs) != len(self.values):
            return Reading((), _numbers(len(outputs)), "")
        if not all(map(math.isfinite, outputs)):
            return Reading((), "an infinite or undefined value", "")
        return Reading(tuple(map(exact, outputs)), "(" + ", ".join(f"{each:.6g}" for each in outputs) + ")", "")

    def _mark_reading(
        self, index: int, width: int, text: str, reading: Reading[tuple[Fraction, ...]], marking: Marking
    ) -> BoxMark:
        if not reading.value:
            reason = f"The function gave {reading.text}, and must return {_numbers(width)}."
            return BoxMark(text, "wrong", NOTHING, reading.text, reason)
        box = super()._mark_reading(index, width, text, reading, marking)
        return box if self.split_source(text)[1] else box.earning(box.credit, f"{box.reason} No code came with it.")

    def with_answer(self, text: str, decimal: DecimalMark = "auto") -> Self:
        return self._with_values(VectorKey.read(self, text, decimal).value)


def _numbers(count: int) -> str:
    return "one number" if count == 1 else f"{count} numbers"
