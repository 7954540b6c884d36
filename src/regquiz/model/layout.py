"""Where everything is on a printed paper, and the code by which a scanned page names its place."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from regquiz.frozen import Frozen

MOST_COPIES = 9999
MOST_PAGES = 999
ID_LENGTH = 10
_PAGE_CODE = re.compile(rf"RQ([A-Z2-7]{{{ID_LENGTH}}})([0-9]{{4}})([0-9]{{3}})")


class Rect(Frozen, frozen=True, array_like=True):
    """In points, from the top left of the page."""

    x: float
    y: float
    width: float
    height: float


def around(rects: Sequence[Rect]) -> Rect:
    """The smallest rectangle that holds them all."""
    left, top = min(rect.x for rect in rects), min(rect.y for rect in rects)
    right, bottom = max(rect.x + rect.width for rect in rects), max(rect.y + rect.height for rect in rects)
    return Rect(left, top, right - left, bottom - top)


class Area(Frozen, frozen=True):
    """A place on a page that is meant for ink.

    write: an answer, or one `entry` of a vector or matrix, counted row by row from 1.
    tick: one `option` of a box, named as it would be typed.
    working: space for rough work. Its `box` is the id of its part or, with an answer sheet, its question's label.
    identity: where the student of an unnamed paper writes who they are. Its `box` is "name" or "id".
    """

    kind: Literal["write", "tick", "working", "identity"]
    box: str
    rect: Rect
    entry: int | None = None
    option: str = ""


class PageLayout(Frozen, frozen=True):
    areas: tuple[Area, ...] = ()

    @property
    def answer_areas(self) -> list[Area]:
        """The places for answers. A page that has none need not be scanned."""
        return [area for area in self.areas if area.kind in ("write", "tick")]


class Layout(Frozen, frozen=True):
    """One seat's paper as it was typeset. Any change to what is printed gives another `id`."""

    id: str
    seat: str  # the id of its student; for a spare or an unnamed version, the name that stands in for one
    paper: str  # a student who is assigned another paper has layouts of both
    width: float
    height: float
    marks: tuple[Rect, ...]  # the registration marks of every page: top left, top right, bottom right, bottom left
    codes: tuple[Rect, ...]  # where every page's code is, without its quiet zone
    pages: tuple[PageLayout, ...]


class PageCode(NamedTuple):
    """What a page's QR code says. `copy` tells apart the printed copies of an unnamed version, and is otherwise 0."""

    layout: str
    copy: int
    page: int  # from 1

    @property
    def text(self) -> str:
        """Short enough, and plain enough, for the smallest QR code."""
        return f"RQ{self.layout}{self.copy:04}{self.page:03}"


def parse_page_code(text: str) -> PageCode | None:
    """None for a code that regquiz did not print."""
    match = _PAGE_CODE.fullmatch(text)
    return PageCode(match[1], int(match[2]), int(match[3])) if match else None
