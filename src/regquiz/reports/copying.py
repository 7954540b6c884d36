"""Possible copying: scripts that are alike (see likeness.py), and answers that fit somebody else's paper.

An answer that is wrong for a student's own paper but right for one particular other scores by how rare the match is.
For an honest student, the other papers are independent of their answers,
and a paper's questions are drawn independently of each other. So the chance of any one paper scoring so highly
is the chance that questions dealt at random from the class's papers would. That is worked out exactly, and needs no
model of how students go wrong, nor any independence within a question.
"""

import hashlib
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

from regquiz.files.writing import write_atomic
from regquiz.grading.summary import Result
from regquiz.kinds import Cell
from regquiz.model import codec
from regquiz.model.paper import question_label_of
from regquiz.reports import likeness

FALSE_ALARMS = 0.05  # at most this share of honest classes has any flag
_FOR_EACH_TEST = FALSE_ALARMS / 2
_TELLING_SHARE = 0.35  # an answer that is right on more papers than this says nothing
_VERSION_MATCHES, _VERSION_SHARE = 5, 0.75  # of a script's wrong numbers, those that must be right for another version

Papers = NDArray[np.intp]


@dataclass(frozen=True)
class Flag:
    """A script that fits another `paper` or, with a `classmate`, is like theirs.

    `chance` is corrected for the number of pairs. It is None where the flag rests on a rule that gives no figure.
    """

    student_id: str
    paper: str
    parts: list[str]
    chance: float | None
    classmate: str = ""


@dataclass(frozen=True)
class _Match:
    """The other papers on which one of a script's wrong answers would be right."""

    part: str
    papers: Papers
    precise: bool  # a measured number, as against a count or an option


def find_copying(results: Sequence[Result]) -> list[Flag]:
    flags = _fitting_other_papers(results)
    sat = [result for result in results if result.parts]
    if len(sat) > 1:
        scripts = likeness.Scripts(sat)
        pairs = {
            (each.first, each.second): each for each in (*scripts.twins(), *scripts.unlikely_pairs(_FOR_EACH_TEST))
        }
        said = {(flag.student_id, flag.paper) for flag in flags if flag.chance is not None}
        for pair in pairs.values():
            one, other = sat[pair.first], sat[pair.second]
            if said.isdisjoint([(one.total.student.id, other.paper), (other.total.student.id, one.paper)]):
                flags.append(Flag(one.total.student.id, other.paper, pair.parts, pair.chance, other.total.student.id))
    return sorted(flags, key=lambda flag: (flag.chance or 0, flag.student_id, flag.classmate))


def remembered_copying(results: Sequence[Result], cache: Path) -> list[Flag]:
    """Flags depend on answers and keys, never on marks, so most regrades can reuse the last ones."""
    digest = hashlib.sha256(Path(__file__).read_bytes() + Path(likeness.__file__).read_bytes())
    for result in results:
        given = [(part.typed, part.read_as, part.mistake) for part in result.parts]
        digest.update(codec.pack([result.total.student.id, result.paper, result.version, result.cells, given]))
    with suppress(OSError, msgspec.DecodeError):
        made_from, flags = codec.unpack(cache.read_bytes(), tuple[bytes, list[Flag]])
        if made_from == digest.digest():
            return flags
    flags = find_copying(results)
    write_atomic(cache, codec.pack((digest.digest(), flags)))
    return flags


def is_too_small(results: Sequence[Result]) -> bool:
    """Whether even a script that is right throughout for a classmate's paper could be chance.

    With versions: whether none has the three scripts that it takes for a shared answer to stand out.
    """
    sat = [result for result in results if result.parts]
    if any(result.version for result in sat):
        return max(Counter(result.version for result in sat).values()) < 3
    others = len({result.paper for result in results}) - 1
    questions = max(
        (len({question_label_of(part) for part, own in each.cells.items() if own}) for each in sat), default=0
    )
    return len(sat) < 2 or _TELLING_SHARE * others < 1 or not _can_stand_out(questions, others, len(sat) * others)


def _can_stand_out(questions: int, others: int, pairs: int) -> bool:
    """Each question can make a paper at best one in `others`."""
    return bool(pairs / _FOR_EACH_TEST <= others**questions)


def _fitting_other_papers(results: Sequence[Result]) -> list[Flag]:
    keys = {result.paper: result.cells for result in results}
    names, others = list(keys), len(keys) - 1
    sat = [result for result in results if result.parts]
    index = _sorted_keys(keys.values())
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
    return flags


def _sorted_keys(
    papers: Iterable[Mapping[str, Sequence[Cell]]],
) -> dict[tuple[str, int], tuple[NDArray[np.float64], Papers]]:
    """For each cell of each part: its key on every paper in rising order, and the positions of those papers."""
    columns: dict[tuple[str, int], list[tuple[float, int]]] = defaultdict(list)
    for number, cells in enumerate(papers):
        for part, own in cells.items():
            for at, cell in enumerate(own):
                columns[part, at].append((cell.key, number))
    index = {}
    for name, column in columns.items():
        keys, numbers = zip(*sorted(column), strict=True)
        index[name] = np.array(keys), np.array(numbers)
    return index


def _unlikely(matches: Sequence[_Match], others: int, pairs: int) -> tuple[int, float | None] | None:
    """The paper that a script fits best and the chance of so good a fit, if that is small enough to flag."""
    by_question: dict[str, list[_Match]] = defaultdict(list)
    for match in matches:
        if len(match.papers) <= _TELLING_SHARE * others:
            by_question[question_label_of(match.part)].append(match)
    if not by_question or not _can_stand_out(len(by_question), others, pairs):
        return None
    scores = np.zeros((len(by_question), others + 1), np.int16)
    for row, own in zip(scores, by_question.values(), strict=True):
        for match in own:
            row[match.papers] += round(math.log2(others / len(match.papers)))
    paper = int(scores.sum(axis=0, dtype=np.int32).argmax())
    # Doing at least as well on every question is one way to reach the total, so this is a quick lower bound.
    at_least = [min(others, int(np.count_nonzero(row >= row[paper]))) / others for row in scores]
    if pairs * math.prod(at_least) > _FOR_EACH_TEST:
        return None
    totals = np.ones(1)  # the chance of each total score, for a paper whose questions are dealt at random
    for row in scores:
        counts = np.bincount(row)
        counts[0] -= 1  # the student's own paper
        totals = np.convolve(totals, counts / others)
    chance = pairs * float(totals[int(scores[:, paper].sum()) :].sum())
    return (paper, chance) if chance <= _FOR_EACH_TEST else None


def _other_version(matches: Sequence[_Match], result: Result) -> tuple[int, float | None] | None:
    """With a few versions no chance is small enough, but a script can still plainly belong to another one."""
    hits: dict[int, list[str]] = defaultdict(list)
    for match in matches:
        for paper in match.papers.tolist() if match.precise else ():
            hits[paper].append(match.part)
    paper, parts = max(hits.items(), key=lambda each: len(each[1]), default=(0, []))
    wrong = sum(cell.margin > 0 and not math.isnan(cell.wrong) for own in result.cells.values() for cell in own)
    questions = {question_label_of(part) for part in parts}
    return (paper, None) if len(parts) >= max(_VERSION_MATCHES, _VERSION_SHARE * wrong) and len(questions) > 1 else None
