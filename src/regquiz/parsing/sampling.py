"""Choose the points at which two formulas are compared: a few at random, and one in every piece between kinks.

A *kink* is a place where a formula bends, jumps or stops being defined. A *guide* is an expression that changes sign
at a kink or near one. Floats only steer the search: the formulas are compared in high precision at the points found.
"""

import math
import operator
import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import combinations, pairwise
from typing import Literal

from regquiz.parsing.tree import Node, Undefined, constant, evaluate, symbols_in

Domain = Literal["real", "positive", "unit"]
Point = dict[str, float]
Function = Callable[[Point], float]


def _sign(x: float) -> int:
    """0 for NaN, as for zero."""
    if x > 0:
        return 1
    return -1 if x < 0 else 0


_MAGNITUDES = (1e-100, 1e-6, 0.03, 0.7, 3.1, 40.0, 1e6, 1e100)
_GRIDS: dict[Domain, list[float]] = {
    "real": [*(-x for x in reversed(_MAGNITUDES)), *_MAGNITUDES],
    "positive": list(_MAGNITUDES),
    "unit": [1e-100, 1e-6, 0.03, 0.3, 0.55, 0.8, 0.97, 1 - 1e-15],
}
_SEARCH_STEPS = 400_000  # nodes evaluated; far more than any formula from a course needs
_MAX_PIECES = 200
_FLOAT_OPERATORS: dict[str, Callable[..., float]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": operator.truediv,
    "neg": operator.neg,
    "abs": abs,
    "sign": _sign,
    "ln": math.log,
    "min": min,
    "max": max,
}
_WAVES = ("sin", "cos", "tan")


def sample_points(formulas: Sequence[Node], domains: Mapping[str, Domain]) -> Iterator[Point]:
    rng = random.Random(0)
    nodes = list(dict.fromkeys(node for formula in formulas for node in _inside_out(formula)))
    # Two ratios of polynomials that agree at a random point agree everywhere; other functions can hide more.
    # Each entry gives one point, whose values are spread over that many powers of ten.
    decades = [1, 2, 4] if all(map(is_rational, nodes)) else [1, 1, 1, 2, 2, 3, 6, 12]
    if any(node.op in _WAVES for node in nodes):
        decades += [1, 2] * 6
    points = []
    for at, spread in enumerate(decades):
        points.append(
            {
                name: _draw(rng, domain, spread, negative=at > 0 and rng.random() < 0.5)
                for name, domain in domains.items()
            }
        )
        yield points[-1]
    if any(symbols_in(kink) for node in nodes for kink in _kinks(node)):
        guides = [guide for node in nodes for guide in (*_turning_points(node), *_kinks(node)) if symbols_in(guide)]
        yield from _Search(list(dict.fromkeys(guides)), domains).pieces(points)


def is_rational(node: Node) -> bool:
    """Whether the node's own operator keeps rational numbers rational."""
    if node.op == "pow":
        exponent = node.args[1].args[0] if node.args[1].op == "neg" else node.args[1]
        return exponent.op == "constant" and "/" not in exponent.text
    return node.op in ("constant", "symbol", "add", "sub", "mul", "div", "neg", "abs", "sign", "min", "max")


def _draw(rng: random.Random, domain: Domain, spread: int, negative: bool) -> float:
    size = 10 ** rng.uniform(-spread / 2, spread / 2)
    if domain == "unit":
        return size / (1 + size)
    return -size if negative and domain == "real" else size


def _inside_out(node: Node) -> Iterator[Node]:
    for arg in node.args:
        yield from _inside_out(arg)
    yield node


def _kinks(node: Node) -> list[Node]:
    """Expressions that change sign where the node bends, jumps or stops being defined."""
    if node.op in ("min", "max"):
        zero = constant(0)
        return [a if b == zero else b if a == zero else Node("sub", (a, b)) for a, b in combinations(node.args, 2)]
    if node.op in ("abs", "sign", "sqrt", "ln", "log10", "log2", "atan") or (
        node.op == "pow" and not is_rational(node)
    ):
        return [node.args[0]]
    if node.op in ("asin", "acos", "acosh", "atanh"):
        return [Node(op, (node.args[0], constant(1))) for op in ("sub", "add")]
    return []


def _turning_points(node: Node) -> list[Node]:
    """Factors, poles and the like, round which a kink's expression may change sign twice in a short way."""
    args = {"mul": node.args, "min": node.args, "max": node.args, "pow": node.args[:1], "div": node.args[1:]}
    return [arg for arg in args.get(node.op, ()) if arg.op in ("add", "sub")]


def _compiled(node: Node) -> Function:
    """The expression as a function of floats."""
    if node.op == "symbol":
        return operator.itemgetter(node.text)
    if not symbols_in(node):
        try:
            value = float(evaluate(node, {}))
        except (Undefined, OverflowError):
            value = math.nan
        return lambda point: value
    apply = _FLOAT_OPERATORS.get(node.op) or getattr(math, node.op)
    first, *rest = map(_compiled, node.args)
    if not rest:
        return lambda point: apply(first(point))
    for second in rest:
        first = _combined(apply, first, second)
    return first


def _combined(apply: Callable[[float, float], float], first: Function, second: Function) -> Function:
    return lambda point: apply(first(point), second(point))


def _value(function: Function, point: Point) -> float:
    try:
        return function(point)
    except (ArithmeticError, ValueError):
        return math.nan


def _between(low: float, high: float) -> float:
    """A point inside the interval, of ordinary size if the interval has one, and never a round number."""
    if high <= 0:
        return -_between(-high, -low)
    if low < 0:
        return _between(0, high)
    if high > 4 * low + 4:
        return 1.6180339 * low + 1.3247179
    return low + 0.5671432 * (high - low)


class _Search:
    """Walk from piece to piece along one symbol at a time. A piece is told by the signs of the guides."""

    def __init__(self, guides: list[Node], domains: Mapping[str, Domain]) -> None:
        self.domains = domains
        self.guides = [(_compiled(guide), symbols_in(guide), sum(1 for _ in _inside_out(guide))) for guide in guides]
        self.steps = 0

    def pieces(self, starts: list[Point]) -> Iterator[Point]:
        queue = list({self.signs(point): point for point in starts}.values())
        seen = {self.signs(point) for point in queue}
        lines = set()
        for start in queue:
            for name in self.domains:
                line = (name, *(value for other, value in start.items() if other != name))
                if line in lines:
                    continue
                lines.add(line)
                for point in self.along(start, name):
                    if self.steps > _SEARCH_STEPS or len(seen) > _MAX_PIECES:
                        return
                    if (signs := self.signs(point)) not in seen:
                        seen.add(signs)
                        queue.append(point)
                        yield point

    def signs(self, point: Point) -> tuple[int, ...]:
        self.steps += sum(size for _, _, size in self.guides)
        return tuple(_sign(_value(function, point)) for function, _, _ in self.guides)

    def along(self, start: Point, name: str) -> list[Point]:
        """A point between each two neighbouring kinks on the line through `start` along one symbol."""
        grid = _GRIDS[self.domains[name]]
        cuts: set[float] = set()
        point = dict(start)
        for function, names, size in self.guides:
            if name not in names or self.steps > _SEARCH_STEPS:
                continue

            def at(x: float, function: Function = function, size: int = size) -> float:
                self.steps += size
                point[name] = x
                return _value(function, point)

            # Inner guides come first, so their roots refine the grid for those that contain them.
            near = [cut * side for cut in cuts for side in (1 - 1e-13, 1 + 1e-13) if grid[0] < cut * side < grid[-1]]
            samples = [(x, at(x)) for x in sorted({*grid, *near})]
            for (low, below), (high, above) in pairwise(samples):
                if _sign(below) != _sign(above):  # a value lost to overflow has sign 0, and may hide a root
                    cuts.add(_root(at, low, below, high, above))
        if not cuts:
            return []
        edges = sorted({grid[0], grid[-1], *cuts})
        return [start | {name: _between(low, high)} for low, high in pairwise(edges) if high - low > 1e-14 * abs(high)]


def _root(function: Callable[[float], float], low: float, below: float, high: float, above: float) -> float:
    """Where the sign changes between `low` and `high`, at which the function's values are `below` and `above`."""
    if low < 0 < high:
        return 0.0
    guess = (low * above - high * below) / (above - below)  # most kinks are linear, and this finds them at once
    if below and above and low < guess < high and function(guess * (1 - 1e-14)) * function(guess * (1 + 1e-14)) < 0:
        return guess
    if math.isnan(below):
        low, below, high = high, above, low
    for _ in range(56):
        # The geometric mean, since the ends may be many powers of ten apart.
        middle = math.copysign(math.sqrt(abs(low)) * math.sqrt(abs(high)), high)
        value = function(middle)
        if _sign(value) == _sign(below):
            low = middle
        else:
            high = middle
    return high
