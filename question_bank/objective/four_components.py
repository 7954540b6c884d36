from collections.abc import Mapping
from itertools import combinations

from numpy.random import Generator

from regquiz import Selection, Variant, shuffled

from .._shared.picks import in_random_order, one_of

Method = Mapping[str, str]
Pair = tuple[Method, Method]
COMPONENTS = {"task": "Task", "structure": "Model structure", "score": "Score function", "optimiser": "Optimiser"}


def differences(first: Method, second: Method) -> tuple[str, ...]:
    return tuple(name for name in COMPONENTS if first[name] != second[name])


def comparison(rng: Generator, pair: Pair) -> Selection:
    key = differences(*pair)
    as_if_analytic = [{**m, "optimiser": "analytic"} if "L1" in m["score"] else m for m in pair]
    solved = differences(*as_if_analytic)
    return Selection(
        key,
        options=shuffled(rng, COMPONENTS),
        marks=2,
        mistakes={
            "new_structure": [*key, "structure"] if "score" in key and "structure" not in key else None,
            "lasso_analytic": solved if solved != key else None,
        },
    )


def draw(rng: Generator, setting: Mapping[str, list[Method]]) -> Variant:
    by_answer: dict[tuple[str, ...], list[Pair]] = {}
    for first, second in combinations(setting["methods"], 2):
        if "penalty" in first["score"] + second["score"]:
            by_answer.setdefault(differences(first, second), []).append((first, second))
    # The answers are drawn before the pairs, so that no set of ticks is the usual one.
    groups = in_random_order(rng, list(by_answer.values()))
    one, two = (one_of(rng, group) for group in groups[:2])
    return Variant(
        values={"one": one, "two": two},
        working={"components": COMPONENTS},
        parts={"first": comparison(rng, one), "second": comparison(rng, two)},
    )
