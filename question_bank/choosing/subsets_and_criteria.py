import math
from collections.abc import Mapping
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from regquiz import Choice, Table, Variant, carry, datasets, fairness, require

from .._shared.mistakes import arising
from .._shared.picks import one_of

Subset = tuple[int, ...]

FEATURES = 4
SUBSETS = [subset for size in range(FEATURES + 1) for subset in combinations(range(FEATURES), size)]
SINGLES, PAIRS, TRIPLES = ([subset for subset in SUBSETS if len(subset) == size] for size in (1, 2, 3))
NAMES = {subset: ", ".join(f"$x_{j + 1}$" for j in subset) or "none" for subset in SUBSETS}
COEFFICIENTS = 3  # of a model with two features
DATA_SETS = 30  # drawn at once, since in most of them every search agrees


class Searches(NamedTuple):
    best: Subset
    first: Subset
    forward: Subset
    triple: Subset
    backward: Subset


def plan(rng: Generator) -> str:
    """The search that must miss the best pair."""
    return one_of(rng, ("forward", "backward"))


def rss_tables(rng: Generator, rows: int) -> list[dict[Subset, int]]:
    """The RSS of every subset, for several data sets with correlated features."""
    X = datasets.normal(rng, DATA_SETS, rows, FEATURES) @ datasets.normal(rng, DATA_SETS, FEATURES, FEATURES)
    y = X @ datasets.normal(rng, DATA_SETS, FEATURES, 1)
    y = y / y.std(axis=1, keepdims=True) + 0.45 * datasets.normal(rng, DATA_SETS, rows, 1)
    centred = np.concatenate([X, y], axis=2)
    centred -= centred.mean(axis=1, keepdims=True)
    # Eliminating a feature from the cross-products leaves those of the residuals, with the RSS in the corner.
    swept: dict[Subset, datasets.Floats] = {(): centred.transpose(0, 2, 1) @ centred}
    for subset in SUBSETS[1:]:
        before, j = swept[subset[:-1]], subset[-1]
        swept[subset] = before - before[:, :, [j]] * before[:, [j], :] / before[:, j, j, None, None]
    rss = np.column_stack([swept[subset][:, -1, -1] for subset in SUBSETS])
    rss *= rows * rng.uniform(20, 45) / rss[:, :1]
    return [dict(zip(SUBSETS, row, strict=True)) for row in np.rint(rss).astype(int).tolist()]


def search(rss: Mapping[Subset, int]) -> Searches | None:
    """None if any step is a close call."""

    def least(candidates: list[Subset]) -> Subset:
        return candidates[fairness.clear_winner(rss[subset] for subset in candidates)]

    try:
        first, triple = least(SINGLES), least(TRIPLES)
        forward = least([pair for pair in PAIRS if first[0] in pair])
        return Searches(least(PAIRS), first, forward, triple, least(list(combinations(triple, 2))))
    except fairness.Unfair:
        return None


def draw(rng: Generator, plan: str) -> Variant:
    rows = one_of(rng, (20, 24, 25, 30, 36, 40))
    for rss in rss_tables(rng, rows):
        found = search(rss)
        # The full model must have the least RSS as printed, since the last part says so.
        if found and getattr(found, plan) != found.best and rss[SUBSETS[-1]] < rss[found.triple]:
            return variant(rows, rss, found)
    raise fairness.Unfair("the planned search finds the best pair, or a step is a close call")


def variant(rows: int, rss: Mapping[Subset, int], found: Searches) -> Variant:
    variance = round(rss[SUBSETS[-1]] / (rows - FEATURES - 1), 1)
    require(variance >= 2, "the noise variance is too small to print")
    options = {pair: NAMES[pair] for pair in PAIRS}
    top_singles = tuple(sorted(single[0] for single in sorted(SINGLES, key=rss.__getitem__)[:2]))

    def stepwise(pair: Subset, **more: Subset) -> Choice:
        return Choice(pair, options=options, mistakes=arising(pair, {"best_pair": found.best, **more}))

    def scores(total: carry.Expr, count: int = COEFFICIENTS, log_base: float = math.e) -> list[carry.Expr]:
        misfit = rows * carry.ln(total / rows) / math.log(log_base)
        return [total / variance - rows + 2 * count, misfit + 2 * count, misfit + count * math.log(rows, log_base)]

    best = Choice(found.best, options=options)
    least = carry.pick(best.answer, [rss[pair] for pair in PAIRS])
    right = scores(least)
    criteria = Table(
        right,
        rows=["$C_p$", "AIC", "BIC"],
        columns=["Value"],
        corner="Criterion",
        abs_tol=0.2,
        marks=3,
        mistakes={"no_intercept": scores(least, count=COEFFICIENTS - 1), "base_ten": scores(least, log_base=10)},
        credit={"no_intercept": 0.5},
    )
    forward = stepwise(found.forward, top_singles=top_singles)
    return Variant(
        values={
            "n": rows,
            "variance": variance,
            "names": list(NAMES.values()),
            "totals": [rss[subset] for subset in SUBSETS],
        },
        working={
            "found": found,
            "name": NAMES,
            "rss": rss,
            "pairs": PAIRS,
            "misfit": rows * math.log(rss[found.best] / rows),
            "log_n": math.log(rows),
            "scores": right,
        },
        parts={"best": best, "forward": forward, "backward": stepwise(found.backward), "criteria": criteria},
    )
