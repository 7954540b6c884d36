"""What an exam's papers cover, and how far each question's variants stray from one another."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from regquiz.decimals import marks_text
from regquiz.kinds.base import Magnitude
from regquiz.model.paper import Paper, Question

NOTICEABLY_LONGER = 1.15  # times the median variant's length


class VariantFacts(NamedTuple):
    """The little that is kept of each variant, so that a large class fits in memory."""

    paper: str
    label: str
    topic: str
    mode: str
    marks: Fraction
    minutes: int
    fingerprint: str
    length: int  # the characters that a student has to read
    answers: dict[str, Magnitude]  # by the part's letter


class Coverage(NamedTuple):
    """Each figure is for one paper, and is a range where papers differ."""

    name: str
    questions: str
    marks: str
    minutes: str


class Spread(NamedTuple):
    """How one part's answer varies across the papers."""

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
    # A variant that is picked for several reasons is shown once, from the first paper that was picked.
    paper_of: dict[str, str] = {}
    reasons = defaultdict(list)
    for each, reason in [(sample, "sample"), *_extremes(variants, ranked)]:
        reasons[paper_of.setdefault(each.fingerprint, each.paper)].append(reason)
    spreads = [_spread(part, [each.answers[part] for each in order]) for part, order in ranked.items()]
    distinct = len({each.fingerprint for each in variants})
    return QuestionRange(sample.label, len(variants), distinct, spreads, dict(reasons))


def _extremes(
    variants: Sequence[VariantFacts], ranked: dict[str, list[VariantFacts]]
) -> Iterator[tuple[VariantFacts, str]]:
    """The variants worth a second examiner's look, each with its reason. `ranked` orders them by each part's answer."""
    by_length = sorted(variants, key=lambda each: each.length)
    shortest, median, longest = by_length[0], by_length[len(by_length) // 2], by_length[-1]
    # The part whose answers vary most stands for the question: showing both ends of every part would bury the reader.
    widest = max(ranked, key=lambda part: _variation([each.answers[part].value for each in ranked[part]]), default=None)
    if widest and ranked[widest][0].answers[widest] != ranked[widest][-1].answers[widest]:
        yield ranked[widest][0], f"least answer to {widest}"
        yield ranked[widest][-1], f"greatest answer to {widest}"
        if longest.length > NOTICEABLY_LONGER * median.length:
            yield longest, "most to read"
    elif shortest.length < longest.length:
        yield shortest, "least to read"
        yield longest, "most to read"


def _spread(part: str, ordered: Sequence[Magnitude]) -> Spread:
    least, median, greatest = ordered[0], ordered[(len(ordered) - 1) // 2], ordered[-1]
    return Spread(f"{part}, {least.measure}" if least.measure else part, least.text, median.text, greatest.text)


def _variation(ordered: Sequence[float]) -> float:
    """The range, as a multiple of the usual size."""
    return (ordered[-1] - ordered[0]) / (sum(map(abs, ordered)) / len(ordered) or 1)
