"""How well a student could do on a part without reading it."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from regquiz.kinds import AnswerKey

ALLOWED_EDGE = 0.10
FULL_SWEEP = 1000  # from this many seeds, a score is taken at face value
_NOISE = 3.5  # standard errors forgiven in a smaller sweep


@dataclass(frozen=True)
class Guess:
    part: str
    strategy: str
    score: float
    chance: float

    @property
    def edge(self) -> float:
        return self.score - self.chance

    def is_unfair(self, seeds: int) -> bool:
        limit = min(1.0, self.chance + ALLOWED_EDGE)
        noise = _NOISE * math.sqrt(limit * (1 - limit)) * max(0.0, seeds**-0.5 - FULL_SWEEP**-0.5)
        return self.score > limit + noise


def numbers_in(text: str) -> list[float]:
    return [float(number) for number in re.findall(r"-?\d+(?:\.\d+)?", text.replace("−", "-"))]


def best_guess(
    part: str, keys: Sequence[AnswerKey], printed: Sequence[Sequence[float]], to_be_known: bool
) -> Guess | None:
    """`keys` and `printed` have each variant's key, and the numbers that its text shows."""
    guesses = keys[0].guesses(keys, printed, to_be_known)
    return guesses and Guess(part, *max(guesses.scores, key=lambda each: each[1]), guesses.chance)
