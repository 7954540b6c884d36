"""Frozen figures as PNG, the one kind of picture that every platform shows."""

from functools import cache, lru_cache
from typing import TYPE_CHECKING

from regquiz.errors import RegquizError
from regquiz.render.typst_engine import figure_fonts
from regquiz.resources import TEMPLATES

if TYPE_CHECKING:
    import typst

_DOTS_PER_INCH, _PIXELS_PER_INCH = 144, 112


@lru_cache(maxsize=32)
def to_png(svg: str) -> bytes:
    import typst

    try:
        picture = _compiler().compile(format="png", ppi=_DOTS_PER_INCH, sys_inputs={"svg": svg})
    except typst.TypstError as error:
        raise RegquizError(f"a figure cannot be drawn: {error}") from None
    assert isinstance(picture, bytes)  # a list would mean several pages
    return picture


def shown_width(png: bytes) -> int:
    """In CSS pixels."""
    return int.from_bytes(png[16:20]) * _PIXELS_PER_INCH // _DOTS_PER_INCH


@cache
def _compiler() -> "typst.Compiler":
    import typst

    return typst.Compiler(str(TEMPLATES / "lms" / "figure.typ"), font_paths=[figure_fonts()], ignore_system_fonts=True)
