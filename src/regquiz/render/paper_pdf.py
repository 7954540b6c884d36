"""A paper as a PDF that can be scanned: it is laid out, its geometry is read, and each page is given its code."""

import base64
import hashlib
from collections import defaultdict
from typing import Literal, NamedTuple

import msgspec

from regquiz.errors import RegquizError
from regquiz.model import codec
from regquiz.model.exam import Copy, Seat
from regquiz.model.layout import ID_LENGTH, MOST_PAGES, Area, Layout, PageCode, PageLayout, Rect
from regquiz.render.pdf import explaining_typst_errors, imported, typst_project
from regquiz.render.typst_engine import Project, compile_pdf, evaluate

_TEMPLATE = "pdf/paper.typ"
_GEOMETRY = """(
  pages: query(<end>).last().location().page(),
  found: query(<area>).map(each => {
    let (page, x, y) = each.location().position()
    each.value + (page: page, x: x.pt(), y: y.pt())
  }),
)"""


class _Found(msgspec.Struct):
    """What areas.typ reports of an area, a registration mark or a code."""

    kind: Literal["write", "tick", "working", "identity", "mark", "code", "page"]
    page: int
    x: float
    y: float
    width: float
    height: float
    box: str = ""
    entry: int | None = None
    option: str = ""

    @property
    def rect(self) -> Rect:
        return Rect(*(round(each, 2) for each in (self.x, self.y, self.width, self.height)))


class _Geometry(msgspec.Struct):
    pages: int
    found: list[_Found]


class TypesetPaper(NamedTuple):
    layout: Layout
    project: Project

    def pdf(self, copy_number: int = 0) -> bytes:
        numbers = range(1, len(self.layout.pages) + 1)
        codes = {"pages": [_qr_svg(PageCode(self.layout.id, copy_number, at)) for at in numbers], "copy": copy_number}
        with explaining_typst_errors(_TEMPLATE):
            return compile_pdf(self.project.with_file("codes.json", codec.encode(codes).decode()))


def typeset_paper(
    copy: Copy, folders: tuple[str, ...] = (), *, large_print: bool = False, padded: bool = False
) -> TypesetPaper:
    """Keep its layout, with `store.layouts`, before anyone can print it."""
    project = typst_project(_TEMPLATE, folders, copy=copy, large_print=large_print, padded=padded)
    project = project.with_file("main.typ", project.files["main.typ"] + "\n#metadata(none)<end>")
    with explaining_typst_errors(_TEMPLATE):
        reported = evaluate(project, _GEOMETRY)
    geometry = msgspec.json.decode(reported, type=_Geometry)
    if geometry.pages > MOST_PAGES:
        raise RegquizError(f"a paper has {geometry.pages:,} pages, and the limit is {MOST_PAGES}. Shorten the exam.")
    printed = [copy.seat.student.id, copy.seat.paper, reported, project.files["main.typ"], imported(folders)]
    digest = hashlib.sha256(codec.encode(printed)).digest()
    return TypesetPaper(_layout(base64.b32encode(digest).decode()[:ID_LENGTH], copy.seat, geometry), project)


def _layout(layout_id: str, seat: Seat, geometry: _Geometry) -> Layout:
    areas, furniture = defaultdict(list), defaultdict(list)
    for each in geometry.found:
        match each.kind:
            case "write" | "tick" | "working" | "identity":
                areas[each.page].append(Area(each.kind, each.box, each.rect, each.entry, each.option))
            case _ if each.page == 1:
                furniture[each.kind].append(each.rect)
    # An instructor's own paper.typ may leave out the marks and codes. It then prints, but cannot be scanned.
    page = next(iter(furniture["page"]), Rect(0, 0, 0, 0))
    pages = tuple(PageLayout(tuple(areas[number])) for number in range(1, geometry.pages + 1))
    marks, codes = tuple(furniture["mark"]), tuple(furniture["code"])
    return Layout(layout_id, seat.student.id, seat.paper, page.width, page.height, marks, codes, pages)


def _qr_svg(code: PageCode) -> str:
    import zxingcpp

    symbol = zxingcpp.create_barcode(code.text, zxingcpp.BarcodeFormat.QRCode, ec_level="M")
    return symbol.to_svg(add_quiet_zones=False)
