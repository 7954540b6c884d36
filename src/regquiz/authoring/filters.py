"""How values print in question prose."""

import re
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import Any, SupportsFloat

import numpy as np

from regquiz import decimals
from regquiz.authoring.carry import Expr
from regquiz.authoring.formula_parts import sympy_latex
from regquiz.kinds.vector import matrix_latex
from regquiz.render.markup import SPANS

# Marks the sign of a printed number until `settle_signs` has seen what stands around it.
MINUS = "\N{SMALL HYPHEN-MINUS}"
_SPAN_OR_MINUS = re.compile(f"{SPANS}|{MINUS}", re.DOTALL)
_STARTS_WITH_NUMBER = re.compile(rf"\$?{MINUS}?\d")
_FRACTION = r"\\frac\{\d+\}\{\d+\}"
_NEEDS_BRACKETS = re.compile(
    rf"(?P<operator>(?:[-+*/)\d]|\\times|\\cdot|\\div|\\pm)\s*)(?P<negative>{MINUS}(?:{_FRACTION}|[\d.]*\d))"
    rf"|(?P<base>{MINUS}[\d.]*\d|{MINUS}?{_FRACTION})(?=\s*\^)"
)


def signed(text: str) -> str:
    return text.replace("-", MINUS)


def show(value: Any) -> str:
    """What << value >> prints: data in full, results to four figures, and arrays in brackets."""
    if isinstance(value, str):
        return value
    if isinstance(value, Expr):
        value = value.value
    if isinstance(value, int | np.integer):
        return signed(str(value))
    if isinstance(value, float | Fraction | np.floating):
        return signed(decimals.to_text(value))
    if isinstance(value, np.ndarray | list | tuple):
        return matrix(value) if len(value) and np.ndim(value[0]) else f"({', '.join(map(show, value))})"
    if value is None:
        raise ValueError("a printed value is None")
    return sympy_latex(value) if hasattr(value, "free_symbols") else str(value)


def settle_signs(text: str) -> str:
    """In maths, bracket a negative number after an operator or before a power. In prose, use a true minus sign."""

    def bracket(match: re.Match[str]) -> str:
        number = match["negative"] or match["base"]
        return (match["operator"] or "") + (rf"\left({number}\right)" if "frac" in number else f"({number})")

    def settle(match: re.Match[str]) -> str:
        if not _has_sign_or_power(match[0]):
            return match[0]
        if match.lastgroup in ("inline", "display"):
            return _NEEDS_BRACKETS.sub(bracket, match[0]).replace(MINUS, "-")
        return match[0].replace(MINUS, "-" if match.lastgroup else "−")

    return _SPAN_OR_MINUS.sub(settle, text) if _has_sign_or_power(text) else text


def _has_sign_or_power(text: str) -> bool:
    return MINUS in text or "}^" in text


def _each(print_one: Callable[..., str]) -> Callable[..., Any]:
    """Let a filter for one number take an array too."""

    def apply(value: Any, *settings: int) -> Any:
        if isinstance(value, np.ndarray | list | tuple):
            return [apply(item, *settings) for item in value]
        return print_one(value.value if isinstance(value, Expr) else value, *settings)

    return apply


@_each
def dp(value: SupportsFloat, places: int) -> str:
    return signed(decimals.to_places(value, places))


@_each
def sf(value: SupportsFloat, figures: int) -> str:
    return signed(decimals.to_figures(value, figures, pad=True))


@_each
def frac(value: SupportsFloat) -> str:
    """In lowest terms, for use inside maths."""
    number = decimals.exact(value)
    if number.denominator == 1:
        return show(number.numerator)
    return (MINUS if number < 0 else "") + rf"\frac{{{abs(number.numerator)}}}{{{number.denominator}}}"


@_each
def sci(value: SupportsFloat, figures: int = 3) -> str:
    """As a power of ten, for use inside maths."""
    if not float(value):
        return "0"
    digits, power = f"{float(value):.{figures - 1}e}".split("e")
    factor = "" if float(digits) == 1 else rf"{show(float(digits))} \times "
    return f"{factor}10^{{{int(power)}}}"


def aligned(values: Iterable[SupportsFloat]) -> list[str]:
    """A column of data, each value with as many decimal places as the longest needs."""
    texts = [decimals.to_figures(value, 15).partition(".") for value in values]
    places = max(len(fraction) for _, _, fraction in texts)
    return [signed(f"{whole}.{fraction:0<{places}}" if places else whole) for whole, _, fraction in texts]


def matrix(rows: Iterable[Any]) -> str:
    """A matrix, or a column if given a flat list, for use inside maths."""
    return matrix_latex([[show(cell) for cell in (row if np.ndim(row) else [row])] for row in rows])


def joined(items: Iterable[object], separator: str = ", ") -> str:
    return separator.join(map(show, items))


def listed(items: Iterable[object], last: str = "and") -> str:
    *most, final = [show(item) for item in items] or ["none"]
    return f"{', '.join(most)} {last} {final}" if most else final


def table(header: Sequence[object], *columns: Iterable[object]) -> str:
    """A Markdown table from its headings and one list for each column."""
    cells = [[show(cell) for cell in column] for column in columns]
    if len(header) != len(cells):
        raise ValueError(f"the table has {len(header)} headings but {len(cells)} columns")
    rule = ["--:" if all(map(_STARTS_WITH_NUMBER.match, column)) else ":--" for column in cells]
    return _lines([[show(cell) for cell in header], rule, *zip(*cells, strict=True)])


def across(header: Sequence[object], *rows: Iterable[object]) -> str:
    """A Markdown table lying on its side: each heading starts a row."""
    first, *rest = [[show(name), *map(show, row)] for name, row in zip(header, rows, strict=True)]
    if any(len(row) != len(first) for row in rest):
        raise ValueError("the table's rows differ in length")
    return _lines([first, [":--"] + ["--:"] * (len(first) - 1), *rest])


def _lines(rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


FILTERS = {
    "aligned": aligned,
    "dp": dp,
    "sf": sf,
    "frac": frac,
    "sci": sci,
    "matrix": matrix,
    "join": joined,
    "listed": listed,
}
GLOBALS = {"table": table, "across": across, "zip": zip, "enumerate": enumerate, "abs": abs}
