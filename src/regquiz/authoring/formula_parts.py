"""Answers that are formulas."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import SupportsFloat

from regquiz import parsing
from regquiz.authoring.part import Answer, Names
from regquiz.kinds import FormulaKey, Mistake
from regquiz.parsing import Domain, Node


class Formula(Answer[object]):
    """A formula in `symbols`, as text or a sympy expression. Any equal form is accepted.

    Symbols range over the reals, unless listed as `positive` or as `unit` (between 0 and 1).
    """

    def __init__(
        self,
        answer: object,
        *,
        symbols: Sequence[str],
        positive: Sequence[str] = (),
        unit: Sequence[str] = (),
        marks: SupportsFloat = 1,
        mistakes: Mapping[str, object] | None = None,
        credit: Mapping[str, SupportsFloat] | None = None,
    ) -> None:
        super().__init__(marks, mistakes, credit)
        if unknown := {*positive, *unit} - set(symbols):
            raise ValueError(f"{sorted(unknown)} must also be listed in symbols")
        self._domains: dict[str, Domain] = {
            name: "unit" if name in unit else "positive" if name in positive else "real" for name in symbols
        }
        self._answer = answer
        self._formula = _parse(answer, tuple(symbols))

    def key(self, names: Names) -> FormulaKey:
        latex = parsing.to_latex(self._formula) if isinstance(self._answer, str) else sympy_latex(self._answer)
        return FormulaKey(self._formula, latex, self._domains)

    def mistake(self, name: str, wrong: object, credit: Fraction) -> Mistake:
        return Mistake(name, credit=credit, formula=_parse(wrong, tuple(self._domains)))


@lru_cache(maxsize=1024)
def _parse(formula: object, symbols: tuple[str, ...]) -> Node:
    try:
        return parsing.read_formula(str(formula), symbols).value
    except parsing.Unreadable as problem:
        raise ValueError(f"the formula {str(formula)!r} cannot be read: {problem}") from None


@lru_cache(maxsize=1024)
def sympy_latex(expression: object) -> str:
    """As sympy prints it, with symbols spelled as they are in students' answers."""
    import sympy

    symbols = sympy.sympify(expression, strict=True).free_symbols
    names = {symbol: parsing.to_latex(parsing.symbol(symbol.name)) for symbol in symbols}
    return str(sympy.latex(expression, symbol_names=names, ln_notation=True))
