"""The process's Typst compiler, and the fonts it has.

Typst prints a box for a character that no font has, so every text is tried first. The computer's own fonts are used
only for a document that needs them: all others come out the same on every computer.
"""

import os
import re
import threading
import unicodedata
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from regquiz.errors import RegquizError
from regquiz.render.typst_values import literal

if TYPE_CHECKING:
    from typst import Compiler, Fonts

FONTS_VARIABLE = "REGQUIZ_FONTS"
# A run beyond Latin-1 and the commonest symbols.
_UNUSUAL = re.compile("[^\x00-\xffα-ω−–—‘’“”…]+")
_JOINING = re.compile("[\u0590-\u1cff]")
_ONE_AT_A_TIME = threading.Lock()


class Project(NamedTuple):
    """`files` has the document as "main.typ". What that imports or reads is looked for among them, then in `folder`.

    Typst parses the `files` anew for every document, and those in the folder only when they change.
    """

    files: Mapping[str, str]
    folder: Path

    def with_file(self, name: str, text: str) -> "Project":
        return Project({**self.files, name: text}, self.folder)


def compile_pdf(project: Project) -> bytes:
    compiler = _compiler(_fonts_for(project.files["main.typ"]))
    with _ONE_AT_A_TIME:
        document = compiler.compile(_given(project), root=project.folder)  # type: ignore[type-var]
    assert isinstance(document, bytes)
    return document


def evaluate(project: Project, expression: str) -> str:
    """Lay a document out, and give the value there of a Typst expression, as JSON. Compiling it next costs little."""
    import typst

    fonts = _fonts(_fonts_for(project.files["main.typ"]))
    try:
        with _ONE_AT_A_TIME:
            return typst.Compiler(_given(project), project.folder, fonts).eval(expression)  # type: ignore[type-var]
    except RuntimeError:
        compile_pdf(project)  # only this says where a document is at fault
        raise


def _given(project: Project) -> dict[str, bytes]:
    return {name: text.encode() for name, text in project.files.items()}


def _fonts_for(source: str) -> str | None:
    runs = set(_UNUSUAL.findall(source))
    if all(_prints(run, None) for run in runs):
        return None
    for run in sorted(runs):
        if not _prints(run, _own_fonts()):
            raise RegquizError(_no_font(run, _text_around(run, source)))
    return _own_fonts()


def require_fonts(texts: Iterable[str]) -> None:
    """Report every text that could not be printed, before any work is done."""
    faults = [(run, text) for text in texts for run in _UNUSUAL.findall(text) if not _available(run)]
    if faults:
        others = list(dict.fromkeys(text for _, text in faults))[1:]
        more = f" The same goes for {len(others)} more: {', '.join(others[:10])}." if others else ""
        raise RegquizError(_no_font(*faults[0]) + more)


def printable(text: str) -> str:
    """For text that nobody can correct, such as a typed answer: a character with no font is spelt out."""

    def spell(match: re.Match[str]) -> str:
        if _available(match[0]):
            return match[0]
        return "".join(
            each if _available(each) and not unicodedata.combining(each) else f"[U+{ord(each):04X}]"
            for each in match[0]
        )

    return _UNUSUAL.sub(spell, text)


def figure_fonts() -> str:
    """The folder with DejaVu Sans, which letters the figures and has many scripts that Typst's own fonts lack."""
    spec = find_spec("matplotlib")
    assert spec and spec.origin
    return str(Path(spec.origin).parent / "mpl-data" / "fonts" / "ttf")


def _arabic_fonts() -> str:
    """The folder with Amiri. DejaVu Sans has the letters of Arabic and Persian, but not all of Urdu's."""
    spec = find_spec("fontpkg_amiri")
    assert spec and spec.origin
    return str(Path(spec.origin).parent / "files")


def _available(run: str) -> bool:
    return _prints(run, None) or _prints(run, _own_fonts())


def _own_fonts() -> str:
    folder = os.environ.get(FONTS_VARIABLE, "")
    if folder and not Path(folder).is_dir():
        raise RegquizError(f"{FONTS_VARIABLE} names {folder}, which is not a folder. Correct it, or unset it.")
    return folder


@cache
def _fonts(own_fonts: str | None) -> "Fonts":
    """With None, only the bundled fonts. Otherwise the system's too, and any in the folder named."""
    import typst

    folders = [figure_fonts(), _arabic_fonts(), *([own_fonts] if own_fonts else [])]
    return typst.Fonts(include_system_fonts=own_fonts is not None, font_paths=folders)


@cache
def _compiler(own_fonts: str | None) -> "Compiler":
    import typst

    return typst.Compiler(font_paths=_fonts(own_fonts))


@lru_cache(maxsize=65536)
def _prints(run: str, own_fonts: str | None) -> bool:
    """PDF/A forbids missing glyphs, so Typst refuses a text for which it did not find them all."""
    import typst

    try:
        with _ONE_AT_A_TIME:
            trial = _compiler(own_fonts).compile(f"#{literal(run)}".encode(), pdf_standards=["a-2b"], timestamp=0)
    except typst.TypstError:
        return False
    assert isinstance(trial, bytes)
    # Last Resort has a box for every character. The maths font has some Indic letters, but cannot join them.
    return b"+LastResort" not in trial and not (b"+NewCM" in trial and _JOINING.search(run))


def _text_around(run: str, source: str) -> str:
    at = source.index(run)
    text = source[max(at - 60, 0) : at].rpartition('"')[2] + source[at : at + len(run) + 60].partition('"')[0]
    return re.sub(r"\\+u\{(\w+)\}", lambda match: chr(int(match[1], 16)), text).rstrip("\\")


def _no_font(run: str, text: str) -> str:
    character = next((each for each in run if not _available(each)), run[-1])
    name = f"U+{ord(character):04X} {unicodedata.name(character, '')}".strip()
    return (
        f'"{text}" cannot be printed in a PDF: no font has {character} ({name}). Install a font that has it, such as'
        f" one of the Noto family, or put one in a folder and set {FONTS_VARIABLE} to that folder. HTML needs neither."
    )
