"""The variants that students have already seen, which a resit must not repeat."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

from regquiz.model.exam import Seat
from regquiz.store.folder import ExamFolder


class EarlierSittings:
    def __init__(self, folders: Sequence[str]) -> None:
        self._exams = [_EarlierExam(ExamFolder(Path(folder))) for folder in folders]

    def seen_by(self, seat: Seat) -> set[str]:
        """Fingerprints of variants. A version or a spare may go to anyone, so it avoids all that anyone has seen."""
        seen: set[str] = set()
        for exam in self._exams:
            own = None if seat.version or seat.unnamed else exam.papers.get(seat.student.id.casefold())
            seen |= exam.fingerprints(own) if own else exam.everything
        return seen


class _EarlierExam:
    def __init__(self, folder: ExamFolder) -> None:
        from regquiz.grading.sitting import Sitting  # most builds need no ledger

        with Sitting.open(folder, dry_run=True) as sitting:
            self._folder, self._exam = folder, sitting.exam
            seats = [*sitting.exam.seats, *sitting.seats()]  # one who sat a spare may have seen their own paper too
        self.papers: dict[str, set[str]] = defaultdict(set)
        for seat in seats:
            if not seat.unnamed:
                self.papers[seat.student.id.casefold()].add(seat.paper)

    def fingerprints(self, papers: Iterable[str]) -> set[str]:
        read = (self._folder.read_paper(self._exam, name) for name in papers)
        return {question.fingerprint() for paper in read for question in paper.questions}

    @cached_property
    def everything(self) -> set[str]:
        return self.fingerprints(self._exam.checksums)
