"""What one student's scanned pages say of each box, when they are taken together."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from msgspec.structs import replace

from regquiz.kinds import Key
from regquiz.model.paper import Paper
from regquiz.scanning.lookup import layouts_of, page_numbers
from regquiz.scanning.records import CellReading, Doubt, ScannedPage
from regquiz.store.folder import ExamFolder
from regquiz.store.rivals import Rivals, joined

_SCANS_COMPARED = 4  # of a page that was scanned many times, only the last so many


class BoxReading(NamedTuple):
    """What the scans say of one box. `doubt` concerns it as a whole; each cell may have one of its own."""

    text: str
    cells: tuple[CellReading, ...]
    pages: tuple[ScannedPage, ...]
    doubt: Doubt | None = None

    @property
    def first_doubt(self) -> Doubt | None:
        return self.doubt or next((cell.doubt for cell in self.cells if cell.doubt), None)


def box_readings(folder: ExamFolder, paper: Paper, pages: Sequence[ScannedPage]) -> dict[str, BoxReading]:
    """For each box that one student's pages show in full. Of a page that was scanned again, the last scan counts."""
    # A scan of a box is one scan of each page that the box is on.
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
