"""Joining PDFs into one.

pypdf's own writer keeps every page until the end, which for a large room is gigabytes. Here pypdf reads one document
at a time and its objects are written straight out, under new numbers.
"""

from collections.abc import Iterable, Iterator
from io import BytesIO
from typing import BinaryIO

from pypdf import PdfReader
from pypdf.generic import ArrayObject, DictionaryObject, IndirectObject, NameObject, PdfObject

_CATALOGUE, _PAGE_TREE = 1, 2


def count_pages(document: bytes) -> int:
    return len(PdfReader(BytesIO(document)).pages)


def bind(documents: Iterable[bytes], stream: BinaryIO) -> int:
    """Write every document's pages in order, and return their number. Tags, bookmarks and attachments are left out."""
    book = _Book(stream)
    for document in documents:
        book.add(PdfReader(BytesIO(document)))
    book.close()
    return len(book.pages)


class _Book:
    def __init__(self, stream: BinaryIO) -> None:
        self.stream = stream
        self.offsets = [0] * (_PAGE_TREE + 1)  # where each object starts, by its number
        self.pages: list[int] = []
        stream.write(b"%PDF-1.7\n%\x80\x80\x80\x80\n")

    def add(self, reader: PdfReader) -> None:
        numbers: dict[int, int] = {}
        waiting: list[tuple[int, PdfObject]] = []

        def renumber(value: PdfObject) -> PdfObject:
            if not isinstance(value, IndirectObject):
                for key, child in _children(value):
                    value[key] = renumber(child)  # type: ignore[index]
                return value
            if value.idnum not in numbers:
                target = value.get_object()
                assert target is not None
                numbers[value.idnum] = self._reserve()
                waiting.append((numbers[value.idnum], target))
            return IndirectObject(numbers[value.idnum], 0, None)

        for page in reader.pages:
            for name in ("/Parent", "/Annots", "/StructParents"):
                page.pop(name, None)
            renumber(page)
            page[NameObject("/Parent")] = IndirectObject(_PAGE_TREE, 0, None)
            self.pages.append(self._reserve())
            self._write(self.pages[-1], page)
            while waiting:
                number, value = waiting.pop()
                self._write(number, renumber(value))

    def close(self) -> None:
        pages = " ".join(f"{number} 0 R" for number in self.pages)
        self._write(_PAGE_TREE, f"<< /Type /Pages /Count {len(self.pages)} /Kids [{pages}] >>")
        self._write(_CATALOGUE, f"<< /Type /Catalog /Pages {_PAGE_TREE} 0 R >>")
        start, size = self.stream.tell(), len(self.offsets)
        self.stream.write(b"xref\n0 %d\n0000000000 65535 f \n" % size)
        self.stream.writelines(b"%010d 00000 n \n" % offset for offset in self.offsets[1:])
        self.stream.write(b"trailer\n<< /Size %d /Root %d 0 R >>\nstartxref\n%d\n%%%%EOF\n" % (size, _CATALOGUE, start))

    def _reserve(self) -> int:
        self.offsets.append(0)
        return len(self.offsets) - 1

    def _write(self, number: int, value: PdfObject | str) -> None:
        self.offsets[number] = self.stream.tell()
        self.stream.write(b"%d 0 obj\n" % number)
        if isinstance(value, str):
            self.stream.write(value.encode())
        else:
            value.write_to_stream(self.stream)
        self.stream.write(b"\nendobj\n")


def _children(value: PdfObject) -> Iterator[tuple[object, PdfObject]]:
    if isinstance(value, DictionaryObject):
        yield from list(value.items())
    elif isinstance(value, ArrayObject):
        yield from enumerate(value)
