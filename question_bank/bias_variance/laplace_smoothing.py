from collections.abc import Mapping, Sequence
from fractions import Fraction

from numpy.random import Generator

from regquiz import Number, Table, Variant, datasets, require

from .._shared.picks import one_of


def draw(rng: Generator, setting: Mapping[str, Sequence[str]]) -> Variant:
    k = int(rng.integers(4, 7))
    names = setting["names"][:k]
    counts = datasets.small_integers(rng, k, 1, 12, distinct=True).tolist()
    seen, unseen = rng.permutation(k)[:2].tolist()
    counts[unseen] = 0
    n, count, alpha = sum(counts), counts[seen], Fraction(one_of(rng, [1, 2, 2, 4, 6]), 2)
    require(abs(Fraction(count * k, n) - 1) > 0.3, "smoothing hardly moves this estimate")

    def over(denominator: Fraction | int) -> list[Fraction]:
        return [(count + alpha) / denominator, alpha / denominator]

    a, b = datasets.small_integers(rng, 2, 2, 7, distinct=True).tolist()
    trials = int(rng.integers(4, 13))
    hits = int(rng.integers(trials + 1))
    after = (a + hits, b + trials - hits)
    mode, mean = Fraction(after[0] - 1, sum(after) - 2), Fraction(after[0], sum(after))
    frequency = Fraction(hits, trials)

    smoothed = Table(
        over(n + k * alpha),
        rows=[names[seen], names[unseen]],
        columns=["Smoothed probability"],
        marks=2,
        mistakes={"total_unchanged": over(n), "added_once": over(n + alpha), "seen_only": over(n + (k - 1) * alpha)},
        credit={"seen_only": 0.5},
    )
    return Variant(
        values={
            "names": names,
            "counts": counts,
            "k": k,
            "alpha": alpha,
            "seen": names[seen],
            "a": a,
            "b": b,
            "trials": trials,
            "hits": hits,
        },
        working={"n": n, "count": count, "unseen": names[unseen], "both": over(n + k * alpha), "after": after},
        parts={
            "raw": Number(Fraction(count, n), mistakes={"uniform": Fraction(1, k)}),
            "smoothed": smoothed,
            "mode": Number(mode, mistakes={"mean": mean, "no_prior": frequency}),
            "mean": Number(mean, mistakes={"mode": mode, "prior_only": Fraction(a, a + b)}),
        },
    )
