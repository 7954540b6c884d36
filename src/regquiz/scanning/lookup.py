"""Finding the scanned pages that a ledger holds, and the printed pages that they show."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import TypeVar

from regquiz.errors import RegquizError
from regquiz.grading.sitting import Sitting
from regquiz.model.exam import Seat
from regquiz.model.layout import Layout
from regquiz.scanning.records import FiledPage, ScannedPage
from regquiz.store.folder import ExamFolder
from regquiz.store.layouts import read_layout
from regquiz.store.ledger import Ledger

Page = TypeVar("Page", bound=FiledPage)


def all_pages(ledger: Ledger) -> list[FiledPage]:
    """Each as it now stands, in the order of scanning."""
    return latest(each.entry for each in ledger.read(FiledPage))


def find_page(ledger: Ledger, page_id: str) -> FiledPage:
    page = next((page for page in all_pages(ledger) if page.id == page_id), None)
    if not page:
        raise RegquizError(f"no scanned page is called {page_id!r}. Its scan may have been undone.")
    return page


def with_readings(ledger: Ledger, pages: Sequence[FiledPage]) -> list[ScannedPage]:
    stored = {(page.student, page.id): page for page in filed_under(ledger, {page.student for page in pages})}
    return [stored[page.student, page.id] for page in pages]


def pages_of(sitting: Sitting, seat: Seat) -> list[ScannedPage]:
    """The pages that count for a student. Those of a spare stay filed under the spare's own name."""
    return [page for page in filed_under(sitting.ledger, sitting.filing_names(seat)) if page.counts_on(seat.paper)]


def filed_under(ledger: Ledger, names: Collection[str]) -> list[ScannedPage]:
    """Each as it now stands, whether it counts or not."""
    records = sorted(each for name in names for each in ledger.read(ScannedPage, student=name))
    return latest(each.entry for each in records)


def latest(pages: Iterable[Page]) -> list[Page]:
    """A later entry for a page takes the place of an earlier one."""
    return list({page.id: page for page in pages}.values())


def layouts_of(folder: ExamFolder, pages: Iterable[FiledPage]) -> dict[str, Layout]:
    ids = dict.fromkeys(page.code.layout for page in pages if page.code)
    return {each: layout for each in ids if (layout := read_layout(folder, each))}


def page_numbers(layout: Layout) -> dict[str, list[int]]:
    """Where each box is. A long one may run over to the next page."""
    found = defaultdict(list)
    for number, page in enumerate(layout.pages, 1):
        for box in dict.fromkeys(area.box for area in page.answer_areas):
            found[box].append(number)
    return found
