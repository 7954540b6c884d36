"""Spreadsheet files (XLSX, XLS, ODS) as grids of text."""

import datetime
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import PurePosixPath
from xml.etree import ElementTree

from regquiz.errors import RegquizError
from regquiz.files.reading import MEGABYTE, check_size

MAX_CELLS = 10_000_000
MAX_UNPACKED_BYTES = 500 * MEGABYTE
MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
# What zipfile raises for an archive that is damaged, encrypted or compressed in a way it does not know.
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)

# Stands for a formula that a program wrote and no spreadsheet has worked out. It must not pass for a blank.
NO_VALUE = "#VALUE! (formula with no stored value)"
RECALCULATE = "Open the file in a spreadsheet program, recalculate it and save it."

_FORMULA = re.compile(rb"<(?:\w+:)?f[\s>/]")
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c\s[^>]*?\br="([A-Z]{1,3})(\d{1,9})"[^>/]*>')


def is_workbook(data: bytes) -> bool:
    """Judged by content, because Blackboard gives plain text the extension .xls."""
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def read_grids(data: bytes, name: str) -> dict[str, list[list[str]]]:
    """Every visible sheet by its title, from cell A1."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    grids = {}
    try:
        unsaved = {}
        if data.startswith(b"PK"):
            _check_unpacked(data, name)
            unsaved = _unsaved_formulas(data)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for about in workbook.sheets_metadata:
            if about.visible == SheetVisibleEnum.Visible and about.typ == SheetTypeEnum.WorkSheet:
                sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=False)
                last_row, last_column = sheet.end or (0, 0)
                check_cells((last_row + 1) * (last_column + 1), name)
                # An error such as #DIV/0! must reach review, not pass for a blank.
                rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
                grids[about.name] = [[_text(cell) for cell in row] for row in rows]
                _mark_unsaved(grids[about.name], unsaved.get(about.name, []))
    except (CalamineError, ElementTree.ParseError, KeyError, *ZIP_ERRORS) as error:
        raise RegquizError(
            f"{name} is damaged, has a password or is not a spreadsheet ({error}). Save it again as XLSX or CSV."
        ) from error
    return grids


def check_cells(count: int, name: str) -> None:
    if count > MAX_CELLS:
        raise RegquizError(
            f"{name} spans more than {MAX_CELLS:,} cells. Split it, or delete stray cells far outside the table."
        )


def _check_unpacked(data: bytes, name: str) -> None:
    # The library lays a sheet out in full, so one stray cell in the far corner would exhaust memory.
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_size(sum(member.file_size for member in archive.infolist()), f"{name}, unpacked,", MAX_UNPACKED_BYTES)
        for member in archive.infolist():
            if member.filename.startswith("xl/worksheets/"):
                columns, height = set(), 0
                for cell in _FILLED_CELL.finditer(archive.read(member)):
                    columns.add(cell[1])
                    height = max(height, int(cell[2]))
                check_cells(height * max(map(_column_number, columns), default=0), name)


def _unsaved_formulas(data: bytes) -> dict[str, list[tuple[int, int]]]:
    """By sheet, the row and column of each, from 1. The library gives these cells as empty."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = [part for part in archive.namelist() if re.fullmatch(r"xl/worksheets/[^/]+\.xml", part)]
        with_formulas = {PurePosixPath(part).name: part for part in parts if _FORMULA.search(archive.read(part))}
        if not with_formulas:
            return {}
        book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
        links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        targets = {link.get("Id"): PurePosixPath(link.get("Target", "")).name for link in links}
        # XlsxWriter stores 0 for every formula, and asks for them all to be worked out on opening.
        zero_is_unsaved = any(each.get("fullCalcOnLoad") in ("1", "true") for each in book.iterfind("{*}calcPr"))
        found = {}
        for sheet in book.iterfind("{*}sheets/{*}sheet"):
            link = next((value for key, value in sheet.items() if key.endswith("}id")), None)
            if part := with_formulas.get(targets.get(link, "")):
                found[sheet.get("name", "")] = list(_without_values(archive.read(part), zero_is_unsaved))
        return found


def _without_values(sheet: bytes, zero_is_unsaved: bool) -> Iterator[tuple[int, int]]:
    for _, element in ElementTree.iterparse(io.BytesIO(sheet)):
        if element.tag.endswith("}row"):
            for cell in element.iterfind("{*}c/{*}f/.."):
                value = cell.findtext("{*}v")
                is_text = cell.get("t") == "inlineStr" or (cell.get("t") == "str" and value is not None)
                is_unsaved = not value or (value == "0" and zero_is_unsaved)
                if is_unsaved and not is_text and (place := re.fullmatch(r"([A-Z]{1,3})([1-9]\d*)", cell.get("r", ""))):
                    yield int(place[2]), _column_number(place[1].encode())
            element.clear()


def _mark_unsaved(grid: list[list[str]], places: list[tuple[int, int]]) -> None:
    if places:
        width = max(*(column for _, column in places), *map(len, grid), 0)
        grid += [[] for _ in range(max(row for row, _ in places) - len(grid))]
        for cells in grid:
            cells += [""] * (width - len(cells))
        for row, column in places:
            grid[row - 1][column - 1] = NO_VALUE


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def _text(cell: object) -> str:
    match cell:
        case str():
            return cell
        case bool():
            return str(cell).upper()
        case int() | float():
            return f"{cell:.15g}"  # All the digits that a spreadsheet keeps: 0.1 + 0.2 shows as 0.3.
        case datetime.date():
            # The month is a word because 2026-01-02 and 1/2/2026 are both arithmetic.
            day = f"{cell.day} {MONTHS[cell.month - 1]} {cell.year}"
            return f"{day} {cell:%H:%M:%S}" if isinstance(cell, datetime.datetime) else day
        case datetime.time() | datetime.timedelta():
            return f"time {cell}"
    return str(getattr(cell, "value", cell))
