"""Marking one student and writing their feedback. This is the work that grading spreads over the cores."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from regquiz.files.names import safe_name
from regquiz.files.writing import write_staged
from regquiz.grading.answers import StudentFile
from regquiz.grading.script import mark_script
from regquiz.grading.summary import summarise
from regquiz.model.exam import Exam
from regquiz.render.documents import render_document
from regquiz.reports.tables import Tabulated, tabulate
from regquiz.scanning.handwriting import handwriting
from regquiz.scanning.readings import reading_rows, scanned_pages
from regquiz.store.folder import ExamFolder


def page_name(student_id: str, suffix: str) -> str:
    return f"{safe_name(student_id)}{suffix}"


@dataclass(frozen=True)
class FeedbackWriter:
    folder: ExamFolder
    exam: Exam
    now: float
    pages: Path
    suffixes: Sequence[str]  # none to mark without writing

    def __call__(self, file: StudentFile) -> Tabulated:
        copy = self.folder.read_copy(self.exam, file.seat)
        script = mark_script(copy, file, self.now)
        scans = scanned_pages(self.folder, file)
        pictures = handwriting(self.folder, copy.paper, scans) if self.suffixes else {}
        for suffix in self.suffixes:
            page = render_document(
                "feedback", suffix, self.exam.templates, copy=copy, script=script, handwriting=pictures
            )
            write_staged(self.pages / page_name(file.seat.student.id, suffix), page)
        return tabulate(summarise(file.seat, script, reading_rows(self.folder, copy.paper, scans, file, script)))
