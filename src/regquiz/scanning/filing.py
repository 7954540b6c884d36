"""Putting scanned pages into the ledger, together with the answers that they give."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from regquiz.grading.answers import unretracted
from regquiz.grading.sitting import Sitting
from regquiz.model.paper import Paper
from regquiz.scanning.box_readings import BoxReading, box_readings
from regquiz.scanning.lookup import all_pages, filed_under, latest, with_readings
from regquiz.scanning.records import REASONS, ScannedPage
from regquiz.store.entries import Response, Retraction
from regquiz.store.ledger import Batch
from regquiz.store.rivals import Rivals


class _Said(NamedTuple):
    """What a response says of one box."""

    text: str
    unsure: str | None = None
    alternatives: tuple[Rivals, ...] | None = None


_MISSING = _Said("", REASONS["page missing"])


def file_pages(sitting: Sitting, batch: Batch, changed: Sequence[ScannedPage]) -> None:
    """Add new or altered pages to an intake that is being written, with a response for each student concerned."""
    if not changed:
        return
    fresh = {page.id for page in changed}
    before = with_readings(sitting.ledger, [page for page in all_pages(sitting.ledger) if page.id in fresh])
    owners = {page.id: page.student for page in changed}
    # A student's pages are found from their own entries alone, so one that goes to another is set aside there.
    given_up = [page.set_aside() for page in before if page.student not in ("", owners[page.id])]
    batch.add(*given_up, *changed)
    added = defaultdict(list)
    for page in (*given_up, *changed):
        added[page.student].append(page)
    for student, paper in dict.fromkeys((page.student, page.paper) for page in (*before, *changed) if page.student):
        pages = latest([*filed_under(sitting.ledger, [student]), *added[student]])
        batch.add(*_responses(sitting, student, paper, [page for page in pages if page.counts_on(paper)], fresh))


def boxes_on_paper(paper: Paper) -> list[str]:
    """The answer to a coding question is handed in as a file, so its box is not among them."""
    return [box for each in paper.questions for part in each.parts if not part.key.call for box in each.boxes(part)]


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
    boxes = boxes_on_paper(paper)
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
    has_rivals = any(each.close or each.remote or each.illegible for each in rivals)
    return _Said(reading.text, alternatives=rivals if has_rivals else None)
