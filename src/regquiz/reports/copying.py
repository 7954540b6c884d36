"""Answers that are wrong for a student's own paper but right for one particular other.

Each such answer scores by how rare the match is. For an honest student, the other papers are independent of their
answers, and a paper's questions are drawn independently of each other. So the chance of any one paper scoring so highly
is the chance that questions dealt at random from the class's papers would. That is worked out exactly, and needs no
model of how students go wrong, nor any independence within a question.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from regquiz.grading.summary import Result

FALSE_ALARMS = 0.05  # at most this share of honest classes has any flag
_TELLING_SHARE = 0.35  # an answer that is right on more papers than this says nothing
_VERSION_MATCHES = 5

Papers = NDArray[np.intp]


@dataclass(frozen=True)
class Flag:
    """`chance` is corrected for the number of pairs. It is None where there are too few papers to work one out."""

    student_id: str
    paper: str
    parts: list[str]
    chance: float | None


@dataclass(frozen=True)
class _Match:
    part: str
    papers: Papers
    precise: bool  # a measured number, as against a count or an option


def find_copying(results: Sequence[Result]) -> list[Flag]:
    keys = {result.paper: result.cells for result in results}
    names, others = list(keys), len(keys) - 1
    sat = [result for result in results if result.parts]
    columns: dict[tuple[str, int], list[tuple[float, int]]] = defaultdict(list)
    for number, cells in enumerate(keys.values()):
        for part, own in cells.items():
            for at, cell in enumerate(own):
                columns[part, at].append((cell.key, number))
    for column in columns.values():
        column.sort()
    index = {name: (np.array([k for k, _ in c]), np.array([n for _, n in c])) for name, c in columns.items()}
    numbers = {name: number for number, name in enumerate(names)}

    def matches(result: Result) -> Iterator[_Match]:
        for part, own in result.cells.items():
            for at, (_, wrong, margin) in enumerate(own):
                if not math.isnan(wrong):
                    values, papers = index[part, at]
                    found = papers[values.searchsorted(wrong - margin) : values.searchsorted(wrong + margin, "right")]
                    if len(found := found[found != numbers[result.paper]]):
                        yield _Match(part, found, margin > 0)

    flags = []
    for result in sat:
        found = list(matches(result))
        flagged = _unlikely(found, others, pairs=len(sat) * others)
        if not flagged and result.version:
            flagged = _other_version(found, result)
        if flagged:
            paper, chance = flagged
            parts = list(dict.fromkeys(match.part for match in found if paper in match.papers))
            flags.append(Flag(result.total.student.id, names[paper], parts, chance))
    return sorted(flags, key=lambda flag: flag.chance or 1)


def _unlikely(matches: Sequence[_Match], others: int, pairs: int) -> tuple[int, float | None] | None:
    by_question: dict[str, list[_Match]] = defaultdict(list)
    for match in matches:
        if len(match.papers) <= _TELLING_SHARE * others:
            by_question[match.part.partition(".")[0]].append(match)
    # Each question can make a paper at best one in `others`.
    if not by_question or pairs > FALSE_ALARMS * others ** len(by_question):
        return None
    scores = np.zeros((len(by_question), others + 1), np.int16)
    for row, own in zip(scores, by_question.values(), strict=True):
        for match in own:
            row[match.papers] += round(math.log2(others / len(match.papers)))
    paper = int(scores.sum(axis=0, dtype=np.int32).argmax())
    # Doing at least as well on every question is one way to reach the total, so this is a quick lower bound.
    at_least = [min(others, int(np.count_nonzero(row >= row[paper]))) / others for row in scores]
    if pairs * math.prod(at_least) > FALSE_ALARMS:
        return None
    totals = np.ones(1)
    for row in scores:
        counts = np.bincount(row)
        counts[0] -= 1  # the student's own paper
        totals = np.convolve(totals, counts / others)
    chance = pairs * float(totals[int(scores[:, paper].sum()) :].sum())
    return (paper, chance) if chance <= FALSE_ALARMS else None


def _other_version(matches: Sequence[_Match], result: Result) -> tuple[int, float | None] | None:
    """With a few versions no chance is small enough, but a script can still plainly belong to another one."""
    hits: dict[int, list[str]] = defaultdict(list)
    for match in matches:
        for paper in match.papers.tolist() if match.precise else ():
            hits[paper].append(match.part)
    paper, parts = max(hits.items(), key=lambda each: len(each[1]), default=(0, []))
    wrong = sum(cell.margin > 0 and not math.isnan(cell.wrong) for own in result.cells.values() for cell in own)
    questions = {part.partition(".")[0] for part in parts}
    return (paper, None) if len(parts) >= max(_VERSION_MATCHES, 0.75 * wrong) and len(questions) > 1 else None
