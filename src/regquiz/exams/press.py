"""Producing one student's files. This is the work that a build spreads over the cores."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from regquiz.exams.composer import Composer
from regquiz.exams.exam_file import ExamFile
from regquiz.exams.resit import EarlierSittings
from regquiz.exams.seating import paper_code
from regquiz.files.writing import write_staged
from regquiz.frozen import codec
from regquiz.frozen.exam import Copy, Exam, Seat
from regquiz.frozen.paper import Paper
from regquiz.frozen.printing import right_answers
from regquiz.rendering.documents import render_document
from regquiz.store.folder import ExamFolder
from regquiz.store.formats import checksum


class Pressed(NamedTuple):
    code: str
    checksum: str
    answers: list[str]  # one for each of the exam's boxes


@dataclass
class Press:
    """Writes whatever `folder` lacks into `staging`. A paper that was built before is read, never redrawn."""

    exam_file: ExamFile
    path: Path
    built: Exam
    secret: str
    suffixes: tuple[str, ...]
    folder: ExamFolder
    staging: ExamFolder
    earlier: EarlierSittings
    composer: Composer | None = None
    _versions: dict[str, tuple[Paper, str]] = field(default_factory=dict)

    def __getstate__(self) -> dict[str, object]:
        # Loaded questions cannot be pickled; a spawned worker loads its own.
        return vars(self) | {"composer": None}

    def __call__(self, seat: Seat) -> Pressed:
        paper, paper_sum = self._versions.get(seat.paper) or self._paper(seat)
        if seat.version and not seat.unnamed and len(self._versions) < 100:
            self._versions[seat.paper] = paper, paper_sum
        seat = replace(seat, code=seat.code or paper_code(self.secret, seat.paper, paper_sum))
        copy = Copy(self.built.settings, seat, paper)
        for path, contents in self._files(copy):
            if seat.paper not in self.built.checksums or not (self.folder.root / path).exists():
                write_staged(self.staging.root / path, contents())
        answers: dict[str, str] = {}
        for question in paper.questions:
            answers |= right_answers(question, self.built.settings.decimal)
        return Pressed(seat.code, paper_sum, [answers.get(box, "") for box in self.built.boxes])

    def _paper(self, seat: Seat) -> tuple[Paper, str]:
        if seat.paper in self.built.checksums:
            return self.folder.read_paper(self.built, seat.paper), self.built.checksums[seat.paper]
        self.composer = self.composer or Composer(self.exam_file, self.path)
        paper = self.composer.paper(self.secret, seat.paper, self.earlier.seen_by(seat))
        data = codec.encode(paper)
        write_staged(self.staging.paper_file(seat.paper), data)
        return paper, checksum(data)

    def _files(self, copy: Copy) -> Iterator[tuple[Path, Callable[[], bytes]]]:
        """Each file's place within the exam's folder, and how to make it."""
        places, student = ExamFolder(Path()), copy.seat.student
        own = places.student_folder(student.id)
        for suffix in self.suffixes:
            document = partial(self._document, suffix=suffix, copy=copy)
            yield own / f"paper{suffix}", partial(document, "paper")
            yield places.solutions_file(student.id, suffix), partial(document, "solutions")
            if suffix == ".pdf" and student.large_print:
                yield own / "paper-large-print.pdf", partial(document, "paper", large_print=True)
        for question in copy.paper.questions:
            if question.data:
                yield own / question.data_name, question.data.encode

    def _document(self, name: str, suffix: str, **context: object) -> bytes:
        return render_document(name, suffix, self.exam_file.templates, **context)
