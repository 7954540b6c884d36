"""For written questions, whose material is drawn so that the right conclusion differs from one student to the next."""

from collections.abc import Callable, Mapping

from numpy.random import Generator

from regquiz import Variant

from .picks import one_of

Values = dict[str, object]
Case = Callable[[Generator, str], Values]


def outcomes(cases: Mapping[Case, str]) -> list[tuple[Case, str]]:
    """Each case with each of its outcomes, which are given as words. Planning among these makes all equally likely."""
    return [(case, outcome) for case, words in cases.items() for outcome in words.split()]


def variant_of(rng: Generator, plan: tuple[Case, str]) -> Variant:
    """The Markdown picks its question by `case`, the function's name. Only its answer and rubric see `outcome`."""
    case, outcome = plan
    return Variant({"case": case.__name__, **case(rng, outcome)}, working={"outcome": outcome})


def word(rng: Generator, words: str) -> str:
    return one_of(rng, words.split())


def whole(rng: Generator, low: int, high: int) -> int:
    """From low to high inclusive."""
    return int(rng.integers(low, high + 1))


def about(rng: Generator, low: float, high: float, places: int = 1) -> float:
    return round(float(rng.uniform(low, high)), places)


def errors_of(rng: Generator, state: str, noise: float) -> Values:
    """The training and validation MSE of a model that plainly overfits, underfits, or does neither."""
    training, validation = {
        "overfits": ((0.2, 0.5), (2.2, 4)),
        "underfits": ((2.8, 3), (3.05, 3.25)),
        "neither": ((0.92, 0.98), (1.02, 1.08)),
    }[state]
    return {
        "training": round(noise * rng.uniform(*training), 1),
        "validation": round(noise * rng.uniform(*validation), 1),
    }
