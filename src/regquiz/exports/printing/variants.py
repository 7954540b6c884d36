"""What an exam's papers cover, and how far each question's variants stray from one another."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from regquiz.decimals import marks_text
from regquiz.kinds.base import Magnitude
from regquiz.model.paper import Paper, Question

NOTICEABLY_LONGER = 1.15


class VariantFacts(NamedTuple):
    """The little that is kept of each variant, so that a large class fits in memory."""

    paper: str
    label: str
    topic: str
    mode: str
    marks: Fraction
    minutes: int
    fingerprint: str
    length: int
    answers: dict[str, Magnitude]  # by the part's letter


class Coverage(NamedTuple):
    """Each figure is for one paper, and is a range where papers differ."""

    name: str
    questions: str
    marks: str
    minutes: str


class Spread(NamedTuple):
    part: str
    least: str
    median: str
    greatest: str


@dataclass(frozen=True)
class QuestionRange:
    label: str
    papers: int
    distinct: int
    spreads: list[Spread]
    shown: dict[str, list[str]]  # the papers whose variants to show, each with the reasons


def variant_facts(name: str, paper: Paper) -> list[VariantFacts]:
    return [
        VariantFacts(
            name,
            each.label,
            each.topic,
            each.mode,
            each.marks,
            each.minutes,
            each.fingerprint(),
            _length(each),
            _answers(each),
        )
        for each in paper.questions
    ]


def _length(question: Question) -> int:
    options = (option.text for part in question.parts for option in part.shown_options)
    return sum(map(len, [question.stem, *(part.prompt for part in question.parts), *options]))


def _answers(question: Question) -> dict[str, Magnitude]:
    return {f"({question.letter(part.name)})": size for part in question.parts if (size := part.key.magnitude())}


def coverage(papers: Sequence[Sequence[VariantFacts]], group: Callable[[VariantFacts], str]) -> list[Coverage]:
    rows = []
    for name in sorted({group(each) for paper in papers for each in paper}):
        members = [[each for each in paper if group(each) == name] for paper in papers]
        rows.append(
            Coverage(
                name,
                _span(map(len, members)),
                _span(sum(each.marks for each in paper) for paper in members),
                _span(sum(each.minutes for each in paper) for paper in members),
            )
        )
    return rows


def _span(values: Iterable[Fraction | int]) -> str:
    distinct = set(values)
    least, greatest = marks_text(Fraction(min(distinct))), marks_text(Fraction(max(distinct)))
    return least if least == greatest else f"{least}–{greatest}"


def question_ranges(papers: Sequence[Sequence[VariantFacts]], labels: Iterable[str]) -> list[QuestionRange]:
    """A question in a pool that no paper drew is left out."""
    variants = defaultdict(list)
    for paper in papers:
        for each in paper:
            variants[each.label].append(each)
    return [_question_range(variants[label]) for label in labels if label in variants]


def _question_range(variants: Sequence[VariantFacts]) -> QuestionRange:
    sample = variants[0]
    ranked = {part: sorted(variants, key=lambda each: each.answers[part].value) for part in sample.answers}
    by_length = sorted(variants, key=lambda each: each.length)
    picks = [(sample, "sample")]
    # The part whose answers vary most stands for the question: showing both ends of every part would bury the reader.
    widest = max(ranked, key=lambda part: _variation([each.answers[part].value for each in ranked[part]]), default=None)
    if widest and ranked[widest][0].answers[widest] != ranked[widest][-1].answers[widest]:
        picks += [
            (ranked[widest][0], f"least answer to {widest}"),
            (ranked[widest][-1], f"greatest answer to {widest}"),
        ]
        if by_length[-1].length > NOTICEABLY_LONGER * by_length[len(by_length) // 2].length:
            picks.append((by_length[-1], "most to read"))
    elif by_length[0].length < by_length[-1].length:
        picks += [(by_length[0], "least to read"), (by_length[-1], "most to read")]

    paper_of: dict[str, str] = {}
    reasons = defaultdict(list)
    for each, reason in picks:
        reasons[paper_of.setdefault(each.fingerprint, each.paper)].append(reason)
    spreads = [
        Spread(
            ", ".join(filter(None, (part, sample.answers[part].measure))),
            *(order[at].answers[part].text for at in (0, (len(order) - 1) // 2, -1)),
        )
        for part, order in ranked.items()
    ]
    distinct = len({each.fingerprint for each in variants})
    return QuestionRange(sample.label, len(variants), distinct, spreads, dict(reasons))


def _variation(ordered: Sequence[float]) -> float:
    """The range, as a multiple of the usual size."""
    return (ordered[-1] - ordered[0]) / (sum(map(abs, ordered)) / len(ordered) or 1)
