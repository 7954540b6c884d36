"""An answer that the student's own function works out."""

import keyword
import re
from collections.abc import Mapping
from fractions import Fraction
from typing import SupportsFloat

import numpy as np

from regquiz.authoring.numeric_parts import Numbers, Vector
from regquiz.authoring.part import Names
from regquiz.kinds import Call, CodeKey, Input

MOST_OUTPUTS = 200
MOST_INPUTS = 20_000  # numbers in one argument
# A program rounds nothing, so this need only allow for another method of solving.
TOLERANCE = Fraction(1, 10_000)
_RESERVED = {"function", "repeat", "next", "TRUE", "FALSE", "NULL", "NA", "NaN", "Inf", "inputs", "np"}


class Code(Vector):
    """The number, or list of numbers, that the function called `name` must return when it is given `inputs`.

    `inputs` has its arguments in order, by name. Each is a number, a list of them, or a list of rows.
    """

    def __init__(
        self,
        value: Numbers,
        name: str,
        inputs: Mapping[str, object],
        *,
        abs_tol: SupportsFloat | None = None,
        rel_tol: SupportsFloat | None = None,
        marks: SupportsFloat = 1,
        mistakes: Mapping[str, Numbers | None] | None = None,
        credit: Mapping[str, SupportsFloat] | None = None,
    ) -> None:
        if abs_tol is None and rel_tol is None:
            abs_tol = rel_tol = TOLERANCE
        super().__init__(value, abs_tol=abs_tol, rel_tol=rel_tol, marks=marks, mistakes=mistakes, credit=credit)
        self.shape = self.shape or (1,)
        if len(self.shape) > 1 or not 1 <= self.shape[0] <= MOST_OUTPUTS:
            # Python lists a matrix by rows, and R by columns.
            raise ValueError(f"a function must return a number, or a flat list of up to {MOST_OUTPUTS}")
        for each in (name, *inputs):
            if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", each) or keyword.iskeyword(each) or each in _RESERVED:
                raise ValueError(f"{each!r} cannot be a name in both Python and R. Choose another")
        self._call = Call(name, tuple(_input(*each) for each in inputs.items()))

    def key(self, names: Names) -> CodeKey:
        rules = self._rules(names)
        return CodeKey(self.shape, function=self._call, values=self._values, tolerance=self.tolerance, rules=rules)


def _input(name: str, given: object) -> Input:
    array = np.asarray(given)
    array = array if array.dtype.kind in "iu" else array.astype(float) + 0.0
    if array.ndim > 2 or not 1 <= array.size <= MOST_INPUTS or not np.isfinite(array).all():
        raise ValueError(
            f"the input {name} must be a number, a list or a list of rows, with 1 to {MOST_INPUTS} numbers"
        )
    return Input(name, array.shape, tuple(array.ravel().tolist()))
