"""Pairs of scripts that share more wrong answers than chance explains.

Which parts a student gets wrong is taken as given, so being weak is no evidence. If two students work alone, each one's
wrong answer to a part might as well be any classmate's wrong answer to it. Against that, a shared answer has a
likelihood ratio whose mean is exactly 1. The ratios are averaged within a question, whose parts depend on each other,
and multiplied across questions. By Markov's inequality, the product reaches r in at most one honest pair in r.

Only pairs that share rare answers are scored, so the work grows with the class, not with its square.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, groupby

import numpy as np
from numpy.typing import NDArray

from regquiz.grading.summary import PartResult, Result
from regquiz.model.paper import question_label_of

_RARE = 12  # an answer is rare if at most this many students gave it
_COPIED = 2 / 3  # the share of questions that a copier is expected to take
_HABIT = 3  # a value that one student gave in this many parts is a habit
_NEARLY_ALL = 0.9  # twins share this much of their text,
_UNIQUE_ANSWERS = 3  # and this many wrong answers that nobody else gave

Numbers = NDArray[np.intp]
Truths = NDArray[np.bool_]


@dataclass(frozen=True)
class Pair:
    """Two scripts, by their positions, and the parts in which they share a wrong answer."""

    first: int
    second: int
    parts: list[str]
    chance: float | None


@dataclass(frozen=True)
class _PartAnswers:
    """A class's answers to one part, with an entry for each script."""

    id: str
    answer: Numbers  # equal for equal answers to the same version; -1 for none
    wrong: Truths
    lead: NDArray[np.float64]  # the answer's first value
    habit: Truths  # whether it is what that student gave all over the paper

    @property
    def question(self) -> str:
        return question_label_of(self.id)


class Scripts:
    def __init__(self, results: Sequence[Result]) -> None:
        self._results = results
        self._own = [{part.id: part for part in result.parts} for result in results]
        self._version = np.unique([result.version for result in results], return_inverse=True)[1]
        self._own_papers = not any(result.version for result in results)
        ids = sorted({part for result in results for part, cells in result.cells.items() if cells})
        self._parts = {part: self._answers(part) for part in ids}
        self._note_habits()
        self._questions = [list(parts) for _, parts in groupby(self._parts.values(), lambda part: part.question)]
        self._wholes = [self._as_one(parts) for parts in self._questions]

    def unlikely_pairs(self, false_alarms: float) -> Iterator[Pair]:
        sizes = np.bincount(self._version)
        pairs = int((sizes * (sizes - 1) // 2).sum())
        first, second = self._candidates()
        evidence = np.zeros(len(first))
        for whole, parts in zip(self._wholes, self._questions, strict=True):
            # The whole question weighs as much as all of its parts.
            ratios = np.array(
                [self._ratios(part, first, second) for part in parts]
                + [self._ratios(whole, first, second)] * len(parts)
            )
            counted = np.count_nonzero(~np.isnan(ratios), axis=0)
            mean = np.where(counted, np.nansum(ratios, axis=0) / np.maximum(counted, 1), 1)
            evidence += np.log(1 - _COPIED + _COPIED * mean)
        chances = pairs * np.exp(-evidence)
        for at in np.flatnonzero(chances <= false_alarms):
            one, other = int(first[at]), int(second[at])
            shared = [
                part.id
                for part in self._parts.values()
                if part.answer[one] == part.answer[other] and (part.wrong[one] or part.wrong[other])
            ]
            yield Pair(one, other, shared, float(chances[at]))

    def twins(self) -> Iterator[Pair]:
        """Scripts that are nearly the same throughout, down to wrong answers that nobody else gave.

        This needs no large class, and holds across versions. It gives no figure for the chance.
        """
        texts = [frozenset((part.id, part.typed) for part in own.values() if part.typed) for own in self._own]
        alike: dict[frozenset[tuple[str, str]], list[int]] = defaultdict(list)
        for at, own in enumerate(texts):
            alike[own].append(at)
        copies = {first: rest for first, *rest in alike.values()}
        found: dict[tuple[int, int], None] = {}
        for units in ([[part] for part in self._parts.values()], self._questions):
            unique: dict[tuple[int, int], list[str]] = defaultdict(list)
            for parts in units:
                for pair in self._alone_in(parts, copies):
                    unique[pair].append(parts[0].question)
            found |= {pair: None for pair, own in unique.items() if len(own) >= _UNIQUE_ANSWERS and len(set(own)) > 1}
        for one, other in found:
            same = texts[one] & texts[other]
            if len(same) >= _NEARLY_ALL * max(len(texts[one]), len(texts[other])):
                wrong = [part for part, _ in same if part in self._parts and self._parts[part].wrong[one]]
                yield Pair(one, other, sorted(wrong), None)

    def _alone_in(self, parts: Sequence[_PartAnswers], copies: Mapping[int, list[int]]) -> Iterator[tuple[int, int]]:
        """The pairs whose wrong answer to these parts nobody else typed. A script's exact `copies` count as one."""
        givers: dict[tuple[str, ...], list[int]] = defaultdict(list)
        for at in copies:
            own = self._own[at]
            givers[tuple([own[part.id].typed if part.id in own else "" for part in parts])].append(at)
        for one, *others in givers.values():
            if len(others) > 1:
                continue
            for other in others or copies[one]:
                if any(part.wrong[one] and part.wrong[other] and not part.habit[one] for part in parts):
                    yield one, other

    def _answers(self, part: str) -> _PartAnswers:
        count = len(self._results)
        answer, wrong, lead = np.full(count, -1), np.zeros(count, bool), np.full(count, np.nan)
        if given_by := [at for at, own in enumerate(self._own) if part in own and own[part].read_as]:
            # A cell is its key, the wrong value that was given or else NaN, and its margin.
            cells = chain.from_iterable(chain.from_iterable(self._results[at].cells[part] for at in given_by))
            table = np.fromiter(cells, np.float64).reshape(len(given_by), -1, 3)
            keys, astray, margins = table[..., 0], table[..., 1], table[..., 2]
            given = np.where(np.isnan(astray), keys, astray)
            is_measured = (margins > 0).any(axis=0)
            keys, given = (
                np.where(is_measured, _two_figures(keys), keys),
                np.where(is_measured, _two_figures(given), given),
            )
            answer[given_by] = _numbered(np.column_stack([self._version[given_by], given]))
            wrong[given_by], lead[given_by] = (given != keys).any(axis=1), given[:, 0]
        return _PartAnswers(part, answer, wrong, lead, np.zeros(count, bool))

    def _note_habits(self) -> None:
        """Writing 0 everywhere, or holding one misconception throughout, is one fact about a student, not many."""
        leads = np.array([part.lead for part in self._parts.values()])
        for part in self._parts.values():
            part.habit[:] = (leads == part.lead).sum(axis=0) >= _HABIT
        for at, own in enumerate(self._own):
            for name in _repeated_mistakes([each for each in own.values() if each.mistake]):
                if name in self._parts:
                    self._parts[name].habit[at] = True

    def _as_one(self, parts: Sequence[_PartAnswers]) -> _PartAnswers:
        """The answers to a whole question."""
        answers = np.column_stack([part.answer for part in parts])
        answer = np.where((answers >= 0).any(axis=1), _numbered(answers), -1)
        wrong = np.any([part.wrong for part in parts], axis=0)
        habit = wrong & np.all([part.habit | ~part.wrong for part in parts], axis=0)
        return _PartAnswers(parts[0].question, answer, wrong, parts[0].lead, habit)

    def _candidates(self) -> tuple[Numbers, Numbers]:
        """The pairs that share a rare answer, to a part or to a whole question, in at least two questions."""
        count, found = len(self._results), [np.zeros(0, np.intp)]
        for whole, parts in zip(self._wholes, self._questions, strict=True):
            sharing = [pairs for each in (whole, *parts) for pairs in _sharing(each.answer, each.wrong)]
            found.append(np.unique(np.concatenate(sharing)))
        codes, questions = np.unique(np.concatenate(found), return_counts=True)
        return np.divmod(codes[questions > 1], count)

    def _ratios(self, part: _PartAnswers, first: Numbers, second: Numbers) -> NDArray[np.float64]:
        """Each pair's likelihood ratio for copying. It is NaN where the part has nothing to say about them.

        It is 0 if their answers differ. Otherwise it is one over the chance that they would agree if working alone,
        divided by the share of wrong answers for which anybody could agree, which brings its mean to 1.
        """
        answer, version = part.answer, self._version
        right = (answer >= 0) & ~part.wrong
        wrong_too, right_too = (
            np.bincount(answer[who], minlength=len(answer) + 1)[answer] for who in (part.wrong, right)
        )

        def in_version(who: Truths) -> Numbers:
            return np.bincount(version[who], minlength=len(version))[version[first]]

        erring, same = in_version(part.wrong), answer[first] == answer[second]
        ratios = np.full(len(first), np.nan)
        cases = [(part.wrong[first] & part.wrong[second], erring - 1, wrong_too - 1)]
        if self._own_papers:  # where an answer can be right for one of them and wrong for the other
            one_each = (part.wrong[first] & right[second]) | (right[first] & part.wrong[second])
            cases.append((one_each, in_version(right), right_too))
        for applies, others, matching in cases:
            sharing = in_version(part.wrong & (matching > 0))
            ratio = np.where(same, erring * others / np.maximum(sharing * matching[first], 1), 0)
            ratios = np.where(applies & (sharing > 0), ratio, ratios)
        return np.where(part.habit[first] | part.habit[second], np.minimum(ratios, 1), ratios)


def _repeated_mistakes(parts: Sequence[PartResult]) -> list[str]:
    questions = Counter(name for name, _ in {(part.mistake, question_label_of(part.id)) for part in parts})
    return [part.id for part in parts if questions[part.mistake] > 1]


def _sharing(answer: Numbers, wrong: Truths) -> Iterator[Numbers]:
    """Each pair with the same rare answer, wrong for one of them at least, as first × the class's size + second."""
    rare = np.flatnonzero((answer >= 0) & (np.bincount(answer + 1)[answer + 1] <= _RARE))
    rare = rare[answer[rare].argsort(kind="stable")]
    for apart in range(1, _RARE):
        first, second = rare[:-apart], rare[apart:]
        yield (first * len(answer) + second)[(answer[first] == answer[second]) & (wrong[first] | wrong[second])]


def _numbered(rows: NDArray[np.generic]) -> Numbers:
    """Equal rows get equal numbers, from 0."""
    return np.unique(rows, axis=0, return_inverse=True)[1].ravel()


def _two_figures(values: NDArray[np.float64]) -> NDArray[np.float64]:
    """So that a shared habit of rounding is no evidence."""
    values = np.clip(values, -1e30, 1e30)
    unit = 10 ** (np.floor(np.log10(np.maximum(abs(values), 1e-30))) - 1)
    rounded = np.array(np.round(values / unit) * unit, np.float32)  # or else 100 × 0.001 and 10 × 0.01 may differ
    return rounded.astype(np.float64)
