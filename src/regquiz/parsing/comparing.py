"""Decide whether two formulas are the same function and, if not, show a place where they differ."""

import random
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction

from regquiz.parsing.names import GREEK, name_key
from regquiz.parsing.printing import decimal_text, exact_text
from regquiz.parsing.sampling import Domain, is_rational, sample_points
from regquiz.parsing.tree import PRECISION_BITS, Node, OutOfRange, Undefined, constant, evaluate, symbols_in

Values = dict[str, Fraction]

_NOISE = Fraction(1, 2 ** (PRECISION_BITS - 40))
_EXACT_DEGREE = 24  # past this many factors, a rational value may have been rounded to keep it short


@dataclass(frozen=True)
class Counterexample:
    """Values of the symbols at which the formulas differ. `given` is None where it has no value."""

    values: Values
    key: Fraction
    given: Fraction | None

    def __str__(self) -> str:
        where = ", ".join(f"{GREEK.get(name_key(name), name)} = {exact_text(x)}" for name, x in self.values.items())
        digits = 4
        while (
            self.given is not None
            and digits < 60
            and decimal_text(self.key, digits) == decimal_text(self.given, digits)
        ):
            digits += 2
        theirs = "cannot be worked out" if self.given is None else f"gives {decimal_text(self.given, digits)}"
        opening = f"At {where}, your" if where else "Your"
        return f"{opening} formula {theirs}, but the right one gives {decimal_text(self.key, digits)}."


def counterexample(key: Node, given: Node, domains: Mapping[str, Domain]) -> Counterexample | None:
    """None if the formulas agree wherever the key has a value, isolated points such as z/|z| at 0 aside.

    Raises Undefined if the key has a value nowhere in the domains.
    """
    if key == given:
        return None
    used = symbols_in(key) | symbols_in(given)
    domains = {name: domains[name] for name in sorted(used, key=list(domains).index)}
    agreed, out_of_range = 0, []
    for point in sample_points((key, given), domains):
        values = {name: Fraction(x) for name, x in point.items()}
        try:
            right = evaluate(key, values)
        except Undefined:
            continue
        try:
            found = _difference(key, given, values, right)
        except OutOfRange:
            out_of_range.append(Counterexample(values, right, None))
            continue
        if found:
            return _friendliest(key, given, found, domains)
        agreed += 1
    # A right formula may overflow at extreme values, but not at most of them.
    if len(out_of_range) > agreed:
        return _friendliest(key, given, out_of_range[0], domains)
    if not agreed:
        raise Undefined("the key has no value for any values of its symbols")
    return None


def _difference(key: Node, given: Node, values: Values, right: Fraction) -> Counterexample | None:
    """The difference at this point, unless rounding could explain it.

    To find out, both formulas are *shaken*: worked out again with a small error put into every inexact step. A
    difference counts only if it is far larger than the change that this makes.
    """
    theirs = _value(given, values)
    if theirs == right:
        return None
    for seed, noise in ((0, _NOISE), (0, -_NOISE), (1, _NOISE)):
        rng = random.Random(seed)
        shaken_key, shaken_given = _shaken(key, rng, noise)[0], _shaken(given, rng, noise)[0]
        if (shaken_key, shaken_given) == (key, given):
            break
        other_right, other_theirs = _value(shaken_key, values), _value(shaken_given, values)
        if other_right is None or other_theirs is None:
            continue  # shaken over the edge of a domain; the opposite shake will tell
        if theirs is None or abs(theirs - right) <= 1000 * (abs(other_right - right) + abs(other_theirs - theirs)):
            return None
    return Counterexample(values, right, theirs)


def _value(node: Node, values: Values) -> Fraction | None:
    try:
        return evaluate(node, values)
    except OutOfRange:
        raise  # not the same as having no value
    except Undefined:
        return None


def _shaken(node: Node, rng: random.Random, noise: Fraction) -> tuple[Node, int]:
    """The tree with each inexact step off by far more than its rounding error, and its number of factors."""
    shaken = [_shaken(arg, rng, noise) for arg in node.args]
    # A leaf is one factor, and a very long constant counts as several.
    degree = sum(degree for _, degree in shaken) or 1 + len(node.text) // 100
    exact = is_rational(node)
    if node.op == "pow" and not symbols_in(node.args[1]):
        shaken[1] = node.args[1], 1  # a negative base needs its exponent to stay whole
    if node.op == "pow" and exact:
        degree = shaken[0][1] * abs(int(evaluate(node.args[1], {})))
    args = tuple(arg for arg, _ in shaken)
    if exact and degree <= _EXACT_DEGREE:
        return Node(node.op, args, node.text), degree

    def nudged(inner: Node) -> Node:
        return Node("mul", (inner, constant(1 + noise * rng.randint(1, 1000))))

    # A function rounds its argument too, which matters for ln(1 + tiny).
    args = (*map(nudged, args[:1]), *args[1:])
    return nudged(Node(node.op, args, node.text)), min(degree, _EXACT_DEGREE + 1)


def _friendliest(key: Node, given: Node, found: Counterexample, domains: Mapping[str, Domain]) -> Counterexample:
    """The same kind of difference at rounder values, which a student can check by hand."""
    for values in _rounder_points(found.values, domains):
        if not all(_is_within(domains[name], x) for name, x in values.items()):
            continue
        try:
            right = evaluate(key, values)
        except Undefined:
            continue
        try:
            friendly = _difference(key, given, values, right)
        except OutOfRange:
            friendly = Counterexample(values, right, None)
        if friendly and (friendly.given is None) == (found.given is None):
            return friendly
    return found


def _is_within(domain: Domain, x: Fraction) -> bool:
    return {"real": True, "positive": x > 0, "unit": 0 < x < 1}[domain]


def _rounder_points(values: Values, domains: Mapping[str, Domain]) -> Iterator[Values]:
    """Small whole numbers with the same signs, then the same point to more and more digits."""
    for sizes in ((3, 2, 1, 4), (1, 2, 3, 5), (2, 5, 4, 3), (5, 1, 2, 4)):
        yield {
            name: Fraction(sizes[at % 4] * (1 if x > 0 else -1), 10 if domains[name] == "unit" else 1)
            for at, (name, x) in enumerate(values.items())
        }
    for digits in range(1, 18):
        yield {name: Fraction(decimal_text(x, digits)) for name, x in values.items()}
