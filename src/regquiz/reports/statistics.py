"""Classical test statistics for a class."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from regquiz.grading.summary import Result
from regquiz.model.paper import question_label_of

_SHUFFLES = 999
_FREQUENT_SHARE, _FREQUENT_COUNT = 0.1, 3


@dataclass(frozen=True)
class Figures:
    """Of a question or a part, leaving out the answers that are `waiting` for a marker.

    `facility` is the mean share of its marks earned; `discrimination` its correlation with the other questions.
    """

    id: str
    students: int
    facility: float | None
    discrimination: float | None
    blank: float
    waiting: int


@dataclass(frozen=True)
class Shared:
    """Something that several students did on one part: a mistake by its `name`, or an answer described in `text`."""

    part: str
    name: str
    text: str  # Markdown
    count: int
    share: float
    paper: str = ""  # one on which it was done


@dataclass(frozen=True)
class Version:
    name: str
    students: int
    mean: float
    error: float | None  # the mean's standard error


def share_of(result: Result) -> float:
    return float(result.total.marks or 0) / float(result.total.out_of or 1)


def histogram(shares: Sequence[float]) -> list[int]:
    """Counts in tenths; full marks go in the last."""
    counts = Counter(min(9, math.floor(share * 10 + 1e-9)) for share in shares)
    return [counts[tenth] for tenth in range(10)]


class Marks:
    """A class's marks as tables, with a row for each script. What a student did not have, or had dropped, is NaN."""

    def __init__(self, results: Sequence[Result]) -> None:
        parts = [part for result in results for part in result.parts]
        self.sat = Counter(part.id for part in parts)
        self.parts = list(self.sat)
        self.questions = list(dict.fromkeys(map(question_label_of, self.parts)))
        columns = {part: at for at, part in enumerate(self.parts)}
        rows = np.repeat(np.arange(len(results)), [len(result.parts) for result in results])
        places = rows, np.array([columns[part.id] for part in parts], np.intp)

        def table(values: Sequence[float]) -> NDArray[np.float64]:
            filled = np.full((len(results), len(columns)), np.nan)
            filled[places] = values
            return filled

        out_of = table([part.out_of.numerator / part.out_of.denominator for part in parts])
        self._out_of = np.where(out_of > 0, out_of, np.nan)
        earned = table([part.marks.numerator / part.marks.denominator for part in parts])
        self._earned = np.where(out_of > 0, earned, np.nan)
        self._blank, self._waiting = np.zeros(out_of.shape, bool), np.zeros(out_of.shape, bool)
        self._blank[places] = [part.verdict == "blank" for part in parts]
        self._waiting[places] = [part.verdict == "review" for part in parts]
        self._columns = {
            label: [at for part, at in columns.items() if question_label_of(part) == label] for label in self.questions
        }
        self._totals = np.nansum(self._earned, axis=1)

    def of_question(self, label: str) -> Figures:
        return self._figures(label, self._columns[label])

    def of_part(self, part: str) -> Figures:
        return self._figures(part, [self.parts.index(part)])

    def _figures(self, name: str, columns: list[int]) -> Figures:
        """It is compared with the other questions only, since follow-through ties a part to those of its own."""
        counts = ~np.isnan(self._out_of[:, columns]) & ~self._waiting[:, columns]
        students, waiting = counts.any(axis=1), int(self._waiting[:, columns].sum())
        if not students.any():
            return Figures(name, 0, None, None, 0, waiting)
        earned, out_of = (each[:, columns].sum(axis=1, where=counts)[students] for each in (self._earned, self._out_of))
        shares, rests = earned / out_of, (self._totals - self._question_marks(question_label_of(name)))[students]
        varies = len(shares) > 2 and min(np.ptp(shares), np.ptp(rests)) > 1e-9
        discrimination = float(np.corrcoef(shares, rests)[0, 1]) if varies else None
        blank = float(self._blank[:, columns][counts].mean())
        return Figures(name, len(shares), float(shares.mean()), discrimination, blank, waiting)

    def _question_marks(self, label: str) -> NDArray[np.float64]:
        marks: NDArray[np.float64] = np.nansum(self._earned[:, self._columns[label]], axis=1)
        return marks

    def reliability(self) -> float | None:
        """Cronbach's alpha over the questions that everybody had."""
        common = [label for label, own in self._columns.items() if (self._out_of[:, own] > 0).any(axis=1).all()]
        if len(common) < 2 or len(self._totals) < 3:
            return None
        table = np.array([self._question_marks(label) for label in common])
        spread = table.sum(axis=0).var()
        if spread <= 1e-12:
            return None
        return float(len(common) / (len(common) - 1) * (1 - table.var(axis=1).sum() / spread))


def misconceptions(results: Sequence[Result], marks: Marks) -> list[Shared]:
    """The named mistakes that were made, the commonest first."""
    made = [(part, result.paper) for result in results for part in result.parts if part.mistake and part.out_of]
    examples = {(part.id, part.mistake): (part.feedback, paper) for part, paper in made}
    return [
        Shared(part, name, examples[part, name][0], count, count / marks.sat[part], examples[part, name][1])
        for (part, name), count in Counter((part.id, part.mistake) for part, _ in made).most_common()
    ]


def unexpected(results: Sequence[Result], marks: Marks) -> list[Shared]:
    """The wrong answers that no mistake foresaw, but that many students gave."""
    counts = Counter((part.id, text) for result in results for part in result.parts for text in part.oddities)
    frequent = [
        Shared(part, "", text, count, count / marks.sat[part])
        for (part, text), count in counts.items()
        if count >= max(_FREQUENT_COUNT, _FREQUENT_SHARE * marks.sat[part])
    ]
    return sorted(frequent, key=lambda each: -each.share)


def versions(results: Sequence[Result]) -> tuple[list[Version], float | None]:
    """Each version's mean, and the chance of means so far apart if versions made no difference."""
    if not 1 < len({result.version for result in results}) <= len(results) / 2:
        return [], None
    groups: dict[str, list[float]] = defaultdict(list)
    for result in results:
        groups[result.version].append(share_of(result))
    found = [Version(name, len(own), float(np.mean(own)), _standard_error(own)) for name, own in sorted(groups.items())]
    shares = np.concatenate(list(groups.values()))
    sizes = np.array([len(own) for own in groups.values()])
    starts = np.cumsum(sizes) - sizes

    def between(values: np.ndarray) -> float:
        """The sum of squares between versions, apart from a term that no shuffle changes."""
        return float((np.add.reduceat(values, starts) ** 2 / sizes).sum())

    rng, observed = np.random.default_rng(0), between(shares) * (1 - 1e-12)  # so that rounding cannot break a tie
    as_far_apart = sum(between(rng.permutation(shares)) >= observed for _ in range(_SHUFFLES))
    return found, (1 + as_far_apart) / (1 + _SHUFFLES)


def _standard_error(shares: Sequence[float]) -> float | None:
    return float(np.std(shares, ddof=1) / math.sqrt(len(shares))) if len(shares) > 1 else None
