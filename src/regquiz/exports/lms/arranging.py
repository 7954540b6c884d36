"""Which variants go into a quiz, and in which of its groups. A student is dealt one item from each group."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from regquiz.exports.lms import forms
from regquiz.exports.lms.tasks import Change, QuizItem
from regquiz.exports.lms.writer import Group, Writer
from regquiz.model import codec
from regquiz.model.exam import Exam
from regquiz.parallel import run_all
from regquiz.store.folder import ExamFolder
from regquiz.store.formats import checksum


class Placing(NamedTuple):
    """Where one variant's items go: to consecutive groups, from `first_group`."""

    first_group: int
    number: int  # among the variants in those groups, from 1
    skipped: tuple[int, ...]  # for each part, how many of its forms to pass over


class Arrangement(NamedTuple):
    groups: list[Group]
    papers: dict[str, dict[str, Placing]]  # the variants to take from each paper, by their question's label
    changes: set[Change]


@dataclass
class _Variants:
    """One question's distinct variants. They all skip the same forms, so that all get the same boxes."""

    paper: str  # one that has the question
    skipped: tuple[int, ...]
    digests: set[str] = field(default_factory=set)


def arrange(built: ExamFolder, exam: Exam, writer: Writer, workers: int | None) -> Arrangement:
    # Papers are taken in order of their content, so that a variant's number says nothing of whose it was.
    by_checksum = {digest: paper for paper, digest in exam.checksums.items()}
    papers = [by_checksum[digest] for digest in sorted(by_checksum)]
    variants, first_met = _find_variants(built, exam, writer, papers, workers)

    def sample(label: str) -> list[QuizItem]:
        questions = built.read_paper(exam, variants[label].paper).questions
        return forms.adapt(next(each for each in questions if each.label == label), writer, variants[label].skipped)

    on_first_paper = set(first_met[papers[0]])
    groups, first_groups, changes = _group(exam, writer, on_first_paper, {label: sample(label) for label in variants})
    counts: Counter[int] = Counter()
    placings: defaultdict[str, dict[str, Placing]] = defaultdict(dict)
    for paper, labels in first_met.items():
        for label in labels:
            if (group := first_groups.get(label)) is not None:
                counts[group] += 1
                placings[paper][label] = Placing(group, counts[group], variants[label].skipped)
    return Arrangement(groups, placings, changes)


def _find_variants(
    built: ExamFolder, exam: Exam, writer: Writer, papers: list[str], workers: int | None
) -> tuple[dict[str, _Variants], dict[str, list[str]]]:
    """Each question's variants; and for each paper, the questions whose variant no earlier paper has."""
    variants: dict[str, _Variants] = {}
    first_met: dict[str, list[str]] = {}
    by_paper = run_all(partial(_paper_variants, built, exam, writer), papers, "Reading papers", workers=workers)
    for paper, questions in zip(papers, by_paper, strict=True):
        for label, digest, skipped in questions:
            found = variants.setdefault(label, _Variants(paper, skipped))
            if digest not in found.digests:
                found.digests.add(digest)
                found.skipped = tuple(map(max, found.skipped, skipped))
                first_met.setdefault(paper, []).append(label)
    return variants, first_met


def _paper_variants(
    built: ExamFolder, exam: Exam, writer: Writer, paper: str
) -> list[tuple[str, str, tuple[int, ...]]]:
    return [
        (question.label, checksum(codec.encode(question)), forms.forms_to_skip(question, writer))
        for question in built.read_paper(exam, paper).questions
    ]


def _group(
    exam: Exam, writer: Writer, on_one_paper: set[str], samples: dict[str, list[QuizItem]]
) -> tuple[list[Group], dict[str, int], set[Change]]:
    """The quiz's groups, each question's first group, and how pools differ from the exam's own.

    `samples` has the items of one variant of each question.
    """
    groups: list[Group] = []
    first_groups: dict[str, int] = {}
    changes: set[Change] = set()
    # The recipe lists the exam's entries, with a slash between the questions that one entry picks from.
    for entry in exam.recipe["questions"].split(", "):
        labels = [label for label in entry.split("/") if label in samples]
        picked = len(on_one_paper.intersection(labels))
        # One draw from each of k pools never repeats a question, as k draws from one pool could.
        for pool in (labels[start::picked] for start in range(picked)):
            marks = {label: [item.marks for item in samples[label]] for label in pool}
            kept = [label for label in pool if marks[label] == marks[pool[0]]]
            left_out = (
                f"is left out. It is an alternative to {pool[0]}, but its marks divide differently among"
                f" {writer.name} questions, so drawing between them would change the total."
            )
            changes.update(Change(left_out, label) for label in pool if label not in kept)
            if picked > 1 and len(kept) > 1:
                changes.add(Change(f"of the choice {entry}, each student gets one of {' or '.join(kept)}.", kept[0]))
            first_groups.update(dict.fromkeys(kept, len(groups)))
            groups += [Group(f"{' or '.join(kept)} {item.name}".strip(), item.marks) for item in samples[pool[0]]]
    return groups, first_groups, changes
