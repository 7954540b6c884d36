"""The three file formats: each item's XML, and the file or package that holds them."""

import base64
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from typing import IO, NamedTuple

from jinja2 import Environment
from msgspec.structs import replace

from regquiz.decimals import to_places
from regquiz.errors import RegquizError
from regquiz.exports.lms import cloze
from regquiz.exports.lms.bands import plain
from regquiz.exports.lms.options import option_text
from regquiz.exports.lms.pages import MoodlePage, Page, QtiPage
from regquiz.exports.lms.tasks import CANVAS, MOODLE, QTI21, Item
from regquiz.model.exam import Settings
from regquiz.model.paper import Part
from regquiz.render.templates import fill, new_environment

PLATFORMS = {"moodle": MOODLE, "canvas": CANVAS, "qti21": QTI21}
_PAGES = {"moodle": MoodlePage, "canvas": Page, "qti21": QtiPage}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class Piece(NamedTuple):
    """One item, written out. `files` go beside it in a package."""

    group: int
    identifier: str
    xml: bytes
    files: dict[str, bytes]


@dataclass(frozen=True)
class Group:
    """A student gets one of its items."""

    title: str
    marks: Fraction


@dataclass(frozen=True)
class Quiz:
    """`identifier` differs between builds, so that importing one never mixes with or overwrites another."""

    to: str
    identifier: str
    settings: Settings
    groups: Sequence[Group]
    templates: tuple[str, ...] = ()

    def piece(self, item: Item, group: int, variant: int) -> Piece:
        identifier, question = f"{self.identifier}_q{group + 1}_v{variant}", item.question
        page = _PAGES[self.to](question)
        try:
            xml = fill(
                _environment(self.templates),
                f"lms/{self.to}/item.xml",
                item=item,
                identifier=identifier,
                title=" ".join(filter(None, [question.label, item.name, f"v{variant:03}"])),
                page=page,
                solution_page=_PAGES[self.to](question) if self.to == "moodle" else page,
            )
            return Piece(group, identifier, _checked(xml), {} if self.to == "moodle" else page.files)
        except RegquizError as error:
            raise RegquizError(f"{question.label}: {error}") from None

    def write(self, stream: IO[bytes], pieces: Iterable[Piece], scratch: IO[bytes]) -> None:
        """Pieces may come in any order. They wait in `scratch`, so that memory does not grow with the class."""
        shelf = _Shelf(scratch, [[] for _ in self.groups])
        if self.to == "moodle":
            for piece in pieces:
                shelf.add(piece)
            stream.writelines(self._document("quiz.xml", items=shelf.items))
            return
        with zipfile.ZipFile(stream, "w") as package:
            (self._canvas if self.to == "canvas" else self._qti21)(_Package(package), pieces, shelf)

    def _canvas(self, package: "_Package", pieces: Iterable[Piece], shelf: "_Shelf") -> None:
        for piece in pieces:
            shelf.add(piece)
            package.add_media(piece.files)
        # Canvas ignores the settings unless their folder is named like the quiz.
        folder = self.identifier
        package.add(f"{folder}/{folder}.xml", self._document("quiz.xml", items=shelf.items), shelf.size)
        package.add(f"{folder}/assessment_meta.xml", self._document("meta.xml", page=Page()))
        package.add("imsmanifest.xml", self._document("manifest.xml", media=package.media))

    def _qti21(self, package: "_Package", pieces: Iterable[Piece], shelf: "_Shelf") -> None:
        members: list[dict[str, tuple[str, ...]]] = [{} for _ in self.groups]
        for piece in pieces:
            package.add(f"{piece.identifier}.xml", [piece.xml])
            package.add_media(piece.files)
            members[piece.group][piece.identifier] = tuple(piece.files)
        package.add("test.xml", self._document("test.xml", members=members, page=QtiPage()))
        package.add("imsmanifest.xml", self._document("manifest.xml", members=members))

    def _document(self, name: str, **context: object) -> Iterator[bytes]:
        template = _environment(self.templates).get_template(f"lms/{self.to}/{name}")
        return map(_checked, template.generate(quiz=self, **context))


@dataclass
class _Shelf:
    scratch: IO[bytes]
    places: list[list[tuple[int, int]]]
    size: int = 0

    def add(self, piece: Piece) -> None:
        self.places[piece.group].append((self.size, len(piece.xml)))
        self.size += self.scratch.write(piece.xml)

    def items(self, group: int) -> Iterator[str]:
        for start, length in self.places[group]:
            self.scratch.seek(start)
            yield self.scratch.read(length).decode()


@dataclass
class _Package:
    archive: zipfile.ZipFile
    media: dict[str, None] = field(default_factory=dict)

    def add(self, name: str, chunks: Iterable[bytes], size: int = 0) -> None:
        entry = zipfile.ZipInfo(name)  # undated, so that every run gives the same bytes
        entry.compress_type = zipfile.ZIP_STORED if name.endswith(".png") else zipfile.ZIP_DEFLATED
        entry.create_system, entry.external_attr, entry.file_size = 3, 0o100644 << 16, size
        with self.archive.open(entry, "w") as member:
            member.writelines(chunks)

    def add_media(self, files: dict[str, bytes]) -> None:
        for name, content in files.items():
            if name not in self.media:
                self.media[name] = None
                self.add(f"media/{name}", [content])


def _checked(xml: str) -> bytes:
    if found := _NOT_XML.search(xml):
        near = xml[max(0, found.start() - 20) : found.end() + 20]
        raise RegquizError(
            f"XML cannot hold the control character in {near!r}. Remove it: a lone backslash in a Python or TOML"
            " string is the usual cause."
        )
    return xml.encode()


def _points(marks: Fraction) -> str:
    return to_places(marks, 10).rstrip("0").rstrip(".")


def _without_credit(part: Part) -> Part:
    """So that feedback promises no part marks."""
    return replace(part, mistakes=tuple(replace(mistake, credit=Fraction(0)) for mistake in part.mistakes))


@cache
def _environment(folders: tuple[str, ...]) -> Environment:
    environment = new_environment(folders, autoescape=True)
    environment.filters.update(
        base64=lambda content: base64.b64encode(content).decode(),
        cloze=cloze.field,
        option_text=option_text,
        plain=plain,
        points=_points,
        without_credit=_without_credit,
    )
    return environment
