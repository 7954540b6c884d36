"""Spreadsheet files (XLSX, XLS, ODS) as grids of text."""

import datetime
import io
import re
import zipfile
import zlib

from regquiz.errors import RegquizError
from regquiz.files.reading import MEGABYTE, check_size

MAX_CELLS = 10_000_000
MAX_UNPACKED_BYTES = 500 * MEGABYTE
MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
# What zipfile raises for an archive that is damaged, encrypted or compressed in a way it does not know.
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c\s[^>]*?\br="([A-Z]{1,3})(\d{1,9})"[^>/]*>')


def is_workbook(data: bytes) -> bool:
    """Judged by content, because Blackboard gives plain text the extension .xls."""
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def read_grids(data: bytes, name: str) -> dict[str, list[list[str]]]:
    """Every visible sheet by its title, from cell A1."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    grids = {}
    try:
        if data.startswith(b"PK"):
            _check_unpacked(data, name)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for about in workbook.sheets_metadata:
            if about.visible == SheetVisibleEnum.Visible and about.typ == SheetTypeEnum.WorkSheet:
                sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=False)
                last_row, last_column = sheet.end or (0, 0)
                check_cells((last_row + 1) * (last_column + 1), name)
                # An error such as #DIV/0! must reach review, not pass for a blank.
                rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
                grids[about.name] = [[_text(cell) for cell in row] for row in rows]
    except (CalamineError, *ZIP_ERRORS) as error:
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
