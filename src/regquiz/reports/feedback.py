"""Marking one student and writing their feedback. This is the work that grading spreads over the cores."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from regquiz.files.names import safe_name
from regquiz.files.writing import write_staged
from regquiz.grading.answers import StudentFile
from regquiz.grading.script import Script, mark_script
from regquiz.grading.summary import Result, summarise
from regquiz.model.exam import Copy, Exam
from regquiz.render.documents import render_document
from regquiz.store.folder import ExamFolder


def page_name(student_id: str, suffix: str) -> str:
    return f"{safe_name(student_id)}{suffix}"


def feedback_page(exam: Exam, copy: Copy, script: Script, suffix: str) -> bytes:
    return render_document("feedback", suffix, exam.templates, copy=copy, script=script)


@dataclass(frozen=True)
class FeedbackWriter:
    folder: ExamFolder
    exam: Exam
    now: float
    pages: Path
    suffixes: Sequence[str]  # none to mark without writing

    def __call__(self, file: StudentFile) -> Result:
        copy = self.folder.read_copy(self.exam, file.seat)
        script = mark_script(copy, file, self.now)
        for suffix in self.suffixes:
            write_staged(
                self.pages / page_name(file.seat.student.id, suffix), feedback_page(self.exam, copy, script, suffix)
            )
        return summarise(file.seat, script)
