"""A built exam as a quiz for Moodle, Canvas or a QTI 2.1 player."""

import io
import tempfile
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from xml.parsers import expat

from regquiz.errors import RegquizError
from regquiz.exports.lms import forms
from regquiz.exports.lms.arranging import Placing, arrange
from regquiz.exports.lms.canvas import Canvas
from regquiz.exports.lms.moodle import MoodleXml
from regquiz.exports.lms.moodle_backup import MoodleBackup
from regquiz.exports.lms.qti21 import Qti21
from regquiz.exports.lms.tasks import Change
from regquiz.exports.lms.writer import Group, Quiz, Writer, WrittenItem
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
    groups, papers, changes = arrange(built, exam, writer, workers)
    changes.update(writer.settings_changes(exam.settings))
    identifier = "rq" + checksum("".join(sorted(exam.checksums.values())).encode())[:8]
    quiz = Quiz(identifier, exam.settings, groups, exam.templates)

    def written_items() -> Iterator[WrittenItem]:
        job = partial(_write_paper, built, exam, writer, quiz)
        for written, changed in run_all(job, list(papers.items()), "Exporting papers", workers=workers):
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
                for each in written:  # an item may be several elements, or a whole document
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


def _write_paper(
    built: ExamFolder, exam: Exam, writer: Writer, quiz: Quiz, wanted: tuple[str, dict[str, Placing]]
) -> tuple[list[WrittenItem], set[Change]]:
    paper, placings = wanted
    written: list[WrittenItem] = []
    changes: set[Change] = set()
    for question in built.read_paper(exam, paper).questions:
        if placing := placings.get(question.label):
            items = forms.adapt(question, writer, placing.skipped)
            written += writer.write_items(quiz, items, placing.first_group, placing.number)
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
