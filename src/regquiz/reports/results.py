"""A whole class's current results, and the folder results/ that shows them."""

import time
from collections.abc import Collection, Sequence
from pathlib import Path

from msgspec.structs import replace

from regquiz.collect.records import Notice, some_of
from regquiz.errors import RegquizError
from regquiz.files.writing import explaining_write_errors, move_into, staging, write_atomic, write_staged
from regquiz.grading.remarks import standing_notices
from regquiz.grading.sitting import Sitting
from regquiz.grading.summary import Result
from regquiz.model.exam import Seat
from regquiz.parallel import run_all
from regquiz.reports.cache import Cached, ResultCache, Stamp, stamp
from regquiz.reports.feedback import FeedbackWriter, page_name
from regquiz.reports.tables import write_tables
from regquiz.store.folder import ExamFolder
from regquiz.store.totals import read_totals

_SUFFIXES = (".html", ".pdf")


def current_results(sitting: Sitting, workers: int | None = None, only: Collection[str] | None = None) -> list[Result]:
    """As the ledger stands now, for the class or `only` for the students with those ids. Nothing is written."""
    cache = ResultCache(sitting.folder, sitting.exam)
    return [each.tabulated.result for each in _mark_class(sitting, cache, Path(), (), workers, only).values()]


def all_notices(sitting: Sitting, results: Sequence[Result], passing: Sequence[Notice]) -> list[Notice]:
    """`passing` are notices about this run alone, which are not in the ledger."""
    return [*passing, *standing_notices(sitting.ledger), *(each for result in results for each in result.notices)]


def publish_results(
    sitting: Sitting, suffixes: Sequence[str] | None, workers: int | None, passing: Sequence[Notice]
) -> tuple[list[Result], list[Notice]]:
    """Bring results/ up to date, and return what it shows. The caller holds the folder's lock.

    With no `suffixes`, feedback is HTML, and PDF too if it was last time.
    """
    from regquiz.reports.class_report import class_report

    folder, ours = sitting.folder, _our_pages(sitting.folder)
    suffixes = suffixes or (_SUFFIXES if any(name.endswith(".pdf") for name in ours) else _SUFFIXES[:1])
    cache = ResultCache(folder, sitting.exam)
    with staging(folder.staff / ".results") as scratch:
        marked = _mark_class(sitting, cache, scratch / "feedback", suffixes, workers)
        tabulated = [each.tabulated for each in marked.values()]
        results = [each.result for each in tabulated]
        notices = all_notices(sitting, results, passing)
        write_tables(scratch, sitting, tabulated, notices)
        write_staged(scratch / "report.html", class_report(folder, sitting.exam, results).encode())
        _publish(folder, scratch, ours, {name for each in marked.values() for name in each.pages})
    cache.keep(marked)
    return results, notices


def _mark_class(
    sitting: Sitting,
    cache: ResultCache,
    new_pages: Path,
    suffixes: Sequence[str],
    workers: int | None,
    only: Collection[str] | None = None,
) -> dict[str, Cached]:
    """Students are marked again only if their entries or their feedback pages have changed.

    Their feedback is written to the folder `new_pages`, in each format of `suffixes`.
    """
    now, published = time.time(), sitting.folder.results / "feedback"

    def stamps(student_id: str, folder: Path) -> dict[str, Stamp | None]:
        names = (page_name(student_id, suffix) for suffix in suffixes)
        return {name: stamp(folder / name) for name in names}

    with sitting.ledger.snapshot():
        seats = {seat.student.id: seat for seat in _listed(sitting) if only is None or seat.student.id in only}
        file_digests = sitting.file_digests(seats.values())
        digests = {student_id: cache.digest(seat, file_digests[student_id]) for student_id, seat in seats.items()}
        marked = {}
        for student_id, digest in digests.items():
            old, pages = cache.find(student_id, digest), stamps(student_id, published)
            if old and pages.items() <= old.pages.items():
                marked[student_id] = old if pages == old.pages else replace(old, pages=pages)
        stale = sitting.files(seat for student_id, seat in seats.items() if student_id not in marked)
    writer = FeedbackWriter(sitting.folder, sitting.exam, now, new_pages, suffixes)
    fresh = run_all(writer, stale, "Marking", workers=workers, worth_a_worker=25)
    for file, tabulated in zip(stale, fresh, strict=True):
        student_id = file.seat.student.id
        marked[student_id] = Cached(digests[student_id], tabulated, stamps(student_id, new_pages))
    return {student_id: marked[student_id] for student_id in seats}


def _listed(sitting: Sitting) -> list[Seat]:
    """A paper that bears no name is listed only if something has come in under the paper's own."""
    seats = sitting.seats()
    unused = {file.seat.student.id for file in sitting.files(s for s in seats if s.unnamed) if not file.has_answers}
    return [seat for seat in seats if seat.student.id not in unused]


def _our_pages(folder: ExamFolder) -> set[str]:
    """The files in results/feedback/ that regquiz wrote. Any other is somebody's own, and is never touched."""
    listing, feedback = folder.results / ".pages", folder.results / "feedback"
    if listing.exists():
        return set(listing.read_text(encoding="utf-8").splitlines())
    # Format version 1 kept no list, but wrote a page for everybody in each format that it wrote at all.
    by_format = ({page_name(total.student.id, suffix) for total in read_totals(folder)} for suffix in _SUFFIXES)
    return {name for names in by_format if all((feedback / each).exists() for each in names) for name in names}


def _publish(folder: ExamFolder, scratch: Path, ours: Collection[str], current: set[str]) -> None:
    listing, feedback = folder.results / ".pages", folder.results / "feedback"
    if in_the_way := sorted(name for name in current if name not in ours and (feedback / name).exists()):
        raise RegquizError(
            f"{feedback} holds {some_of(in_the_way)}, which regquiz did not write and will not replace. Move that"
            f" away, then run `regquiz grade {folder.root}`. What you gave has been stored."
        )
    write_atomic(listing, "\n".join(sorted({*ours, *current})))  # first, in case this is cut short
    with explaining_write_errors(feedback):
        for name in ours:
            if name not in current and name == Path(name).name:  # it could show a mark that no longer stands
                (feedback / name).unlink(missing_ok=True)
    move_into(scratch, folder.results)
    write_atomic(listing, "\n".join(sorted(current)))
