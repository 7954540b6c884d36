"""The variants that students have already seen, which a resit must not repeat."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

from regquiz.model.exam import Seat
from regquiz.store.folder import ExamFolder


class EarlierSittings:
    def __init__(self, folders: Sequence[Path]) -> None:
        self._sittings = [_Sitting(ExamFolder(folder)) for folder in folders]

    def seen_by(self, seat: Seat) -> set[str]:
        """Fingerprints of variants. A version may go to anyone, so it avoids everything that anyone has seen."""
        seen: set[str] = set()
        for sitting in self._sittings:
            own = None if seat.version else sitting.papers.get(seat.student.id.casefold())
            seen |= sitting.fingerprints([own]) if own else sitting.everything
        return seen


class _Sitting:
    def __init__(self, folder: ExamFolder) -> None:
        self._folder, self._exam = folder, folder.read_exam()
        self.papers = {seat.student.id.casefold(): seat.paper for seat in self._exam.seats if not seat.unnamed}

    def fingerprints(self, papers: Iterable[str]) -> set[str]:
        read = (self._folder.read_paper(self._exam, name) for name in papers)
        return {question.fingerprint() for paper in read for question in paper.questions}

    @cached_property
    def everything(self) -> set[str]:
        return self.fingerprints(self._exam.checksums)
