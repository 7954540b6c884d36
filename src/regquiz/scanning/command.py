"""`regquiz.scan`."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from regquiz.errors import RegquizError
from regquiz.grading.sitting import Sitting
from regquiz.scanning.extra import require_extra
from regquiz.scanning.pages import PageProblems, page_problems
from regquiz.scanning.records import ScannedPage
from regquiz.store.folder import ExamFolder
from regquiz.store.layouts import all_layouts


@dataclass(frozen=True)
class Scanned:
    """`pages` are the new ones, and `known` counts those that had been scanned before. The rest covers every batch."""

    pages: list[ScannedPage]
    known: int
    refused: list[str]  # a message for each file or page that could not be opened
    intake: int | None  # its number for `undo`, if anything was new
    problems: PageProblems
    waiting: dict[str, int]  # how many of each student's scanned boxes a person must confirm


def scan(folder: str | Path, files: str | Path | Iterable[str | Path] = (), *, workers: int | None = None) -> Scanned:
    """Read scanned scripts into the exam's ledger. `files` are PDFs, TIFFs, JPEGs, PNGs, folders and zips."""
    paths = [Path(files)] if isinstance(files, str | Path) else list(map(Path, files))
    with Sitting.open(ExamFolder(Path(folder))) as sitting:
        require_extra()
        if not all_layouts(sitting.folder):
            raise RegquizError(
                f"no paper of {folder} has a page code. Only papers from `regquiz print` can be scanned."
            )
        from regquiz.scanning.batches import take_in

        taken = take_in(sitting, paths, workers)
        files_of = (sitting.file(seat) for seat in sitting.seats())
        waiting = {file.seat.student.id: len(sitting.script(file.seat).unsure) for file in files_of if file.has_answers}
        waiting = {student: count for student, count in waiting.items() if count}
        return Scanned(taken.pages, taken.known, taken.refused, taken.intake, page_problems(sitting), waiting)
