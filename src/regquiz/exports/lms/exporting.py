"""A built exam as a quiz for Moodle, Canvas or a QTI 2.1 player."""

import io
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple
from xml.parsers import expat

from regquiz.errors import RegquizError
from regquiz.exports.lms import forms
from regquiz.exports.lms.canvas import Canvas
from regquiz.exports.lms.moodle import MoodleXml
from regquiz.exports.lms.moodle_backup import MoodleBackup
from regquiz.exports.lms.qti21 import Qti21
from regquiz.exports.lms.tasks import Change, QuizItem
from regquiz.exports.lms.writer import Group, Quiz, Writer, WrittenItem
from regquiz.model import codec
from regquiz.model.exam import Exam, Settings
from regquiz.model.paper import Question
from regquiz.parallel import run_all
from regquiz.render.wording import marks_phrase
from regquiz.store.folder import ExamFolder
from regquiz.store.formats import checksum
from regquiz.store.outputs import Output

_DECLARATION = b'<?xml version="1.0" encoding="UTF-8"?>'
# The ending of the file's name chooses among a platform's writers.
WRITERS: dict[str, tuple[Writer, ...]] = {
    "moodle": (MoodleBackup(), MoodleXml()),
    "canvas": (Canvas(),),
    "qti21": (Qti21(),),
}


@dataclass
class _Variants:
    """One question's distinct variants. They all skip the same forms, so that all get the same boxes."""

    paper: str  # one that has it
    skipped: tuple[int, ...]
    digests: set[str] = field(default_factory=set)


class _Placing(NamedTuple):
    """Where a question's items go: to consecutive groups from this one."""

    first_group: int
    skipped: tuple[int, ...]


def changes_file(out: Path) -> Path:
    return out.with_name(f"{out.name}.changes.txt")


def export(
    folder: Path | str, to: str, out: Path | str, *, workers: int | None = None, force: bool = False
) -> list[str]:
    """Write the exam built in `folder` for "moodle", "canvas" or "qti21".

    For Moodle, a name ending in .mbz gives a finished quiz, and one ending in .xml only its questions.
    Returns each way in which the quiz differs from the papers. That list is also saved beside `out`.
    """
    built, out = ExamFolder(Path(folder)), Path(out)
    writer, exam = _writer(to, out), built.read_exam()
    output = Output(out, "quiz", force, exam=built)
    report = Output(changes_file(out), "list of changes", force, exam=built)
    variants, wanted = _find_variants(built, exam, writer, workers)
    groups, placings, changes = _arrange(built, exam, writer, variants)
    changes.update(writer.settings_changes(exam.settings))
    identifier = "rq" + checksum("".join(sorted(exam.checksums.values())).encode())[:8]
    quiz = Quiz(identifier, exam.settings, groups, exam.templates)

    counts = [0] * len(groups)
    orders = []
    for paper, labels in wanted.items():
        numbers = {}
        for label in (label for label in labels if label in placings):
            counts[placings[label].first_group] += 1
            numbers[label] = counts[placings[label].first_group]
        orders.append((paper, numbers))

    def written_items() -> Iterator[WrittenItem]:
        job = partial(_write_paper, built, exam, writer, quiz, placings)
        for written, changed in run_all(job, orders, "Exporting papers", workers=workers):
            changes.update(changed)
            yield from written

    with output.open() as stream, tempfile.TemporaryFile(dir=out.parent) as scratch:
        writer.write_quiz(quiz, written_items(), stream, scratch)
    position = {column.label: at for at, column in enumerate(exam.columns)}
    listed = list(map(str, sorted(changes, key=lambda change: (position.get(change.question, -1), str(change)))))
    report.write(_report(quiz, writer, listed).encode())
    return listed


def check_exports(questions: Sequence[Question]) -> None:
    """Export these questions to every format, in memory. Raises RegquizError if one cannot be."""
    for writer in chain.from_iterable(WRITERS.values()):
        for question in questions:
            items = forms.adapt(question, writer)
            quiz = Quiz("check", Settings(title=question.title), [Group(each.name, each.marks) for each in items])
            written = writer.write_items(quiz, items, 0, 1)
            try:
                for each in written:
                    expat.ParserCreate().Parse(b"<item>%b</item>" % each.xml.removeprefix(_DECLARATION), True)
            except expat.ExpatError as error:
                raise RegquizError(f"{question.label}: its {writer.name} export is not XML: {error}") from None
            writer.write_quiz(quiz, written, io.BytesIO(), io.BytesIO())


def _writer(to: str, out: Path) -> Writer:
    if to not in WRITERS:
        raise RegquizError(f"Cannot export to {to!r}. Choose from: {', '.join(WRITERS)}.")
    by_suffix, usual = {writer.suffix: writer for writer in WRITERS[to]}, WRITERS[to][0]
    if out.suffix.lower() not in by_suffix:
        endings = " or ".join(by_suffix)
        raise RegquizError(f"{usual.name} needs a file ending in {endings}. Use -o {out.stem or to}{usual.suffix}.")
    return by_suffix[out.suffix.lower()]


def _find_variants(
    built: ExamFolder, exam: Exam, writer: Writer, workers: int | None
) -> tuple[dict[str, _Variants], dict[str, list[str]]]:
    """Each question's variants, and by paper the questions whose variant is first met there."""
    # In order of content, a variant's number says nothing of whose paper it came from.
    papers = [paper for _, paper in sorted({digest: paper for paper, digest in exam.checksums.items()}.items())]
    variants: dict[str, _Variants] = {}
    wanted: dict[str, list[str]] = {}
    by_paper = run_all(partial(_paper_variants, built, exam, writer), papers, "Reading papers", workers=workers)
    for paper, questions in zip(papers, by_paper, strict=True):
        for label, digest, skipped in questions:
            found = variants.setdefault(label, _Variants(paper, skipped))
            if digest not in found.digests:
                found.digests.add(digest)
                found.skipped = tuple(map(max, found.skipped, skipped))
                wanted.setdefault(paper, []).append(label)
    return variants, wanted


def _paper_variants(
    built: ExamFolder, exam: Exam, writer: Writer, paper: str
) -> list[tuple[str, str, tuple[int, ...]]]:
    return [
        (question.label, checksum(codec.encode(question)), forms.first_forms(question, writer))
        for question in built.read_paper(exam, paper).questions
    ]


def _arrange(
    built: ExamFolder, exam: Exam, writer: Writer, variants: dict[str, _Variants]
) -> tuple[list[Group], dict[str, _Placing], set[Change]]:
    def sample(label: str) -> list[QuizItem]:
        questions = built.read_paper(exam, variants[label].paper).questions
        return forms.adapt(next(each for each in questions if each.label == label), writer, variants[label].skipped)

    on_one_paper = {each.label for each in built.read_paper(exam, next(iter(variants.values())).paper).questions}
    groups: list[Group] = []
    placings: dict[str, _Placing] = {}
    changes: set[Change] = set()
    for entry in exam.recipe["questions"].split(", "):
        labels = [label for label in entry.split("/") if label in variants]
        picked = len(on_one_paper.intersection(labels))
        # One draw from each of k pools never repeats a question, as k draws from one pool could.
        for pool in (labels[start::picked] for start in range(picked)):
            items = {label: sample(label) for label in pool}
            shapes = {label: [item.marks for item in items[label]] for label in pool}
            kept = [label for label in pool if shapes[label] == shapes[pool[0]]]
            changes.update(
                Change(
                    f"is left out. It is an alternative to {pool[0]}, but its marks divide differently among"
                    f" {writer.name} questions, so drawing between them would change the total.",
                    label,
                )
                for label in pool
                if label not in kept
            )
            if picked > 1 and kept[1:]:
                changes.add(Change(f"of the choice {entry}, each student gets one of {' or '.join(kept)}.", kept[0]))
            placings.update((label, _Placing(len(groups), variants[label].skipped)) for label in kept)
            groups += [Group(f"{' or '.join(kept)} {item.name}".strip(), item.marks) for item in items[pool[0]]]
    return groups, placings, changes


def _write_paper(
    built: ExamFolder,
    exam: Exam,
    writer: Writer,
    quiz: Quiz,
    placings: dict[str, _Placing],
    order: tuple[str, dict[str, int]],
) -> tuple[list[WrittenItem], set[Change]]:
    paper, numbers = order
    written: list[WrittenItem] = []
    changes: set[Change] = set()
    for question in built.read_paper(exam, paper).questions:
        if question.label in numbers:
            first_group, skipped = placings[question.label]
            items = forms.adapt(question, writer, skipped)
            written += writer.write_items(quiz, items, first_group, numbers[question.label])
            changes.update(forms.changes(items, writer))
    return written, changes


def _report(quiz: Quiz, writer: Writer, changes: Sequence[str]) -> str:
    lines = [
        f"{quiz.settings.title}: {writer.name}, {marks_phrase(quiz.marks)}",
        "",
        "One question is drawn from each of:",
    ]
    lines += [f"{at:3}. {group.title}: {marks_phrase(group.marks)}" for at, group in enumerate(quiz.groups, 1)]
    lines += ["", "Differences from the papers:" if changes else "Nothing differs from the papers."]
    return "\n".join([*lines, *(f"- {change}" for change in changes), ""])
