"""A built exam as a quiz for Moodle, Canvas or a QTI 2.1 player."""

import io
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import NamedTuple
from xml.parsers import expat

from regquiz.decimals import marks_text
from regquiz.errors import RegquizError
from regquiz.exports.lms import adapting, cloze
from regquiz.exports.lms.formats import PLATFORMS, Group, Piece, Quiz
from regquiz.exports.lms.tasks import MOODLE, Item, Platform
from regquiz.model import codec
from regquiz.model.exam import Exam, Settings
from regquiz.model.paper import Question
from regquiz.parallel import run_all
from regquiz.render.wording import marks_phrase
from regquiz.store.folder import ExamFolder
from regquiz.store.formats import checksum
from regquiz.store.outputs import Output


@dataclass
class _Family:
    """One question's distinct variants. `forms` is what they all can use, so that all get the same boxes."""

    paper: str  # one that has it
    forms: tuple[int, ...]
    digests: set[str] = field(default_factory=set)


class _Placing(NamedTuple):
    """Where a question's items go: to consecutive groups from this one."""

    first_group: int
    forms: tuple[int, ...]


def changes_file(out: Path) -> Path:
    return out.with_name(f"{out.name}.changes.txt")


def export(
    folder: Path | str, to: str, out: Path | str, *, workers: int | None = None, force: bool = False
) -> list[str]:
    """Write the exam built in `folder` for "moodle", "canvas" or "qti21".

    Returns each way in which the quiz differs from the papers. That list is also saved beside `out`.
    """
    built, out = ExamFolder(Path(folder)), Path(out)
    if to not in PLATFORMS:
        raise RegquizError(f"Cannot export to {to!r}. Choose from: {', '.join(PLATFORMS)}.")
    exam, platform = built.read_exam(), PLATFORMS[to]
    _check_suffix(out, to)
    output = Output(out, "quiz", force, exam=built)
    report = Output(changes_file(out), "list of changes", force, exam=built)
    families, wanted = _survey(built, exam, platform, workers)
    groups, placings, changes = _arrange(built, exam, platform, families)
    changes.update(_settings_left_out(exam.settings) if platform == MOODLE else ())
    identifier = "rq" + checksum("".join(sorted(exam.checksums.values())).encode())[:8]
    quiz = Quiz(to, identifier, exam.settings, groups, exam.templates)

    counts = [0] * len(groups)
    orders = []
    for paper, labels in wanted.items():
        numbers = {}
        for label in (label for label in labels if label in placings):
            counts[placings[label].first_group] += 1
            numbers[label] = counts[placings[label].first_group]
        orders.append((paper, numbers))

    def pieces() -> Iterator[Piece]:
        job = partial(_write_paper, built, exam, quiz, placings)
        for written, changed in run_all(job, orders, "Exporting papers", workers=workers):
            changes.update(changed)
            yield from written

    with output.open() as stream, tempfile.TemporaryFile(dir=out.parent) as scratch:
        quiz.write(stream, pieces(), scratch)
    position = {column.label: at for at, column in enumerate(exam.columns)}
    listed = sorted(changes, key=lambda line: (position.get(line.split(":")[0].split(" (")[0], -1), line))
    report.write(_report(quiz, platform, listed).encode())
    return listed


def check_exports(questions: Sequence[Question]) -> None:
    """Export these questions to every format, in memory. Raises RegquizError if one cannot be."""
    for to, platform in PLATFORMS.items():
        for question in questions:
            items = adapting.adapt(question, platform)
            quiz = Quiz(to, "check", Settings(title=question.title), [Group(each.name, each.marks) for each in items])
            pieces = [quiz.piece(item, group, 1) for group, item in enumerate(items)]
            try:
                for piece in pieces:
                    expat.ParserCreate().Parse(piece.xml, True)
            except expat.ExpatError as error:
                raise RegquizError(f"{question.label}: its {platform.name} export is not XML: {error}") from None
            quiz.write(io.BytesIO(), pieces, io.BytesIO())


def _check_suffix(out: Path, to: str) -> None:
    suffix = ".xml" if to == "moodle" else ".zip"
    if out.suffix.lower() != suffix:
        raise RegquizError(f"{PLATFORMS[to].name} needs a file ending in {suffix}. Use -o {out.stem or to}{suffix}.")


def _survey(
    built: ExamFolder, exam: Exam, platform: Platform, workers: int | None
) -> tuple[dict[str, _Family], dict[str, list[str]]]:
    """Each question's variants, and by paper the questions whose variant is first met there."""
    # In order of content, a variant's number says nothing of whose paper it came from.
    papers = [paper for _, paper in sorted({digest: paper for paper, digest in exam.checksums.items()}.items())]
    families: dict[str, _Family] = {}
    wanted: dict[str, list[str]] = {}
    surveys = run_all(partial(_survey_paper, built, exam, platform), papers, "Reading papers", workers=workers)
    for paper, survey in zip(papers, surveys, strict=True):
        for label, digest, forms in survey:
            family = families.setdefault(label, _Family(paper, forms))
            if digest not in family.digests:
                family.digests.add(digest)
                family.forms = tuple(map(max, family.forms, forms))
                wanted.setdefault(paper, []).append(label)
    return families, wanted


def _survey_paper(
    built: ExamFolder, exam: Exam, platform: Platform, paper: str
) -> list[tuple[str, str, tuple[int, ...]]]:
    return [
        (question.label, checksum(codec.encode(question)), adapting.first_forms(question, platform))
        for question in built.read_paper(exam, paper).questions
    ]


def _arrange(
    built: ExamFolder, exam: Exam, platform: Platform, families: dict[str, _Family]
) -> tuple[list[Group], dict[str, _Placing], set[str]]:
    def sample(label: str) -> list[Item]:
        questions = built.read_paper(exam, families[label].paper).questions
        return adapting.adapt(next(each for each in questions if each.label == label), platform, families[label].forms)

    on_one_paper = {each.label for each in built.read_paper(exam, next(iter(families.values())).paper).questions}
    groups: list[Group] = []
    placings: dict[str, _Placing] = {}
    changes: set[str] = set()
    for entry in exam.recipe["questions"].split(", "):
        labels = [label for label in entry.split("/") if label in families]
        picked = len(on_one_paper.intersection(labels))
        # One draw from each of k pools never repeats a question, as k draws from one pool could.
        for pool in (labels[start::picked] for start in range(picked)):
            items = {label: sample(label) for label in pool}
            shapes = {label: [item.marks for item in items[label]] for label in pool}
            kept = [label for label in pool if shapes[label] == shapes[pool[0]]]
            changes.update(
                f"{label}: is left out. It is an alternative to {pool[0]}, but its marks divide differently among"
                f" {platform.name} questions, so drawing between them would change the total."
                for label in pool
                if label not in kept
            )
            if picked > 1 and kept[1:]:
                changes.add(f"{kept[0]}: of the choice {entry}, each student gets one of {' or '.join(kept)}.")
            placings.update((label, _Placing(len(groups), families[label].forms)) for label in kept)
            groups += [Group(f"{' or '.join(kept)} {item.name}".strip(), item.marks) for item in items[pool[0]]]
    return groups, placings, changes


def _write_paper(
    built: ExamFolder, exam: Exam, quiz: Quiz, placings: dict[str, _Placing], order: tuple[str, dict[str, int]]
) -> tuple[list[Piece], set[str]]:
    (paper, numbers), platform = order, PLATFORMS[quiz.to]
    pieces: list[Piece] = []
    changes: set[str] = set()
    for question in built.read_paper(exam, paper).questions:
        if question.label in numbers:
            first_group, forms = placings[question.label]
            items = adapting.adapt(question, platform, forms)
            pieces += [quiz.piece(item, at, numbers[question.label]) for at, item in enumerate(items, first_group)]
            changes.update(adapting.changes(items, platform))
            if platform == MOODLE and items[0].tasks[0].part.kind != "written":
                changes.update(_weight_change(items[0]))
    return pieces, changes


def _settings_left_out(settings: Settings) -> Iterator[str]:
    """Moodle's file fills a question bank, and makes no quiz."""
    if settings.instructions:
        instructions = " ".join(settings.instructions.split())
        yield f"The exam's instructions are not in the file. Put them in the quiz's description: {instructions}"
    if settings.duration:
        yield f"The time limit is not in the file. Set the quiz's to {settings.duration} minutes."


def _weight_change(item: Item) -> list[str]:
    weight = cloze.weight_per_mark(item) * item.marks
    if weight == item.marks:
        return []
    return [
        f"{item.question.label}: Moodle shows it as out of {marks_text(weight)}, since cloze weights are whole numbers."
        f" Set its mark in the quiz to {marks_text(item.marks)}."
    ]


def _report(quiz: Quiz, platform: Platform, changes: Sequence[str]) -> str:
    total = sum((group.marks for group in quiz.groups), Fraction(0))
    lines = [
        f"{quiz.settings.title}: {platform.name}, {marks_phrase(total)}",
        "",
        "One question is drawn from each of:",
    ]
    lines += [f"{at:3}. {group.title}: {marks_phrase(group.marks)}" for at, group in enumerate(quiz.groups, 1)]
    lines += ["", "Differences from the papers:" if changes else "Nothing differs from the papers."]
    return "\n".join([*lines, *(f"- {change}" for change in changes), ""])
