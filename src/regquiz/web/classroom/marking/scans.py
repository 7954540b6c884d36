"""A student's handwriting, for those who mark it."""

from pathlib import Path

from regquiz.course.assessment import Assessment
from regquiz.model.exam import Seat
from regquiz.scanning.box_readings import box_readings
from regquiz.scanning.handwriting import Picture, handwriting
from regquiz.scanning.lookup import pages_of


def pictures(exam: Assessment, seat: Seat, parts: list[str]) -> dict[str, list[Picture]]:
    """By the part's id. Empty for a script that was not scanned."""
    return handwriting(exam.folder, exam.copy(seat).paper, pages_of(exam.sitting, seat), parts)


def whole_pages(exam: Assessment, seat: Seat, box: str) -> list[Path]:
    """The images of the pages that have this box."""
    from regquiz.scanning.pictures import image_file  # Pillow is slow to load

    pages = pages_of(exam.sitting, seat)
    reading = box_readings(exam.folder, exam.copy(seat).paper, pages).get(box) if pages else None
    return [image_file(exam.folder, page) for page in reading.pages] if reading else []
