"""How well a student could do on a part without reading it."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from regquiz.authoring.checking.wording import wording_scores
from regquiz.authoring.pools import Half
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
    seeds: int
    half: Half | None = None  # of the part's pool, where it has one

    @property
    def place(self) -> str:
        return f"{self.part}, {self.half} half" if self.half else self.part

    @property
    def edge(self) -> float:
        return self.score - self.chance

    @property
    def is_unfair(self) -> bool:
        limit = min(1.0, self.chance + ALLOWED_EDGE)
        noise = _NOISE * math.sqrt(limit * (1 - limit)) * max(0.0, self.seeds**-0.5 - FULL_SWEEP**-0.5)
        return self.score > limit + noise


def numbers_in(text: str) -> list[float]:
    return [float(number) for number in re.findall(r"-?\d+(?:\.\d+)?", text.replace("−", "-"))]


def best_guess(
    part: str, keys: Sequence[AnswerKey], printed: Sequence[Sequence[float]], to_be_known: bool, half: Half | None
) -> Guess | None:
    """`keys` and `printed` have each variant's key, and the numbers that its text shows."""
    guesses = keys[0].guesses(keys, printed, to_be_known)
    if guesses is None:
        return None
    strategy, score = max([*guesses.scores, *wording_scores(keys)], key=lambda each: each[1])
    return Guess(part, strategy, score, guesses.chance, len(keys), half)
