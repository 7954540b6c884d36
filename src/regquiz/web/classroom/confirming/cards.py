"""A card is one box of one script, as it is put before a person. It never holds the key, which would sway them."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from regquiz.course.assessment import Assessment, Standing
from regquiz.grading.answers import Answers
from regquiz.kinds import Key, VectorKey
from regquiz.model.paper import Part, Question
from regquiz.scanning.box_readings import BoxReading, box_readings
from regquiz.scanning.filing import boxes_on_paper
from regquiz.scanning.lookup import pages_of
from regquiz.scanning.records import ScannedPage
from regquiz.store.rivals import joined
from regquiz.web.classroom.confirming.cuttings import Cutting, Scissors

# How much of the page is shown around a box, across and down, in points. A changed answer is often written beside its
# box, and a tick means nothing without its label.
_MARGINS = (130, 36)


class Card(NamedTuple):
    student: str
    code: str  # of their paper
    number: str
    question: Question
    part: Part
    position: int  # among its part's boxes
    cells: list[str]  # a vector's entries, or else the one text
    stops: Collection[int]  # the cells at which the cursor stops
    seen: int  # the entry that set the box
    reason: str
    is_done: bool
    page: ScannedPage | None
    cutting: Cutting | None

    @property
    def pattern(self) -> str:
        """The box's text, with {} for each cell."""
        return as_text(self.part.key, ["{}"] * len(self.cells))

    @property
    def columns(self) -> int:
        return self.part.key.shape[-1] if isinstance(self.part.key, VectorKey) and len(self.cells) > 1 else 1


def as_text(key: Key, cells: list[str]) -> str:
    return joined(key, cells) if len(cells) > 1 else cells[0]


def as_cells(key: Key, text: str) -> list[str]:
    """A vector that was typed in some other form stays in one piece."""
    if not isinstance(key, VectorKey):
        return [text]
    cells = [cell.strip() for cell in re.sub(r"[()]", "", text).split(";")] if text else [""] * len(key.values)
    return cells if len(cells) == len(key.values) and joined(key, cells) == text else [text]


def without_trial(answers: Answers) -> Answers:
    """A trial fills every box from the key, so it must not be shown as the student's."""
    return Answers(present=False) if answers.is_trial else answers


def cards_of(exam: Assessment, standing: Standing, boxes: Collection[str] | None = None) -> Iterator[Card]:
    """In the paper's order. A written answer that was scanned has none, since it is marked from its picture."""
    paper, script, scissors = exam.copy(standing.seat).paper, exam.script(standing), Scissors(exam.folder)
    answers = without_trial(script.answers)
    readings = box_readings(exam.folder, paper, pages_of(exam.sitting, standing.seat))
    wanted = set(boxes_on_paper(paper) if boxes is None else boxes)
    for question in paper.questions:
        for part in question.parts:
            for position, box in enumerate(question.boxes(part)):
                reading = readings.get(box)
                if box not in wanted or (reading and part.key.needs_marker):
                    continue
                # Markers judge identical answers together, so these stand-in words differ for each student.
                unread = f"See the script of {standing.student}" if part.key.needs_marker else ""
                is_done = box in answers.texts and box not in script.unsure
                cells = as_cells(part.key, answers.texts.get(box, "") or ("" if is_done else unread))
                # If only some cells could be read another way, the cursor stops at those. Otherwise it stops at all.
                stops = script.open_cells.get(box) if len(cells) > 1 else None
                yield Card(
                    student=standing.student,
                    code=standing.seat.code,
                    number=script.numbers[box],
                    question=question,
                    part=part,
                    position=position,
                    cells=cells,
                    stops=stops or range(len(cells)),
                    seen=answers.set_by.get(box, 0),
                    reason=script.unsure.get(box, "") if reading else "",
                    is_done=is_done,
                    page=reading.pages[0] if reading else None,
                    cutting=_cutting(scissors, reading, box, question.part_id(part)) if reading else None,
                )


def _cutting(scissors: Scissors, reading: BoxReading, box: str, part_id: str) -> Cutting | None:
    page = reading.pages[0]
    areas = scissors.areas(page)
    own = [area.rect for area in areas if area.box == box and area.kind != "working"]
    working = [area.rect for area in areas if area.box == part_id and area.kind == "working"]
    return scissors.cut(page, own, _MARGINS, working if reading.first_doubt == "working only" else ())
