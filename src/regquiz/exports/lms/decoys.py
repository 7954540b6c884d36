"""A choice among computed answers, for a part that a platform cannot take typed.

It offers the key and the named mistakes. Decoys, which are altered copies of those, make up the number.
"""

import hashlib
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import product, takewhile

from regquiz import parsing
from regquiz.exports.lms.tasks import Alternative, ChoiceBox, Task
from regquiz.kinds import FULL, NOTHING, FormulaKey, Mistake, VectorKey
from regquiz.model.marking import mark_part
from regquiz.model.paper import Part
from regquiz.parsing import Domain, Node

Vector = tuple[Fraction, ...]

LEAST_ALTERNATIVES, MOST_ALTERNATIVES = 5, 9
_STEPS_WITHOUT_ADDING, _MOST_STEPS = 20, 200
_OPPOSITE = {"add": "sub", "sub": "add", "min": "max", "max": "min", "exp": "ln", "ln": "exp"}


def lot(*seed: object) -> bytes:
    """A sort key that looks random, and is the same on every run."""
    return hashlib.sha256(repr(seed).encode()).digest()


def formula_choice(part: Part, key: FormulaKey, seed: str, platform: str, withheld: Sequence[Mistake] = ()) -> Task:
    """The mistakes that are `withheld` are not offered. The same goes for `vector_choice`."""
    named = tuple(mistake.formula for mistake in part.mistakes if mistake.formula)
    # The key is printed as the others are, not as its author laid it out.
    alternatives = [Alternative(_shown(key.formula), FULL)] + [
        Alternative(_shown(mistake.formula), mistake.credit, mistake.feedback)
        for mistake in part.mistakes
        if mistake.formula and mistake not in withheld
    ]
    missing = LEAST_ALTERNATIVES - len(alternatives)
    for formula in _wrong_formulas((key.formula, *named), tuple(key.domains.items()), missing):
        alternatives.append(Alternative(_shown(formula), NOTHING))
    return _choice(part, alternatives, seed, f"{platform} cannot mark a formula")


@lru_cache(maxsize=1024)
def _shown(formula: Node) -> str:
    return rf"$\displaystyle {parsing.to_latex(formula)}$"


def vector_choice(part: Part, key: VectorKey, seed: str, platform: str, withheld: Sequence[Mistake] = ()) -> Task:
    def text(values: Sequence[Fraction]) -> str:
        return f"${key.latex(values)}$"

    alternatives: dict[str, Alternative] = {}
    offered: list[Vector] = []

    def offer(values: Vector, credit: Fraction = NOTHING, feedback: str = "") -> None:
        if text(values) not in alternatives:
            alternatives[text(values)] = Alternative(text(values), credit, feedback)
            offered.append(values)

    def offer_until(is_enough: Callable[[], bool], decoys: Iterable[Vector]) -> None:
        for values in takewhile(lambda _: not is_enough(), decoys):
            if not _our_credit(part, Mistake("decoy", values=values)):
                offer(values)

    offer(key.values, FULL)
    for mistake in part.mistakes:
        if (credit := _our_credit(part, mistake)) < 1 and mistake not in withheld:
            offer(mistake.values, credit, mistake.feedback)
    known = [key.values, *(mistake.values for mistake in part.mistakes)]
    offer_until(lambda: len(offered) >= LEAST_ALTERNATIVES, _wrong_vectors(known, seed))

    # Mistakes that each spoil a few entries would all point to the key. So one answer, drawn by lot, is made the
    # one that the rest most resemble.
    def likeness(values: Vector) -> int:
        """How many of the offered answers' entries it shares."""
        return sum(a == b for other in offered for a, b in zip(values, other, strict=True))

    centre = min(offered, key=lambda values: lot(seed, values))
    offer_until(
        lambda: centre == key.values or likeness(centre) > likeness(key.values) or len(offered) >= MOST_ALTERNATIVES,
        _near(centre, key.values),
    )
    reason = f"{platform} cannot mark several numbers as one answer"
    return _choice(part, list(alternatives.values()), seed, reason)


def _our_credit(part: Part, mistake: Mistake) -> Fraction:
    """The share of the part that regquiz gives for this mistake."""
    mark = mark_part(part, part.typed(mistake))
    return sum((box.credit for box in mark.boxes), Fraction(0)) / len(mark.boxes)


def _choice(part: Part, alternatives: list[Alternative], seed: str, reason: str) -> Task:
    box = ChoiceBox(tuple(sorted(alternatives, key=lambda each: lot(seed, each.text))))
    change = f"is a choice among the key, its named mistakes and altered copies of them, since {reason}"
    return Task(part, "Work out the answer, then choose it from this list.", (box,), changes=(change,))


def _wrong_vectors(known: list[Vector], seed: str) -> Iterator[Vector]:
    """Each alteration is made to the mistakes as well, so that the key is not the one that all the rest resemble."""
    rng = random.Random(seed)
    for step in range(1, _MOST_STEPS):
        at, factor = rng.randrange(len(known[0])), rng.choice([Fraction(2), Fraction(1, 2), Fraction(-1)])
        # Multiplying cannot alter entries that are zero, or nearly so. Later steps also add ever larger amounts.
        shift = 0 if step < _STEPS_WITHOUT_ADDING else rng.choice([-1, 1]) * 2 ** (step - _STEPS_WITHOUT_ADDING)
        altered = [(*each[:at], factor * each[at] + shift, *each[at + 1 :]) for each in known]
        fresh = [each for each in altered if each not in known]
        known = known + fresh if len(known) < 4 * LEAST_ALTERNATIVES else known
        yield from rng.sample(fresh, len(fresh))


def _near(centre: Vector, key: Vector) -> Iterator[Vector]:
    """Copies of `centre` with one entry altered: where possible, one that it shares with the key."""
    places = range(len(centre))
    shared = [at for at in places if centre[at] and centre[at] == key[at]] or places
    for factor in map(Fraction, ("2", "1/2", "3/2", "3/4", "3", "1/4")):
        yield from ((*centre[:at], factor * centre[at], *centre[at + 1 :]) for at in shared)


@lru_cache(maxsize=1024)
def _wrong_formulas(known: tuple[Node, ...], domains: tuple[tuple[str, Domain], ...], wanted: int) -> list[Node]:
    """Mistakes and earlier alterations are altered too, so that the rest do not all point to the key."""
    formulas, symbols = list(known), [name for name, _ in domains]

    def is_new(candidate: Node) -> bool:
        try:
            return bool(parsing.counterexample(candidate, formulas[0], dict(domains))) and all(
                parsing.counterexample(formula, candidate, dict(domains)) for formula in formulas
            )
        except parsing.Undefined:
            return False

    def candidates(count: int) -> Iterator[Node]:
        sources = sorted(formulas, key=lambda node: lot(count, parsing.to_text(node)))
        # Alterations that keep the length come first, or the key would be the shortest.
        for alter, source in product((_same_size, _larger), sources):
            yield from sorted(alter(source, symbols), key=lambda node: lot(parsing.to_text(node)))
        # As a last resort, the key plus a constant.
        yield from (Node("add", (known[0], parsing.constant(count + step))) for step in range(1, len(known) + 9))

    for count in range(wanted):
        formulas.append(next(filter(is_new, candidates(count))))
    return formulas[len(known) :]


def _same_size(node: Node, symbols: Sequence[str]) -> Iterator[Node]:
    """Copies with one symbol, constant or operation changed."""
    if node.op == "symbol":
        yield from (parsing.symbol(name) for name in symbols if name != node.text)
    elif node.op == "constant":
        yield parsing.constant(2 * Fraction(node.text))
    elif node.op in _OPPOSITE and (node.op != "add" or len(node.args) == 2):
        yield Node(_OPPOSITE[node.op], node.args)
    elif node.op == "div" and node.args[0] != parsing.constant(1):
        yield Node("div", node.args[::-1])
    for at, arg in enumerate(node.args):
        for altered in _same_size(arg, symbols):
            if altered not in node.args:  # x - x and x / x are plainly wrong
                yield Node(node.op, (*node.args[:at], altered, *node.args[at + 1 :]))


def _larger(node: Node, symbols: Sequence[str]) -> Iterator[Node]:
    two = parsing.constant(2)
    yield from (Node("mul", (two, node)), Node("div", (node, two)), Node("pow", (node, two)))
    yield from (Node("add", (node, parsing.symbol(name))) for name in symbols)
