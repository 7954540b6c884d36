"""The pack from which a second examiner approves an exam without reading every paper."""

import hashlib
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from textwrap import wrap
from typing import NamedTuple

from regquiz.errors import RegquizError
from regquiz.exports.printing.variants import QuestionRange, VariantFacts, coverage, question_ranges, variant_facts
from regquiz.model.exam import Exam, Seat
from regquiz.model.paper import Question
from regquiz.parallel import run_all
from regquiz.render.documents import render_document
from regquiz.store.folder import ExamFolder
from regquiz.store.outputs import Output


@dataclass(frozen=True)
class Moderation:
    path: Path
    fingerprint: str


class _Exhibit(NamedTuple):
    question: Question
    caption: str


def moderation_pack(
    exam: str | Path, out: str | Path | None = None, *, workers: int | None = None, force: bool = False
) -> Moderation:
    """Write the built exam's moderation pack, as PDF or HTML. By default it is staff/moderation.pdf."""
    folder = ExamFolder(Path(exam))
    path = folder.staff / "moderation.pdf" if out is None else Path(out)
    if path.suffix.lower() not in (".pdf", ".html"):
        raise RegquizError(f"{path}: the extension picks the format. End the name with .pdf or .html.")
    output = Output(path, "moderation pack", force, exam=folder)
    with folder.locked() as built:
        seats = {seat.paper: seat for seat in built.seats}
        read = partial(_read_facts, folder, built)
        papers = list(run_all(read, sorted(seats), "Reading papers", workers=workers, worth_a_worker=500))
        ranges = question_ranges(papers, [column.label for column in built.columns])
        context = {
            "settings": built.settings,
            "students": sum(not seat.unnamed for seat in built.seats),
            "papers": len(papers),
            "fingerprint": fingerprint(built),
            "coverage": {
                "Topic": coverage(papers, lambda each: each.topic),
                "Mode": coverage(papers, lambda each: each.mode),
            },
            "total": coverage(papers, lambda _: "Whole paper")[0],
            "questions": [(varied, _exhibits(varied, folder, built, seats)) for varied in ranges],
        }
        output.write(render_document("moderation", path.suffix.lower(), built.templates, **context))
    return Moderation(path, fingerprint(built))


def fingerprint(exam: Exam) -> str:
    """Changes if any paper's questions, key or solutions change, or if a paper is added."""
    digest = hashlib.sha256("\n".join(sorted(exam.checksums.values())).encode())
    return "-".join(wrap(digest.hexdigest()[:20].upper(), 4))


def _read_facts(folder: ExamFolder, exam: Exam, paper: str) -> list[VariantFacts]:
    return variant_facts(paper, folder.read_paper(exam, paper))


def _exhibits(varied: QuestionRange, folder: ExamFolder, exam: Exam, seats: dict[str, Seat]) -> list[_Exhibit]:
    """A variant is named by its version or code, never by its student."""
    exhibits = []
    for paper, reasons in varied.shown.items():
        question = next(each for each in folder.read_paper(exam, paper).questions if each.label == varied.label)
        source = f"version {seats[paper].version}" if seats[paper].version else f"paper {seats[paper].code}"
        exhibits.append(_Exhibit(question, f"{'; '.join(reasons).capitalize()}: {source}"))
    return exhibits
