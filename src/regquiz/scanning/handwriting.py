"""Pictures of what a student wrote, for their feedback."""

import base64
from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from regquiz.model.layout import Rect, around
from regquiz.model.paper import Paper, part_id_of
from regquiz.scanning.box_readings import box_readings
from regquiz.scanning.lookup import layouts_of
from regquiz.scanning.records import ScannedPage
from regquiz.store.folder import ExamFolder

_MARGIN = 4  # points around the boxes that a picture shows
_BESIDE_TICKS = 66  # and to the right of tick boxes, where their labels are


class Picture(NamedTuple):
    jpeg: bytes
    alt: str
    width: float  # in points, as on paper

    @property
    def data_uri(self) -> str:
        return f"data:image/jpeg;base64,{base64.b64encode(self.jpeg).decode()}"


def handwriting(
    folder: ExamFolder, paper: Paper, pages: Sequence[ScannedPage], parts: Collection[str] | None = None
) -> dict[str, list[Picture]]:
    """What one student wrote on those pages for each part, or only for `parts`, by the part's id."""
    if not pages:
        return {}
    from regquiz.scanning.pictures import crop, image_file, open_image  # Pillow is slow to load

    layouts = layouts_of(folder, pages)
    counting = {page.id: page for reading in box_readings(folder, paper, pages).values() for page in reading.pages}
    pictures = defaultdict(list)
    for page in counting.values():
        assert page.code
        layout, rects = layouts[page.code.layout], defaultdict(list)
        for area in layout.pages[page.code.page - 1].answer_areas:
            part_id = part_id_of(area.box)
            if parts is None or part_id in parts:
                label = _BESIDE_TICKS if area.kind == "tick" else 0
                rects[part_id].append(replace(area.rect, width=area.rect.width + label))
        if not (rects and image_file(folder, page).exists()):  # a lost image is no reason to withhold the marks
            continue
        image = open_image(folder, page)
        for part_id, own in rects.items():
            shown = around(own) if page.is_straight else Rect(0, 0, image.width, image.height)
            width = round(min(shown.width + 2 * _MARGIN, layout.width))
            alt = f"The answer on page {page.code.page}, as it was scanned"
            pictures[part_id].append(Picture(crop(image, shown, _MARGIN), alt, width))
    return dict(pictures)
