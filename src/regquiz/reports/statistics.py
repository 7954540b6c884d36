"""Classical test statistics for a class."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from regquiz.grading.summary import Result

_SHUFFLES = 999
_FREQUENT_SHARE, _FREQUENT_COUNT = 0.1, 3


@dataclass(frozen=True)
class PartStatistics:
    """`facility` is the mean share of its marks earned; `discrimination` its correlation with the other questions."""

    id: str
    students: int
    facility: float
    discrimination: float | None
    blank: float


@dataclass(frozen=True)
class Shared:
    """Something that several students did on one part. `text` is Markdown."""

    part: str
    name: str
    text: str
    count: int
    share: float


@dataclass(frozen=True)
class Version:
    name: str
    students: int
    mean: float
    error: float | None  # the mean's standard error


def share_of(result: Result) -> float:
    return float((result.total.marks or 0) / (result.total.out_of or 1))


def histogram(shares: Sequence[float]) -> list[int]:
    """Counts in tenths; full marks go in the last."""
    counts = Counter(min(9, math.floor(share * 10 + 1e-9)) for share in shares)
    return [counts[tenth] for tenth in range(10)]


def question_marks(result: Result) -> dict[str, float]:
    marks: dict[str, float] = defaultdict(float)
    for part in result.parts:
        if part.verdict != "dropped":
            marks[part.id.partition(".")[0]] += float(part.marks)
    return marks


def items(results: Sequence[Result]) -> list[PartStatistics]:
    """A part is compared with the other questions only, since follow-through ties it to the parts of its own."""
    seen: dict[str, list[tuple[float, float, bool]]] = defaultdict(list)
    for result in results:
        marks = question_marks(result)
        total = sum(marks.values())
        for part in result.parts:
            if part.verdict not in ("review", "dropped"):
                rest = total - marks[part.id.partition(".")[0]]
                seen[part.id].append((float(part.marks) / float(part.out_of), rest, part.verdict == "blank"))
    found = []
    for part_id, rows in seen.items():
        earned, rests, blank = np.array(rows).T
        varies = len(rows) > 2 and min(np.ptp(earned), np.ptp(rests)) > 1e-9
        discrimination = float(np.corrcoef(earned, rests)[0, 1]) if varies else None
        found.append(PartStatistics(part_id, len(rows), float(earned.mean()), discrimination, float(blank.mean())))
    return found


def reliability(results: Sequence[Result]) -> float | None:
    """Cronbach's alpha over the questions that everybody had."""
    marks = [question_marks(result) for result in results]
    common = sorted(set.intersection(*map(set, marks))) if marks else []
    if len(common) < 2 or len(marks) < 3:
        return None
    table = np.array([[own[label] for label in common] for own in marks])
    spread = table.sum(axis=1).var()
    return float(len(common) / (len(common) - 1) * (1 - table.var(axis=0).sum() / spread)) if spread > 1e-12 else None


def misconceptions(results: Sequence[Result]) -> list[Shared]:
    parts = [part for result in results for part in result.parts if part.mistake]
    feedback = {(part.id, part.mistake): part.feedback for part in parts}
    sat = _sat(results)
    return [
        Shared(part, name, feedback[part, name], count, count / sat[part])
        for (part, name), count in Counter((part.id, part.mistake) for part in parts).most_common()
    ]


def unexpected(results: Sequence[Result]) -> list[Shared]:
    counts = Counter((part.id, text) for result in results for part in result.parts for text in part.oddities)
    sat = _sat(results)
    frequent = [
        Shared(part, "", text, count, count / sat[part])
        for (part, text), count in counts.items()
        if count >= max(_FREQUENT_COUNT, _FREQUENT_SHARE * sat[part])
    ]
    return sorted(frequent, key=lambda each: -each.share)


def _sat(results: Sequence[Result]) -> Counter[str]:
    return Counter(part.id for result in results for part in result.parts)


def versions(results: Sequence[Result]) -> tuple[list[Version], float | None]:
    """Each version's mean, and the chance of means so far apart if versions made no difference."""
    groups: dict[str, list[float]] = defaultdict(list)
    for result in results:
        groups[result.version].append(share_of(result))
    if not 1 < len(groups) <= len(results) / 2:
        return [], None
    found = [
        Version(name, len(own), float(np.mean(own)), float(np.std(own, ddof=1) / len(own) ** 0.5) if own[1:] else None)
        for name, own in sorted(groups.items())
    ]
    shares = np.concatenate(list(groups.values()))
    sizes = np.array([len(own) for own in groups.values()])
    starts = np.cumsum(sizes) - sizes

    def between(values: np.ndarray) -> float:
        return float((np.add.reduceat(values, starts) ** 2 / sizes).sum())

    rng, observed = np.random.default_rng(0), between(shares) * (1 - 1e-12)
    return found, (1 + sum(between(rng.permutation(shares)) >= observed for _ in range(_SHUFFLES))) / (1 + _SHUFFLES)
