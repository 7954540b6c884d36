"""Expression trees over a fixed operator table, and their value in rational arithmetic."""

import math
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cache, lru_cache
from typing import TYPE_CHECKING

import msgspec

if TYPE_CHECKING:
    from mpmath import MPContext

PRECISION_BITS = 200  # about 60 digits, for values that are not rational
MAGNITUDE_BITS = 3400  # values stay between about 1e-1000 and 1e1000
EXACT_BITS = 3 * MAGNITUDE_BITS  # a longer fraction is rounded, so that no step can be slow


class Node(msgspec.Struct, frozen=True, array_like=True):
    """An operator and its arguments. The leaves "constant" and "symbol" keep their content in `text`."""

    op: str
    args: "tuple[Node, ...]" = ()
    text: str = ""


class Undefined(ArithmeticError):
    """The expression has no value here; str() says why."""


class OutOfRange(Undefined):
    """There may be a value, but it is past the magnitude limit."""

    def __str__(self) -> str:
        return "it is too large or too small to work out"


def constant(value: Fraction | int) -> Node:
    return Node("constant", (), str(value))


def symbol(name: str) -> Node:
    return Node("symbol", (), name)


def symbols_in(node: Node) -> set[str]:
    if node.op == "symbol":
        return {node.text}
    return {name for arg in node.args for name in symbols_in(arg)}


def evaluate(node: Node, values: Mapping[str, Fraction]) -> Fraction:
    """The value: exact where it is rational, otherwise good to about 50 digits."""
    if node.op == "constant":
        return _constant_value(node.text)
    if node.op == "symbol":
        if node.text not in values:
            raise Undefined(f"{node.text} has no value")
        return values[node.text]
    if node.op == "pick":  # the options not picked need no value
        index = evaluate(node.args[0], values)
        if index.denominator != 1 or not 0 <= index < len(node.args) - 1:
            raise Undefined("there is no such option")
        return evaluate(node.args[1 + int(index)], values)
    try:
        return bounded(OPERATORS[node.op](*[evaluate(arg, values) for arg in node.args]))
    except ZeroDivisionError:
        raise Undefined("it divides by zero") from None


def bounded(value: Fraction) -> Fraction:
    """The value itself, rounded if it has too many digits, and refused past the magnitude limit."""
    above, below = value.numerator.bit_length(), value.denominator.bit_length()
    _check_magnitude(above - below)
    if above + below <= EXACT_BITS:
        return value
    unit = Fraction(2) ** (above - below - PRECISION_BITS)
    return round(value / unit) * unit


def _check_magnitude(bits: int) -> None:
    if abs(bits) > MAGNITUDE_BITS:
        raise OutOfRange


@lru_cache(maxsize=1024)
def _constant_value(text: str) -> Fraction:
    return bounded(Fraction(text))


@cache
def _context() -> "MPContext":
    from mpmath import MPContext

    context = MPContext()
    context.prec = PRECISION_BITS
    return context


def _approximate(function: str, *args: Fraction) -> Fraction:
    context = _context()
    result = getattr(context, function)(*[context.mpf(x.numerator) / x.denominator for x in args])
    if isinstance(result, context.mpc) or not context.isfinite(result):
        raise Undefined("a function is used outside its domain")
    negative, mantissa, exponent, length = result._mpf_
    _check_magnitude(exponent + length)
    whole = -int(mantissa) if negative else int(mantissa)
    return Fraction(whole << exponent) if exponent >= 0 else Fraction(whole, 1 << -exponent)


def _elementary(function: str, largest: float = math.inf) -> Callable[[Fraction], Fraction]:
    def apply(x: Fraction) -> Fraction:
        if abs(x) > largest:
            raise OutOfRange
        return _approximate(function, x)

    return apply


def _circular(function: str, zero_at: Fraction) -> Callable[[Fraction], Fraction]:
    """Sine or cosine, made exactly 0 where it should be, so that tan(pi/2) is undefined and not huge."""

    def apply(x: Fraction) -> Fraction:
        if x and abs(x) < 10**6:
            turns = x / _approximate("acos", Fraction(-1)) - zero_at
            if abs(turns - round(turns)) < abs(x) / 10**55:
                return Fraction(0)
        return _elementary(function, 1e15)(x)

    return apply


def _power(base: Fraction, exponent: Fraction) -> Fraction:
    if base == 0:
        if exponent < 0:
            raise ZeroDivisionError
        return Fraction(1 if exponent == 0 else 0)
    if base < 0 and exponent.denominator != 1:
        raise Undefined("it takes a root of a negative number")
    if abs(base) == 1:
        return base if exponent.numerator % 2 else Fraction(1)
    length = base.numerator.bit_length() + base.denominator.bit_length()
    if length * abs(exponent.numerator) <= EXACT_BITS:
        if exponent.denominator == 1:
            return base**exponent.numerator
        if exponent.denominator <= 12:
            root = _exact_root(base, exponent.denominator)
            if root is not None:
                return root**exponent.numerator
    if abs(exponent) > 10**30:
        raise OutOfRange
    return _approximate("power", base, exponent)


def _exact_root(value: Fraction, degree: int) -> Fraction | None:
    def whole_root(n: int) -> int:
        return math.isqrt(n) if degree == 2 else round(min(n, 10**300) ** (1 / degree))

    root = Fraction(whole_root(value.numerator), whole_root(value.denominator))
    return root if root**degree == value else None


def _logarithm(base: int) -> Callable[[Fraction], Fraction]:
    def apply(x: Fraction) -> Fraction:
        result = _approximate("log", x, Fraction(base))
        return Fraction(round(result)) if Fraction(base) ** round(result) == x else result

    return apply


def _sign(x: Fraction) -> Fraction:
    return x / abs(x) if x else x


def _position(values: tuple[Fraction, ...], best: Fraction) -> Fraction:
    if values.count(best) > 1:
        raise Undefined("there is a tie")
    return Fraction(values.index(best))


_sin, _cos = _circular("sin", Fraction(0)), _circular("cos", Fraction(1, 2))

OPERATORS: dict[str, Callable[..., Fraction]] = {
    "add": lambda first, *rest: sum(rest, first),
    "sub": lambda a, b: a - b,
    "mul": lambda first, *rest: math.prod(rest, start=first),
    "div": lambda a, b: a / b,
    "pow": _power,
    "neg": lambda x: -x,
    "abs": abs,
    "sign": _sign,
    "sqrt": lambda x: _power(x, Fraction(1, 2)),
    "exp": _elementary("exp", MAGNITUDE_BITS),
    "ln": _elementary("ln"),
    "log10": _logarithm(10),
    "log2": _logarithm(2),
    "min": lambda *xs: min(xs),
    "max": lambda *xs: max(xs),
    "argmin": lambda *xs: _position(xs, min(xs)),
    "argmax": lambda *xs: _position(xs, max(xs)),
    "sin": _sin,
    "cos": _cos,
    "tan": lambda x: _sin(x) / _cos(x),
    **{name: _elementary(name, MAGNITUDE_BITS) for name in ("sinh", "cosh")},
    **{name: _elementary(name) for name in ("tanh", "asin", "acos", "atan", "asinh", "acosh", "atanh")},
    "pi": lambda: _approximate("acos", Fraction(-1)),
    "e": lambda: _approximate("exp", Fraction(1)),
}
