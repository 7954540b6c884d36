"""Marking one student and writing their feedback. This is the work that grading spreads over the cores."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from regquiz.collect.records import Submission
from regquiz.files.names import safe_name
from regquiz.files.writing import write_staged
from regquiz.grading.amendments import Amendment
from regquiz.grading.review import Decisions
from regquiz.grading.script import mark_script
from regquiz.grading.summary import Result, summarise
from regquiz.model.exam import Exam, Seat
from regquiz.render.documents import render_document
from regquiz.store.folder import ExamFolder


@dataclass(frozen=True)
class Marker:
    folder: ExamFolder
    exam: Exam
    decisions: Decisions
    amendments: Sequence[Amendment]
    feedback: Path
    suffixes: Sequence[str]  # none for a dry run

    def __call__(self, task: tuple[Seat, Submission | None]) -> Result:
        seat, submission = task
        copy = self.folder.read_copy(self.exam, seat)
        script = mark_script(copy, submission.answers if submission else None, self.decisions, self.amendments)
        for suffix in self.suffixes:
            page = render_document("feedback", suffix, self.exam.templates, copy=copy, script=script)
            write_staged(self.feedback / f"{safe_name(seat.student.id)}{suffix}", page)
        return summarise(seat, script)
