from numpy.random import Generator

from regquiz import Variant

from .._shared.cases import Case, Values, about, errors_of, outcomes, variant_of, whole
from .._shared.picks import either_sign, in_random_order, one_of


def remedy(rng: Generator, outcome: str) -> Values:
    state, _, proposal = outcome.partition("_")
    noise = whole(rng, 6, 40)
    return {"state": state, "proposal": proposal, "noise": noise, **errors_of(rng, state, noise)}


def refits(rng: Generator, outcome: str) -> Values:
    truth = whole(rng, 30, 90)
    bias, step = (either_sign(rng, 8, 15), 1) if outcome == "bias" else (either_sign(rng, 0, 1), whole(rng, 5, 9))
    predictions = in_random_order(rng, [truth + bias + step * offset for offset in (-2, -1, 0, 1, 2)])
    return {"truth": truth, "predictions": predictions, "mean": truth + bias}


def change(rng: Generator, outcome: str) -> Values:
    """Each pair is a squared bias and a variance. A penalty helps if it removes more than it adds."""
    bias, variance, small, large = about(rng, 2, 6), about(rng, 12, 20), about(rng, 1, 3), about(rng, 6, 10)
    added, removed = (small, large) if outcome in ("raised_helped", "lowered_hurt") else (large, small)
    weaker, stronger = (bias, variance), (round(bias + added, 1), round(variance - removed, 1))
    if outcome == "rows_helped":
        return {"before": weaker, "after": (round(0.7 * bias, 1), round(variance - large, 1))}
    before, after = (weaker, stronger) if outcome.startswith("raised") else (stronger, weaker)
    return {"before": before, "after": after}


OUTCOMES = outcomes(
    {
        remedy: "overfits_raise overfits_lower overfits_rows underfits_raise underfits_lower underfits_rows"
        " neither_raise neither_rows",
        refits: "bias variance",
        change: "raised_helped raised_hurt lowered_helped lowered_hurt rows_helped",
    }
)


def plan(rng: Generator) -> tuple[Case, str]:
    return one_of(rng, OUTCOMES)


def draw(rng: Generator, plan: tuple[Case, str]) -> Variant:
    return variant_of(rng, plan)
