"""The pieces of a scanned page that a person is shown."""

import base64
from collections.abc import Sequence
from functools import cache, partial
from typing import NamedTuple

from regquiz.errors import RegquizError
from regquiz.model.layout import Area, Layout, Rect, around
from regquiz.scanning.records import FiledPage
from regquiz.store.folder import ExamFolder
from regquiz.store.layouts import read_layout


class Cutting(NamedTuple):
    """`shown` is the part of the page in the picture, and `outlined` the part to look at. Both are in points."""

    page: FiledPage
    data_uri: str
    shown: Rect
    outlined: Rect
    whole: Rect


class Scissors:
    """For one request. Each page is opened once, however many pieces are cut from it."""

    def __init__(self, folder: ExamFolder) -> None:
        from regquiz.scanning.pictures import open_image  # Pillow is slow to load

        self._image = cache(partial(open_image, folder))
        self._layout = cache(partial(read_layout, folder))

    def areas(self, page: FiledPage) -> Sequence[Area]:
        layout = self._layout_of(page)
        return layout.pages[page.code.page - 1].areas if layout and page.code else ()

    def cut(
        self, page: FiledPage, outlined: Sequence[Rect], margins: tuple[int, int], also: Sequence[Rect] = ()
    ) -> Cutting | None:
        """None if there is nowhere to cut, or the image is lost. A person can still work from the paper itself."""
        from regquiz.scanning.pictures import crop

        layout = self._layout_of(page)
        if not (layout and outlined and page.is_straight):
            return None
        inner, (across, down) = around([*outlined, *also]), margins
        left, top = max(inner.x - across, 0), max(inner.y - down, 0)
        right = min(inner.x + inner.width + across, layout.width)
        shown = Rect(left, top, right - left, min(inner.y + inner.height + down, layout.height) - top)
        try:
            picture = base64.b64encode(crop(self._image(page), shown)).decode()
        except RegquizError:
            return None
        whole = Rect(0, 0, layout.width, layout.height)
        return Cutting(page, f"data:image/jpeg;base64,{picture}", shown, around(outlined), whole)

    def _layout_of(self, page: FiledPage) -> Layout | None:
        return self._layout(page.code.layout) if page.code else None
