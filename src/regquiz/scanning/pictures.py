"""The images of scanned pages, which are kept with the exam. A placed page is stored straightened."""

import io
from pathlib import Path

from PIL import Image

from regquiz.errors import RegquizError
from regquiz.files.writing import open_atomic
from regquiz.model.layout import Rect
from regquiz.scanning.records import FiledPage
from regquiz.store.folder import ExamFolder

PIXELS_PER_POINT = 200 / 72


def scans_folder(folder: ExamFolder) -> Path:
    return folder.staff / "scans"


def image_file(folder: ExamFolder, page: FiledPage) -> Path:
    """A JPEG. A page that is placed by hand gets a new file, so that the placing can be undone."""
    placing = f"-{page.code.text}" if page.code and page.is_straight else ""
    return scans_folder(folder) / f"{page.id}{placing}.jpg"


def keep_image(folder: ExamFolder, page: FiledPage, image: Image.Image) -> None:
    with open_atomic(image_file(folder, page)) as stream:
        image.save(stream, "JPEG", quality=60)


def open_image(folder: ExamFolder, page: FiledPage) -> Image.Image:
    path = image_file(folder, page)
    try:
        with Image.open(path) as image:
            return image.convert("L")
    except OSError as error:
        raise RegquizError(f"{path} is missing or damaged. Restore it, or scan {page.source} again.") from error


def crop(image: Image.Image, rect: Rect, margin: float = 0) -> bytes:
    """A JPEG of that part of a straightened page. `margin` is in points."""
    rows, columns = pixels(rect, margin, margin)
    stream = io.BytesIO()
    part = image.crop((columns.start, rows.start, min(columns.stop, image.width), min(rows.stop, image.height)))
    part.save(stream, "JPEG", quality=60)
    return stream.getvalue()


def pixels(rect: Rect, across: float = 0, down: float = 0) -> tuple[slice, slice]:
    """The rows and columns of a straightened page that the rectangle covers, with margins in points."""

    def span(start: float, length: float, margin: float) -> slice:
        return slice(*(max(0, round(edge * PIXELS_PER_POINT)) for edge in (start - margin, start + length + margin)))

    return span(rect.y, rect.height, down), span(rect.x, rect.width, across)
