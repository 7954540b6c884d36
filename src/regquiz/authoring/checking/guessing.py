"""How well a student could do on a part without reading it."""

import math
import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean, median

from regquiz.authoring.pools import printed_length
from regquiz.marking.options import selection_credit
from regquiz.model.keys import MatchingKey, NumberKey, NumericKey, OptionKey, OrderingKey, SelectionKey, VectorKey

ALLOWED_EDGE = 0.10
FULL_SWEEP = 1000  # from this many seeds, a score is taken at face value
_NOISE = 3.5  # standard errors forgiven in a smaller sweep

Scores = Iterator[tuple[str, float]]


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


def guess_numbers(part: str, keys: Sequence[NumericKey], printed: Sequence[Sequence[float]]) -> Guess:
    """`printed` has the numbers that each variant's text shows."""
    possible = max(2, len({key.values for key in keys}))
    if not isinstance(keys[0], NumberKey | VectorKey):
        possible = max(2, *(len(set(cell)) for cell in zip(*(key.values for key in keys), strict=True)))
    return Guess(part, *max(_number_scores(keys, printed), key=lambda each: each[1]), 1 / possible)


def _number_scores(keys: Sequence[NumericKey], printed: Sequence[Sequence[float]]) -> Scores:
    ranges = [[(float(value), float(key.tolerance.around(value))) for value in key.values] for key in keys]
    if isinstance(keys[0], VectorKey):
        for guess, _ in Counter(tuple(value for value, _ in each) for each in ranges).most_common(20):
            hits = (all(abs(g - v) <= m for g, (v, m) in zip(guess, each, strict=True)) for each in ranges)
            yield "commonest answer", fmean(hits)
        yield "zero", fmean(all(abs(value) <= margin for value, margin in each) for each in ranges)
        return
    cells = list(zip(*ranges, strict=True))
    yield "zero", fmean(abs(value) <= margin for cell in cells for value, margin in cell)
    yield "commonest answer", fmean(_most_overlapping(cell) / len(keys) for cell in cells)
    if isinstance(keys[0], NumberKey):
        copied: Counter[int] = Counter()
        for (value, margin), numbers in zip(cells[0], printed, strict=True):
            copied.update(at for at, number in enumerate(numbers) if abs(number - value) <= margin)
        # Reading a value off a table is a fair task, so long as it is not usually in the same place.
        if (share := max(copied.values(), default=0) / len(keys)) > 0.5:
            yield "copied number", share


def _most_overlapping(ranges: Sequence[tuple[float, float]]) -> int:
    """The most accepted ranges that any one number falls in."""
    lows, highs = sorted(value - margin for value, margin in ranges), sorted(value + margin for value, margin in ranges)
    return max(bisect_right(lows, low) - bisect_left(highs, low) for low in lows)


def guess_options(part: str, keys: Sequence[OptionKey], to_be_known: bool) -> Guess:
    """Where the fixed answer is the thing `to_be_known`, only position and length count as cues."""
    if isinstance(keys[0], SelectionKey):
        scores, chance = _selection_scores(keys, to_be_known), fmean(2.0 ** -len(key.options) for key in keys)
    elif isinstance(keys[0], OrderingKey):
        scores = _ordering_scores(keys, to_be_known)
        chance = fmean(1 / math.perm(len(key.options), len(key.answer)) for key in keys)
    else:
        scores, chance = _choice_scores(keys, to_be_known), fmean(1 / len(key.options) for key in keys)
    return Guess(part, *max(scores, key=lambda each: each[1]), chance)


def _texts(key: OptionKey) -> list[str]:
    return [option.text or option.label for option in key.options]


def _lengths(key: OptionKey) -> list[int]:
    return [printed_length(text) for text in _texts(key)]


def _commonest(answers: Sequence[object]) -> float:
    return max(Counter(answers).values()) / len(answers)


def _choice_scores(keys: Sequence[OptionKey], to_be_known: bool) -> Scores:
    boxes = range(len(keys[0].answer))
    yield "fixed position", fmean(_commonest([key.answer[box] for key in keys]) for box in boxes)
    if not to_be_known:
        yield "commonest answer", fmean(_commonest([_texts(key)[key.answer[box]] for key in keys]) for box in boxes)
    if not isinstance(keys[0], MatchingKey):
        yield "longest option", fmean(_extreme(key, max) for key in keys)
        yield "shortest option", fmean(_extreme(key, min) for key in keys)


def _extreme(key: OptionKey, choose: Callable[[list[int]], int]) -> float:
    lengths = _lengths(key)
    target = choose(lengths)
    return (lengths[key.answer[0]] == target) / lengths.count(target)


def _ordering_scores(keys: Sequence[OptionKey], to_be_known: bool) -> Scores:
    yield "fixed position", _commonest([key.answer for key in keys])
    if not to_be_known:
        yield "commonest answer", _commonest([tuple(_texts(key)[at] for at in key.answer) for key in keys])


def _selection_scores(keys: Sequence[OptionKey], to_be_known: bool) -> Scores:
    def score(ticks: Callable[[OptionKey], Sequence[int]]) -> float:
        return fmean(float(selection_credit(key.answer, ticks(key), len(key.options))[0]) for key in keys)

    def longer(key: OptionKey, sign: int) -> list[int]:
        lengths = _lengths(key)
        return [at for at, length in enumerate(lengths) if sign * (length - median(lengths)) > 0]

    yield "all ticked", score(lambda key: range(len(key.options)))
    yield "longest options", score(lambda key: longer(key, 1))
    yield "shortest options", score(lambda key: longer(key, -1))
    answers = Counter((key.answer, len(key.options)) for key in keys)
    singles = combinations(range(len(keys[0].options)), 1)
    for ticked in {*(answer for (answer, _), _ in answers.most_common(10)), *singles}:
        earned = sum(count * selection_credit(answer, ticked, size)[0] for (answer, size), count in answers.items())
        yield "fixed position", float(earned) / len(keys)
    if not to_be_known:
        usual = Counter(frozenset(_texts(key)[at] for at in key.answer) for key in keys).most_common(1)[0][0]
        yield "commonest answer", score(lambda key: [at for at, text in enumerate(_texts(key)) if text in usual])
