"""How each scanned box was read, for results/readings.csv, for audits and for a student's feedback."""

import base64
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import Literal, NamedTuple

from regquiz.errors import RegquizError
from regquiz.grading.answers import StudentFile, unretracted
from regquiz.grading.script import Script
from regquiz.kinds import BoxMark
from regquiz.model.layout import Rect
from regquiz.model.paper import Paper
from regquiz.parsing import number_text
from regquiz.scanning.filing import BoxReading, box_readings, layouts_of, pages_of
from regquiz.scanning.pictures import crop, open_image
from regquiz.scanning.records import ScannedPage
from regquiz.store.folder import ExamFolder
from regquiz.store.ledger import Ledger

Status = Literal["read", "to confirm", "confirmed"]
_MARGIN = 5  # points around the boxes that a picture shows
_BESIDE_TICKS = 40  # and to the right of tick boxes, where their labels are


class Reading(NamedTuple):
    """A row of readings.csv: a box, or one `entry` of a vector."""

    student_id: str
    box: str
    entry: int | None
    text: str
    status: Status


class Picture(NamedTuple):
    data_uri: str
    alt: str
    width: float  # in points, as on paper


def readings(folder: ExamFolder, paper: Paper, file: StudentFile, script: Script) -> Iterator[Reading]:
    """One student's, in the paper's order. Boxes on missing pages have none."""
    boxes = box_readings(folder, paper, _pages(folder, file))
    scans = {each.id for each in unretracted(file.entries) if each.entry.scanned}
    decided = {query.box for query in script.settled} - script.unsure.keys()
    for part in script.parts.values():
        for box, mark in zip(part.question.boxes(part.part), part.mark.boxes, strict=True):
            if box not in boxes or box not in script.answers.set_by:
                continue
            is_confirmed = box in decided or script.answers.set_by[box] not in scans
            for at, cell in enumerate(boxes[box].cells):
                if is_confirmed:
                    text, status = _confirmed_text(boxes[box], at, mark), "confirmed"
                    yield Reading(file.seat.student.id, box, cell.entry, text, status)
                else:
                    waits = boxes[box].doubt or cell.doubt or at in script.open_cells.get(box, ())
                    yield Reading(file.seat.student.id, box, cell.entry, cell.reading.text, "to confirm" if waits else "read")


def _confirmed_text(reading: BoxReading, at: int, mark: BoxMark) -> str:
    if reading.cells[at].entry and len(mark.values) == len(reading.cells):
        return number_text(mark.values[at])
    return mark.read_as or mark.typed


def handwriting(folder: ExamFolder, paper: Paper, file: StudentFile) -> dict[str, list[Picture]]:
    """What one student wrote for each part, by the part's id."""
    part_of = {box: each.part_id(part) for each in paper.questions for part in each.parts for box in each.boxes(part)}
    pages = _pages(folder, file)
    layouts = layouts_of(folder, pages)
    counting = {page.id: page for reading in box_readings(folder, paper, pages).values() for page in reading.pages}
    pictures = defaultdict(list)
    for page in counting.values():
        if not (page.code and page.is_straight):
            continue
        try:
            image = open_image(folder, page)
        except RegquizError:
            continue  # a lost image is no reason to withhold the marks
        rects = defaultdict(list)
        for area in layouts[page.code.layout].pages[page.code.page - 1].answer_areas:
            rect = area.rect
            wider = Rect(rect.x, rect.y, rect.width + _BESIDE_TICKS, rect.height)
            rects[part_of[area.box]].append(wider if area.kind == "tick" else rect)
        for part_id, own in rects.items():
            around = _around(own)
            uri = f"data:image/jpeg;base64,{base64.b64encode(crop(image, around, _MARGIN)).decode()}"
            alt = f"Your answer on page {page.code.page}, as it was scanned"
            pictures[part_id].append(Picture(uri, alt, round(around.width + 2 * _MARGIN)))
    return dict(pictures)


def _around(rects: Sequence[Rect]) -> Rect:
    left, top = min(rect.x for rect in rects), min(rect.y for rect in rects)
    right, bottom = max(rect.x + rect.width for rect in rects), max(rect.y + rect.height for rect in rects)
    return Rect(left, top, right - left, bottom - top)


def _pages(folder: ExamFolder, file: StudentFile) -> list[ScannedPage]:
    if not any(each.entry.scanned for each in unretracted(file.entries)):
        return []
    with Ledger(folder.ledger_file) as ledger:
        return pages_of(ledger, file.seat)
