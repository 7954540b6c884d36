from numpy.random import Generator

from regquiz import Variant

from .._shared.cases import Case, Values, about, outcomes, variant_of, whole
from .._shared.picks import either_sign, one_of


def stopping(rng: Generator, outcome: str) -> Values:
    shape = {"turned": [9, 4, 0, 3, 7, 12], "falling": [20, 14, 9, 5, 2, 0], "blip": [14, 6, 8, 2, 0, 4]}[outcome]
    every, floor, step = one_of(rng, (2, 5, 10, 20)), about(rng, 0.5, 2, 2), about(rng, 0.02, 0.05, 2)
    epochs = [every * number for number in range(1, 7)]
    return {
        "epochs": epochs,
        "training": [floor * share for share in (0.95, 0.8, 0.68, 0.6, 0.54, 0.5)],
        "validation": [floor + step * height for height in shape],
        "best": shape.index(0),
        "kept": epochs[{"turned": 5, "falling": 5, "blip": 1}[outcome]],
    }


def dropout(rng: Generator, outcome: str) -> Values:
    rate, h = one_of(rng, (0.1, 0.2, 0.25, 0.3, 0.4, 0.6)), about(rng, 1, 9)
    inverted, scaled = outcome.startswith("inverted"), round(h * (1 - rate), 3)
    right, wrong = (h, scaled) if inverted else (scaled, h)
    return {"rate": rate, "h": h, "inverted": inverted, "right": right, "used": right if "sound" in outcome else wrong}


def pruning(rng: Generator, outcome: str) -> Values:
    leaves, charge = whole(rng, 3, 7), whole(rng, 4, 30)
    cost = charge * (leaves - 1)
    gain = round(cost * (rng.uniform(1.3, 2) if outcome == "keep" else rng.uniform(0.4, 0.8)))
    return {"leaves": leaves, "charge": charge, "cost": cost, "gain": gain}


def decay(rng: Generator, outcome: str) -> Values:
    w, lam = either_sign(rng, 5, 40) / 10, one_of(rng, (0.1, 0.2, 0.5, 1))
    pull = round(2 * lam * w, 2)
    gradient = round(-pull * {"grows": whole(rng, 2, 4), "shrinks": 0.5, "rests": 1}[outcome], 2)
    return {"w": w, "lam": lam, "pull": pull, "gradient": gradient, "new": round(w - 0.1 * (gradient + pull), 3)}


def logistic(rng: Generator, outcome: str) -> Values:
    x = sorted((rng.permutation(30)[:6] + 1).tolist())
    order = [0, 1, 3, 2, 4, 5] if outcome == "overlap" else range(6)
    points = [x[at] for at in order]
    return {"zeros": points[:3], "ones": points[3:], "lam": about(rng, 0.1, 3) if outcome == "penalised" else 0}


OUTCOMES = outcomes(
    {
        stopping: "turned falling blip",
        dropout: "inverted_sound inverted_faulty original_sound original_faulty",
        pruning: "keep prune",
        decay: "grows shrinks rests",
        logistic: "unbounded penalised overlap",
    }
)


def plan(rng: Generator) -> tuple[Case, str]:
    return one_of(rng, OUTCOMES)


def draw(rng: Generator, plan: tuple[Case, str]) -> Variant:
    return variant_of(rng, plan)
