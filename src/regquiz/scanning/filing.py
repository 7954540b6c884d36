"""Putting scanned pages into the ledger, together with the answers that they give."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from msgspec.structs import replace

from regquiz.grading.answers import unretracted
from regquiz.grading.sitting import Sitting
from regquiz.kinds import Key
from regquiz.model.exam import Seat
from regquiz.model.layout import Layout
from regquiz.model.paper import Paper
from regquiz.scanning.records import REASONS, CellReading, Doubt, ScannedPage
from regquiz.store.entries import Response, Retraction
from regquiz.store.folder import ExamFolder
from regquiz.store.layouts import read_layout
from regquiz.store.ledger import Batch, Ledger
from regquiz.store.rivals import Rivals, joined

_SCANS_COMPARED = 4  # of one page


class BoxReading(NamedTuple):
    """What the scans say of one box. `doubt` concerns it as a whole; each cell may have one of its own."""

    text: str
    cells: tuple[CellReading, ...]
    pages: tuple[ScannedPage, ...]
    doubt: Doubt | None = None

    @property
    def first_doubt(self) -> Doubt | None:
        return self.doubt or next((cell.doubt for cell in self.cells if cell.doubt), None)


class _Said(NamedTuple):
    """What a response says of one box."""

    text: str
    unsure: str | None = None
    alternatives: tuple[Rivals, ...] | None = None


_MISSING = _Said("", REASONS["page missing"])


def all_pages(ledger: Ledger) -> list[ScannedPage]:
    """Each as it now stands, in the order of scanning."""
    return _latest(each.entry for each in ledger.read(ScannedPage))


def pages_of(ledger: Ledger, seat: Seat) -> list[ScannedPage]:
    """The pages that count for a student. Those of a spare stay filed under the spare's own name."""
    records = sorted(each for name in {seat.student.id, seat.paper} for each in ledger.read(ScannedPage, student=name))
    return [page for page in _latest(each.entry for each in records) if page.counts_for(seat)]


def _latest(pages: Iterable[ScannedPage]) -> list[ScannedPage]:
    return list({page.id: page for page in pages}.values())


def layouts_of(folder: ExamFolder, pages: Iterable[ScannedPage]) -> dict[str, Layout]:
    ids = dict.fromkeys(page.code.layout for page in pages if page.code)
    return {each: layout for each in ids if (layout := read_layout(folder, each))}


def box_readings(folder: ExamFolder, paper: Paper, pages: Sequence[ScannedPage]) -> dict[str, BoxReading]:
    """For each box that one student's pages show in full. Of a page that was scanned again, the last scan counts."""
    scans: dict[str, list[tuple[ScannedPage, ...]]] = defaultdict(list)
    for layout in layouts_of(folder, pages).values():
        for box, numbers in page_numbers(layout).items():
            each_page = ([page for page in pages if page.is_page(layout.id, number)] for number in numbers)
            scans[box] += product(*(found[-_SCANS_COMPARED:] for found in each_page))
    worked = {name for page in pages for name in page.worked}
    readings = {}
    for question in paper.questions:
        for part in question.parts:
            for box in filter(scans.get, question.boxes(part)):
                *earlier, reading = (_put_together(box, part.key, scan) for scan in scans[box])
                if any(_contradicts(each, reading) for each in earlier):
                    reading = reading._replace(doubt="scans differ")
                elif _is_empty(reading) and worked & {question.label, question.part_id(part)}:
                    reading = reading._replace(doubt="working only")
                readings[box] = reading
    return readings


def page_numbers(layout: Layout) -> dict[str, list[int]]:
    """Where each box is. A long one may run over to the next page."""
    found = defaultdict(list)
    for number, page in enumerate(layout.pages, 1):
        for box in dict.fromkeys(area.box for area in page.answer_areas):
            found[box].append(number)
    return found


def _put_together(box: str, key: Key, pages: tuple[ScannedPage, ...]) -> BoxReading:
    cells = [cell for page in pages for cell in page.cells if cell.box == box]
    if cells[0].entry is None:
        text = "; ".join(cell.reading.text for cell in cells if cell.reading.text)
        reading = cells[0].reading if len(cells) == 1 else Rivals(text)
        cells = [CellReading(box, reading, next((cell.doubt for cell in cells if cell.doubt), None))]
        return BoxReading(text, tuple(cells), pages)
    cells.sort(key=lambda cell: cell.entry or 0)
    if any(cell.reading.text for cell in cells):
        cells = [cell if cell.reading.text or cell.doubt else replace(cell, doubt="entry missing") for cell in cells]
    return BoxReading(joined(key, [cell.reading.text for cell in cells]), tuple(cells), pages)


def _is_empty(reading: BoxReading) -> bool:
    return not (reading.text or reading.first_doubt)


def _contradicts(earlier: BoxReading, later: BoxReading) -> bool:
    """A poor scan does not count against the better one that was made in its place."""
    is_poor = earlier.first_doubt in ("obscured", "faint")
    return not is_poor and (earlier.text != later.text or _is_empty(earlier) != _is_empty(later))


def file_pages(sitting: Sitting, batch: Batch, changed: Sequence[ScannedPage]) -> None:
    """Add new or altered pages to an intake that is being written, with a response for each student concerned."""
    pages = {page.id: page for page in all_pages(sitting.ledger)}
    owners = {(page.student, page.paper): None for page in (*(pages.get(each.id, each) for each in changed), *changed)}
    for page in changed:
        if (old := pages.get(page.id)) and old.student and old.student != page.student:
            batch.add(replace(old, fault="set aside", cells=()))  # so that the old owner's entries alone say so
        batch.add(page)
        pages[page.id] = page
    counting = defaultdict(list)
    for page in pages.values():
        if not page.fault:
            counting[page.student, page.paper].append(page)
    fresh = {page.id for page in changed}
    for student, paper in owners:
        if student:
            batch.add(*_responses(sitting, student, paper, counting[student, paper], fresh))


def _responses(
    sitting: Sitting, student: str, paper_name: str, pages: Sequence[ScannedPage], fresh: set[str]
) -> Iterator[Response | Retraction]:
    """Only what the fresh pages show or change is said again, so that each batch can be undone by itself."""
    seat = sitting.paper_seat(paper_name)
    responses = unretracted(sitting.ledger.read(Response, Retraction, student=student))
    earlier = [each for each in responses if each.entry.scanned and each.entry.code == seat.code]
    if not pages:
        if earlier:
            yield Retraction(tuple(each.id for each in earlier), student=student)
        return
    before = {
        box: _Said(text, each.entry.unsure.get(box), each.entry.alternatives.get(box))
        for each in earlier
        for box, text in each.entry.answers.items()
    }
    paper = sitting.copy(seat).paper
    readings = box_readings(sitting.folder, paper, pages)
    # A function is handed in as a file, so no page is awaited for it.
    boxes = [box for each in paper.questions for part in each.parts if not part.key.call for box in each.boxes(part)]
    said = {}
    for box in boxes:
        reading = readings.get(box)
        now = _said(reading) if reading else _MISSING
        if now != before.get(box, _MISSING) or (reading and any(page.id in fresh for page in reading.pages)):
            said[box] = now
    yield Response(
        {box: each.text for box, each in said.items()},
        student=student,
        source="scanned pages",
        origin=f"scan of {paper_name}",
        code=seat.code,
        scanned=True,
        awaited=tuple(box for box in boxes if box not in said),
        unsure={box: each.unsure for box, each in said.items() if each.unsure},
        alternatives={box: each.alternatives for box, each in said.items() if each.alternatives},
    )


def _said(reading: BoxReading) -> _Said:
    if doubt := reading.first_doubt:
        return _Said(reading.text, REASONS[doubt])
    rivals = tuple(cell.reading for cell in reading.cells)
    return _Said(
        reading.text, None, rivals if any(each.close or each.remote or each.illegible for each in rivals) else None
    )
