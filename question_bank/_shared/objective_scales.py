"""The constants that different books and programs put in front of the error and the penalty."""

from fractions import Fraction
from typing import NamedTuple


class Divisor(NamedTuple):
    """1, 2, n or 2n."""

    two: bool = False
    n: bool = False

    def value(self, rows: int) -> int:
        return (2 if self.two else 1) * (rows if self.n else 1)

    @property
    def latex(self) -> str:
        """Empty for 1."""
        return ("2" if self.two else "") + ("n" if self.n else "")

    def under(self, top: str) -> str:
        """A coefficient, in LaTeX. An empty top is 1."""
        return rf"\frac{{{top or 1}}}{{{self.latex}}}" if self.latex else top


class Scale(NamedTuple):
    """The objective RSS/error + strength × penalty/penalty."""

    error: Divisor
    penalty: Divisor

    def factor(self, rows: int) -> Fraction:
        """What turns this convention's strength into the λ of RSS + λ × penalty."""
        return Fraction(self.error.value(rows), self.penalty.value(rows))


ONE, TWO, N, TWO_N = Divisor(), Divisor(two=True), Divisor(n=True), Divisor(two=True, n=True)
PLAIN = Scale(ONE, ONE)
SAME_STRENGTH = [Scale(TWO, TWO), Scale(TWO_N, TWO_N)]
OTHER_STRENGTH = [Scale(TWO, ONE), Scale(ONE, TWO), Scale(N, ONE), Scale(TWO_N, ONE), Scale(N, TWO), Scale(TWO_N, TWO)]
