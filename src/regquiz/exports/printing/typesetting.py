"""Typesetting each paper, key and sign-in list of a print pack."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from regquiz.errors import RegquizError
from regquiz.exports.printing.plan import Contents, Printout
from regquiz.files.writing import write_staged
from regquiz.model.exam import Copy, Exam, Seat
from regquiz.model.paper import Paper
from regquiz.render import pdf
from regquiz.render.paper_pdf import TypesetPaper, typeset_paper
from regquiz.store.folder import ExamFolder
from regquiz.store.layouts import keep_layout


class PrintJob(NamedTuple):
    """One paper, key or list. Each goes to a file of its own, so that memory does not grow with the class."""

    contents: Contents
    printouts: Sequence[Printout]  # only a sign-in list has more than one
    path: Path


class Typesetter:
    """Each worker process has its own."""

    def __init__(self, folder: ExamFolder, exam: Exam) -> None:
        self._folder, self._exam = folder, exam
        self._last_was_padded = False
        self._versions: dict[str, TypesetPaper] = {}

    def __call__(self, document: PrintJob) -> str | None:
        """Write the document. For a paper, return the id of its layout."""
        settings, templates = self._exam.settings, self._exam.templates
        if document.contents == "sign-in":
            listed = [(Copy(settings, seat, Paper(())), number) for seat, number in document.printouts]
            write_staged(document.path, pdf.render("pdf/sign_in.typ", templates, settings=settings, copies=listed))
            return None
        ((seat, number),) = document.printouts
        if document.contents == "keys":
            copy = self._folder.read_copy(self._exam, seat)
            write_staged(document.path, pdf.render("pdf/key.typ", templates, copy=copy))
            return None
        paper = self._version(seat) if number else self._on_whole_sheets(seat)
        data = paper.pdf(number)
        if number <= 1:  # later copies differ only in their codes
            keep_layout(self._folder, paper.layout, data)
        write_staged(document.path, data)
        return paper.layout.id

    def _version(self, seat: Seat) -> TypesetPaper:
        """It is laid out once for all its numbered copies."""
        if seat.student.id not in self._versions:
            self._versions[seat.student.id] = self._on_whole_sheets(seat)
        return self._versions[seat.student.id]

    def _on_whole_sheets(self, seat: Seat) -> TypesetPaper:
        """With a blank page at the end if it would otherwise have an odd number.

        Only laying it out tells which. An exam's papers are mostly of one length, so the last answer is tried first.
        """
        copy = self._folder.read_copy(self._exam, seat)
        for padded in (self._last_was_padded, not self._last_was_padded):
            paper = typeset_paper(copy, self._exam.templates, large_print=seat.student.large_print, padded=padded)
            if len(paper.layout.pages) % 2 == 0:
                self._last_was_padded = padded
                return paper
        raise RegquizError(
            "your pdf/paper.typ adds no blank page when `padded` is true, so two papers would share a sheet."
            " End it as the bundled template ends."
        )
