"""From the image of a page to its entry for the ledger."""

from contextlib import closing
from dataclasses import dataclass

import cv2
import numpy as np
import pypdfium2
from msgspec.structs import replace
from PIL import Image

from regquiz.errors import RegquizError
from regquiz.model.exam import Exam
from regquiz.model.layout import Layout, PageCode
from regquiz.scanning.boxes import NOTHING, read_boxes
from regquiz.scanning.ink import Ink, is_blank_page
from regquiz.scanning.pictures import PIXELS_PER_POINT, keep_image
from regquiz.scanning.records import CellReading, Fault, FiledPage, ScannedPage
from regquiz.scanning.straightening import Grey, evenly_lit, find_codes, has_corner_marks, straightened
from regquiz.store.folder import ExamFolder
from regquiz.store.layouts import blank_pdf, read_layout

_LEAST_SIDE = 300  # pixels


@dataclass(frozen=True)
class PageReader:
    """It keeps each page's image. The pages that it gives have no student yet."""

    folder: ExamFolder
    exam: Exam

    def read(self, page: ScannedPage, original: Image.Image) -> list[ScannedPage]:
        """An image may show two pages, as an open booklet does."""
        cv2.setNumThreads(1)  # each core has a process of its own
        if min(original.size) < _LEAST_SIDE:
            return [self._keep_unplaced(page, original, "unreadable")]
        image = evenly_lit(np.asarray(original))
        codes = find_codes(image)
        if not codes:
            return [self._keep_unplaced(page, original, "blank" if is_blank_page(image) else "unreadable")]

        placed: list[ScannedPage] = []
        our_code = None  # of a page that this exam printed
        for code, corners in sorted(codes.items(), key=lambda item: item[0]):
            layout = read_layout(self.folder, code.layout)
            if layout and 1 <= code.page <= len(layout.pages):
                our_code, blank = code, self._blank(code)
                if (straight := straightened(image, blank, layout, corners)) is not None:
                    named = replace(page, id=f"{page.id}-{len(placed) + 1}") if placed else page
                    placed.append(self._read_straightened(named, straight, blank, layout, code))
        return placed or [
            self._keep_unplaced(replace(page, code=our_code), original, "unreadable" if our_code else "foreign")
        ]

    def place(self, filed: FiledPage, original: Image.Image, layout: Layout, code: PageCode) -> ScannedPage:
        """Read it as the page that a person says it is. If it cannot be straightened, every box waits for them."""
        page = ScannedPage(filed.id, filed.source)
        if min(original.size) >= _LEAST_SIDE:
            image, blank = evenly_lit(np.asarray(original)), self._blank(code)
            corners = find_codes(image).get(code, [])
            if (straight := straightened(image, blank, layout, corners)) is not None:
                return self._read_straightened(page, straight, blank, layout, code)
            if has_corner_marks(image) and not corners:
                raise RegquizError(
                    f"{page.source} does not look like page {code.page} of that paper. Check the student and the page."
                )
        areas = layout.pages[code.page - 1].answer_areas
        cells = tuple(dict.fromkeys(CellReading(area.box, NOTHING, "obscured", area.entry) for area in areas))
        page = replace(page, code=code, cells=cells)
        keep_image(self.folder, page, original)
        return page

    def _read_straightened(
        self, page: ScannedPage, image: Grey, blank: Grey, layout: Layout, code: PageCode
    ) -> ScannedPage:
        printed = layout.pages[code.page - 1]
        ink = Ink(image, blank, printed.areas)
        cells = read_boxes(ink, printed, self.folder.read_paper(self.exam, layout.paper), self.exam.settings.decimal)
        worked = [area.box for area in printed.areas if area.kind == "working" and ink.is_worked(area)]
        page = replace(page, code=code, is_straight=True, cells=tuple(cells), worked=tuple(worked))
        # Paper is made pure white, since its grain would take most of the file.
        keep_image(self.folder, page, Image.fromarray(cv2.convertScaleAbs(image, alpha=255 / 243)))
        return page

    def _keep_unplaced(self, page: ScannedPage, original: Image.Image, fault: Fault) -> ScannedPage:
        page = replace(page, fault=fault)
        keep_image(self.folder, page, original)
        return page

    def _blank(self, code: PageCode) -> Grey:
        path = blank_pdf(self.folder, code.layout)
        try:
            with closing(pypdfium2.PdfDocument(path)) as document:
                return np.array(document[code.page - 1].render(PIXELS_PER_POINT, grayscale=True).to_pil())
        except (OSError, pypdfium2.PdfiumError) as error:
            raise RegquizError(f"{path} is missing or damaged. Restore it from a backup.") from error
