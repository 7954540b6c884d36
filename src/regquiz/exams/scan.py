"""Reading scanned scripts into an exam, and saying what is left for a person."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from regquiz.errors import RegquizError
from regquiz.grading.sitting import Sitting
from regquiz.reports.results import current_results
from regquiz.scanning.extra import require_extra
from regquiz.scanning.lookup import all_pages
from regquiz.scanning.problems import PageProblems, page_problems, pages_by_seat
from regquiz.scanning.records import ScannedPage
from regquiz.store.folder import ExamFolder


@dataclass(frozen=True)
class Scanned:
    """`pages` are the new ones, and `known` counts those that had been scanned before. The rest covers every batch."""

    pages: list[ScannedPage]
    known: int
    refused: list[str]  # a message for each file or page that could not be opened
    intake: int | None  # its number for `undo`, if anything was new
    problems: PageProblems
    waiting: dict[str, int]  # how many of each student's boxes are to be confirmed, or are on missing pages


def scan(folder: str | Path, files: str | Path | Iterable[str | Path] = (), *, workers: int | None = None) -> Scanned:
    """Read scanned scripts into the exam's ledger. `files` are PDFs, TIFFs, JPEGs, PNGs, folders and zips."""
    paths = [Path(files)] if isinstance(files, str | Path) else list(map(Path, files))
    with Sitting.open(ExamFolder(Path(folder))) as sitting:
        require_extra()
        if not any(sitting.folder.layouts.glob("*.json")):
            raise RegquizError(
                f"no paper of {folder} has a page code. Only papers from `regquiz print` can be scanned."
            )
        from regquiz.scanning.batches import take_in  # this needs the extra

        taken = take_in(sitting, paths, workers)
        pages = all_pages(sitting.ledger)
        scanned = {seat.student.id for seat, own in pages_by_seat(sitting, pages) if own}
        results = current_results(sitting, workers, only=scanned)
        waiting = {each.total.student.id: len(each.unsure) for each in results if each.unsure}
        return Scanned(taken.pages, taken.known, taken.refused, taken.intake, page_problems(sitting, pages), waiting)
