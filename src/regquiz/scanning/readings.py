"""How each scanned box was read, for results/readings.csv and for audits."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from regquiz.grading.answers import StudentFile, unretracted
from regquiz.grading.script import Script
from regquiz.grading.summary import ReadingRow
from regquiz.kinds import BoxMark
from regquiz.model.paper import Paper
from regquiz.parsing.printing import number_text
from regquiz.scanning.box_readings import BoxReading, box_readings
from regquiz.scanning.lookup import filed_under
from regquiz.scanning.records import ScannedPage
from regquiz.store.folder import ExamFolder
from regquiz.store.ledger import Ledger


def scanned_pages(folder: ExamFolder, file: StudentFile) -> list[ScannedPage]:
    """Those that count for the student. It opens the ledger itself, so that a worker process can call it."""
    names = {each.entry.student for each in unretracted(file.entries) if each.entry.scanned}
    if not names:
        return []
    with Ledger(folder.ledger_file) as ledger:
        return [page for page in filed_under(ledger, names) if page.counts_on(file.seat.paper)]


def reading_rows(
    folder: ExamFolder, paper: Paper, pages: Sequence[ScannedPage], file: StudentFile, script: Script
) -> Iterator[ReadingRow]:
    """One student's, in the paper's order. Boxes on missing pages have none."""
    if not pages:
        return
    readings = box_readings(folder, paper, pages)
    scan_entries = {each.id for each in unretracted(file.entries) if each.entry.scanned}
    decided = {query.box for query in script.settled} - {query.box for query in script.queries}
    for part in script.parts.values():
        for box, mark in zip(part.question.boxes(part.part), part.mark.boxes, strict=True):
            if box not in readings or box not in script.answers.set_by:
                continue
            reading = readings[box]
            for at, cell in enumerate(reading.cells):
                if box in decided or script.answers.set_by[box] not in scan_entries:
                    yield ReadingRow(box, cell.entry, _confirmed_text(reading, at, mark), "confirmed")
                else:
                    waits = reading.doubt or cell.doubt or at in script.open_cells.get(box, ())
                    yield ReadingRow(box, cell.entry, cell.reading.text, "to confirm" if waits else "read")


def _confirmed_text(reading: BoxReading, at: int, mark: BoxMark) -> str:
    if reading.cells[at].entry and len(mark.values) == len(reading.cells):
        return number_text(Fraction(mark.values[at]))
    return mark.read_as or mark.typed
