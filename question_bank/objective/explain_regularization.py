from numpy.random import Generator

from regquiz import Variant

from .._shared.cases import errors_of, whole, word
from .._shared.picks import coin, either_sign, in_random_order


def plan(rng: Generator) -> bool:
    """Whether the objective prefers the candidate that fits the training data more closely."""
    return coin(rng)


def draw(rng: Generator, plan: bool) -> Variant:
    state, noise = word(rng, "overfits underfits neither"), whole(rng, 6, 40)
    lasso, lam = coin(rng), whole(rng, 2, 6)
    large, small = [whole(rng, 4, 8), -whole(rng, 3, 6)], [whole(rng, 1, 3), either_sign(rng, 1, 2)]
    penalties = [sum(abs(w) if lasso else w**2 for w in slopes) for slopes in (large, small)]
    # No candidate can beat least squares, whose training MSE is up to three times the noise on dozens of rows.
    extra, rss = lam * (penalties[0] - penalties[1]), whole(rng, 150 * noise, 200 * noise)
    gain = round(extra * (rng.uniform(1.3, 1.8) if plan else rng.uniform(0.4, 0.7)))
    fits = in_random_order(rng, [(large, rss, penalties[0]), (small, rss + gain, penalties[1])])
    slopes, errors, charged = zip(*fits, strict=True)
    totals = [error + lam * penalty for error, penalty in zip(errors, charged, strict=True)]
    return Variant(
        {
            "noise": noise,
            **errors_of(rng, state, noise),
            "lasso": lasso,
            "lam": lam,
            "slopes": slopes,
            "errors": errors,
            "raised": coin(rng),
            "fault": word(rng, "units intercept training test grid"),
        },
        working={"state": state, "totals": totals, "winner": "AB"[totals.index(min(totals))], "closer": plan},
    )
