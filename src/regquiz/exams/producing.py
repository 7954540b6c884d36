"""Producing one student's files. This is the work that a build spreads over the cores."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from regquiz.exams.composer import Composer
from regquiz.exams.exam_file import ExamFile
from regquiz.exams.handouts import Handout, handouts
from regquiz.exams.resit import EarlierSittings
from regquiz.exams.seating import paper_code
from regquiz.files.writing import write_staged
from regquiz.model import codec
from regquiz.model.exam import Copy, Exam, Seat
from regquiz.model.marking import right_answers
from regquiz.model.paper import Paper
from regquiz.store.folder import ExamFolder
from regquiz.store.formats import checksum

_VERSIONS_KEPT = 100  # in memory, for the next students who are dealt them


class Produced(NamedTuple):
    code: str
    checksum: str
    answers: list[str]  # one for each of the exam's boxes


@dataclass
class Producer:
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

    def __call__(self, seats: Sequence[Seat]) -> list[Produced]:
        papers = self._papers(seats)
        copies = [self._copy(seat, *papers[seat.paper]) for seat in seats]
        # One kind of file is made for everybody before the next, which is quicker than a student at a time.
        for same_kind in zip_longest(*map(self._missing_files, copies)):
            for path, contents in filter(None, same_kind):
                write_staged(self.staging.root / path, contents())
        return [Produced(copy.seat.code, papers[copy.seat.paper][1], self._answers(copy.paper)) for copy in copies]

    def _copy(self, seat: Seat, paper: Paper, paper_sum: str) -> Copy:
        seat = replace(seat, code=seat.code or paper_code(self.secret, seat.paper, paper_sum))
        return Copy(self.exam_file.settings, seat, paper)

    def _missing_files(self, copy: Copy) -> Iterator[Handout]:
        is_new = copy.seat.paper not in self.built.checksums
        for path, contents in handouts(copy, self.suffixes, self.exam_file.templates, self.staging):
            if is_new or not (self.folder.root / path).exists():
                yield path, contents

    def _answers(self, paper: Paper) -> list[str]:
        answers: dict[str, str] = {}
        for question in paper.questions:
            answers |= right_answers(question, self.built.settings.decimal)
        return [answers.get(box, "") for box in self.built.boxes]

    def _papers(self, seats: Sequence[Seat]) -> dict[str, tuple[Paper, str]]:
        """Each seat's paper and its checksum."""
        stored = self.built.checksums
        papers = {seat.paper: self._versions[seat.paper] for seat in seats if seat.paper in self._versions}
        for name in {seat.paper for seat in seats} & stored.keys():
            papers[name] = self.folder.read_paper(self.built, name), stored[name]
        if owners := {seat.paper: self.earlier.seen_by(seat) for seat in seats if seat.paper not in papers}:
            self.composer = self.composer or Composer(self.exam_file, self.path)
            for name, paper in self.composer.papers(self.secret, owners).items():
                data = codec.encode(paper)
                write_staged(self.staging.paper_file(name), data)
                papers[name] = paper, checksum(data)
        if len(self._versions) < _VERSIONS_KEPT:
            self._versions |= {seat.paper: papers[seat.paper] for seat in seats if seat.version}
        return papers
