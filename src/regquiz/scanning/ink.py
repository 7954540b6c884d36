"""What a student added to a page: the straightened scan, less the print."""

from collections.abc import Sequence
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from regquiz.model.layout import Area, Rect
from regquiz.scanning.pictures import pixels
from regquiz.scanning.recogniser import Floats
from regquiz.scanning.straightening import Grey, share_found

# Darkness runs from 0 for paper to 255 for black.
_INK = 42  # anything darker is ink
_FAINT = 16  # anything this much darker than the paper around it may be hard pencil
# Amounts of ink, in pixels.
_SPECK = 5  # a smaller piece is dust
_STROKE = 18  # a smaller piece is a dot, which counts only if it is near a stroke
_LEAST_STRAY = 25
_LEAST_WORKING = 200
_DOT_REACH = 51  # the side of the square around a dot in which that stroke must be, in pixels
# How far ink may run over an area's border, across and down, in points.
_OVERRUN = {"write": (2.0, 3.5), "tick": (5.5, 5.5), "working": (3.0, 3.0), "identity": (6.0, 6.0)}


class Ink:
    """`page` is the straightened scan, and `blank` the same page as it was printed."""

    def __init__(self, page: Grey, blank: Grey, areas: Sequence[Area]) -> None:
        self._page, self._blank, self._areas = page, blank, areas
        self._darkness = cv2.bitwise_not(page)
        self._near_print = cv2.dilate((blank < 235).astype(np.uint8), _square(5))
        self._found = ((self._darkness > _INK) & (self._near_print == 0)).astype(np.uint8)

    def in_box(self, area: Area) -> Floats | None:
        """Its darkness, which is 0 wherever there is no ink. None if the box is empty."""
        window = pixels(area.rect, *_OVERRUN["write"])
        darkness, near_print = self._darkness[window].astype(np.float32), self._near_print[window] > 0
        found = _without_specks(self._found[window])
        if not found.any():
            return None
        solid = (found > 0) | (near_print & self._ink_over_print(window, found))
        fringe = (cv2.dilate(solid.astype(np.uint8), _square(3)) > 0) & ~near_print
        return np.where(solid | fringe, darkness / 255, 0).astype(np.float32)

    def _ink_over_print(self, window: tuple[slice, slice], found: Grey) -> NDArray[np.bool_]:
        """On a box's border, ink is what is darker than the border is elsewhere, or what joins a stroke's two ends."""
        darkness = self._darkness[window].astype(np.float32)
        # The print as a scanner would blur it, and how dark this scanner has made it.
        printed = cv2.dilate(cv2.GaussianBlur(cv2.bitwise_not(self._blank[window]), (0, 0), 0.8), _square(3))
        peak = cv2.dilate(darkness, _square(3))
        strength = np.median(peak[printed > 80] / printed[printed > 80]) if (printed > 80).any() else 1
        is_darker = darkness - strength * printed > _INK
        touching = cv2.dilate(found, _square(11)) > 0
        joining = cv2.morphologyEx(found, cv2.MORPH_CLOSE, np.ones((9, 1), np.uint8), borderValue=0) > 0
        return np.asarray((is_darker & touching) | (joining & (darkness > _INK)))

    def share_of(self, area: Area) -> float:
        """How much of the inside of a tick box is inked."""
        window = pixels(area.rect)
        return float(_without_specks(self._found[window]).sum() / max(1, (self._near_print[window] == 0).sum()))

    def span_of(self, area: Area) -> float:
        """How far the ink in a tick box reaches, as a share of its side."""
        found = _without_specks(self._found[pixels(area.rect)])
        return max(cv2.boundingRect(found)[2:]) / len(found)

    def is_faint(self, area: Area) -> bool:
        """Whether a box with no ink has something paler in it, such as hard pencil."""
        window = pixels(area.rect, -2.5, -2.5)
        inside = cv2.blur(self._darkness[window], (3, 3)).astype(np.int16)
        pale = (inside > np.median(inside) + _FAINT) & (self._near_print[window] == 0)
        stats = cv2.connectedComponentsWithStats(pale.astype(np.uint8))[2]
        return bool((stats[1:, cv2.CC_STAT_AREA] > 2 * _STROKE).any())

    def is_worked(self, area: Area) -> bool:
        return bool(_without_specks(self._found[pixels(area.rect, -2, -2)]).sum() > _LEAST_WORKING)

    def strays_near(self, rect: Rect, across: float, down: float) -> bool:
        """Whether ink that belongs in no area lies within that many points."""
        return bool(_without_specks(self._strays[pixels(rect, across, down)]).sum() > _LEAST_STRAY)

    def is_obscured(self, area: Area) -> bool:
        """Whether its border is missing or its inside dark, as under glare, a fold or a thumb."""
        inside = self._darkness[pixels(area.rect, -2, -2)]
        if area.kind == "write" and (inside > _INK).mean() > 0.6:
            return True
        return self._border_found(area) < 0.7 * self._usual_border

    @cached_property
    def _strays(self) -> Grey:
        strays: Grey = self._found.copy()
        for area in self._areas:
            strays[pixels(area.rect, *_OVERRUN[area.kind])] = 0
        return strays

    @cached_property
    def _usual_border(self) -> float:
        """Borders are compared with the best on the page, since a black-and-white scan may lose part of every one."""
        return max(self._border_found(area) for area in self._areas if area.kind in ("write", "tick"))

    def _border_found(self, area: Area) -> float:
        window = pixels(area.rect, 1.5, 1.5)
        return share_found(self._page[window], self._blank[window] < 170)


def is_blank_page(image: Grey) -> bool:
    """The edges are left out, since a scanner shades them."""
    height, width = image.shape
    middle = image[height // 25 : -height // 25, width // 25 : -width // 25]
    return bool(_without_specks((middle < 255 - _INK).astype(np.uint8)).sum() < _LEAST_WORKING)


def _without_specks(found: Grey) -> Grey:
    """Leaves out dust, and any dot that is far from a stroke."""
    if not found.any():
        return found
    _, labels, stats, _ = cv2.connectedComponentsWithStats(found)
    sizes = np.where(found, stats[:, cv2.CC_STAT_AREA][labels.astype(np.intp)], 0)
    near_stroke = cv2.dilate((sizes >= _STROKE).astype(np.uint8), _square(_DOT_REACH))
    return np.where(sizes >= _SPECK, near_stroke, 0).astype(np.uint8)


def _square(side: int) -> Grey:
    return np.ones((side, side), np.uint8)
