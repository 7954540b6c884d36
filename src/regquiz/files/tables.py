"""Reading any table as rows of text, and writing CSV that is safe to open in a spreadsheet."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby, islice, pairwise
from pathlib import Path
from typing import NamedTuple

from regquiz.errors import RegquizError
from regquiz.files.reading import ASSUMED_ENCODING, check_size, decode_as, read_bytes
from regquiz.files.workbooks import NO_VALUE, check_cells, is_workbook, read_grids
from regquiz.files.writing import open_atomic

HEADER_WITHIN_ROWS = 30
MAX_CELL_CHARACTERS = 1_000_000

_SEPARATORS = "\t;,|"
_SEPARATOR_LINE = re.compile(r'"?sep=([^\r\n"])"?[,;\t]*(?:\r\n|\r|\n)', re.IGNORECASE)
_FORMULA_START = re.compile(r"'*\s*[=+\-@＝＋－＠]")
_SIGNED_NUMBER = re.compile(r"[+-](?:\d+(?:[.,]\d*)?|\.\d+)(?:[eE][+-]?\d+)?")
_NEEDS_QUOTES = re.compile(r'^ |[",;|\t\r\n]')
_CODE_FENCE = re.compile(r"```(?:csv|tsv|text)?")
_SUMMARY_LABEL = re.compile(r"(?:(?:grand|overall) )?(?:totals?|sum|mean|average)\b[\s:\d]*", re.IGNORECASE)
_CUT_NUMBER = re.compile(r"[+\-−]?\d+,\d+")


class Row(NamedTuple):
    number: int  # As the user's spreadsheet shows it.
    cells: list[str]

    def cell(self, column: int | None) -> str:
        """The text in a column, trimmed; empty if there is no such column or the row stops short of it."""
        return self.cells[column].strip() if column is not None and column < len(self.cells) else ""


def read_table(path: Path) -> list[Row]:
    """The rows that are not empty, from a text table or from a workbook's first sheet that has any."""
    return parse_table(read_bytes(path), str(path))


def parse_table(data: bytes, name: str) -> list[Row]:
    return next(iter(parse_sheets(data, name).values()), [])


def parse_sheets(
    data: bytes, name: str, encoding: str | None = None, notes: list[str] | None = None
) -> dict[str, list[Row]]:
    """Every sheet that is not empty, under the name to use for it in messages. A text table is one sheet.

    `encoding` is for text that is not Unicode. If one has to be assumed, `notes` gains a line that says so.
    """
    check_size(len(data), name)
    if not is_workbook(data):
        text, is_unicode = decode_as(data, name, encoding or ASSUMED_ENCODING)
        rows = _filled_rows(_records(text, name), name)
        if not is_unicode and not encoding and notes is not None:
            notes.append(_assumed_encoding(name, rows))
        return {name: rows} if rows else {}
    sheets = {title: rows for title, grid in read_grids(data, name).items() if (rows := _filled_rows(grid, name))}
    return {name if len(sheets) == 1 else f"{name}, sheet {title!r}": rows for title, rows in sheets.items()}


def _assumed_encoding(name: str, rows: Sequence[Row]) -> str:
    def reads_alike_elsewhere(cell: str) -> bool:
        return cell.encode(ASSUMED_ENCODING).decode("cp1250", "replace") == cell

    cells = dict.fromkeys(cell.strip() for row in [*rows[1:], *rows[:1]] for cell in row.cells if not cell.isascii())
    # José is the same in most code pages, so it would show nothing.
    shown = ", ".join(repr(cell[:40]) for cell in sorted(cells, key=reads_alike_elsewhere)[:3])
    return (
        f"{name} is not Unicode, so {ASSUMED_ENCODING} was assumed, which gives {shown or 'nothing unusual'}. If that"
        " is misspelt, give the right encoding, as in --encoding windows-1250, or save the file as CSV UTF-8."
    )


def heading_key(heading: str) -> str:
    """A heading without case, spaces or punctuation: `Student ID` and `student_id` are both `studentid`."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", heading).casefold()))


def find_header(rows: Sequence[Row], is_header: Callable[[Row], bool]) -> tuple[Row, list[Row]] | None:
    """The first row that passes the test, and the rows below it. Titles above it are passed over."""
    for position, row in enumerate(rows[:HEADER_WITHIN_ROWS]):
        if is_header(row):
            return row, list(rows[position + 1 :])
    return None


def describe_row(row: Row) -> str:
    """The start of a row, for a message."""
    shown = ", ".join(repr(cell[:40]) for cell in row.cells[:8])
    return f"{shown}, ..." if len(row.cells) > 8 else shown


def is_summary(row: Row) -> bool:
    """Whether a row is labelled as a total or an average, as a spreadsheet's last row often is."""
    words = [cell.strip() for cell in row.cells if any(map(str.isalpha, cell))]
    return len(words) == 1 and bool(_SUMMARY_LABEL.fullmatch(words[0]))


def named_width(header: Row) -> int:
    """The number of columns up to the last one with a heading."""
    return max((column + 1 for column, cell in enumerate(header.cells) if cell.strip()), default=0)


def ends_abruptly(data: bytes) -> bool:
    """Whether a text table has no line break at its end."""
    return not is_workbook(data) and not data.rstrip(b"\0").endswith((b"\n", b"\r"))


def cut_off_row(header: Row, body: Sequence[Row], is_abrupt: bool) -> Row | None:
    """The last row, if it seems to have been cut off. `is_abrupt` is from `ends_abruptly`.

    Some programs leave out every row's last empty cells. So a short row counts only if it is the one short row, or no
    line break follows it.
    """
    width = named_width(header)
    if not body or len(body[-1].cells) >= width or is_summary(body[-1]):
        return None
    return body[-1] if is_abrupt or all(len(row.cells) >= width for row in body[:-1]) else None


def unsaved_formulas(rows: Iterable[Row]) -> list[Row]:
    """The rows in which a workbook has a formula but not its value."""
    return [row for row in rows if NO_VALUE in row.cells]


def overlong_rows(header: Row, body: Sequence[Row]) -> set[int]:
    """Numbers of the rows whose cells may have slid to the right, as after an unquoted `0,5`.

    Empty extra cells count too, since the last answer may be blank, unless the whole file is padded that way.
    """
    width, allowed = named_width(header), len(header.cells)
    full = [row for row in body if len(row.cells) >= allowed]
    padded = min((len(row.cells) for row in full), default=0)
    if padded > allowed and not all(map(_may_hold_cut_number, full)):
        allowed = padded
    return {row.number for row in body if len(row.cells) > allowed or "".join(row.cells[width:]).strip()}


def csv_bytes(rows: Iterable[Iterable[object]], *, bom: bool = False, quote_all: bool = False) -> bytes:
    """CSV in UTF-8. Text that a spreadsheet would run gains a leading apostrophe, which `read_table` takes off."""
    return b"".join(_csv_lines(rows, bom, quote_all))


def write_csv(
    path: Path, rows: Iterable[Iterable[object]], *, bom: bool = False, quote_all: bool = False, durable: bool = False
) -> None:
    """Write `csv_bytes(rows)` atomically, a row at a time."""
    with open_atomic(path, durable=durable) as stream:
        stream.writelines(_csv_lines(rows, bom, quote_all))


def _csv_lines(rows: Iterable[Iterable[object]], bom: bool, quote_all: bool = False) -> Iterator[bytes]:
    if bom:
        yield "\ufeff".encode()
    for row in rows:
        yield (",".join([_csv_field(each, quote_all) for each in row]) + "\r\n").encode("utf-8", "replace")


def _csv_field(value: object, quoted: bool) -> str:
    if type(value) is float and not quoted:  # It needs no escaping, and would only crowd the cache.
        return str(value)
    return _escaped("" if value is None else str(value), quoted)


@lru_cache(maxsize=1024)  # most cells of a class's table repeat
def _escaped(text: str, quoted: bool) -> str:
    if _FORMULA_START.match(text) and not _SIGNED_NUMBER.fullmatch(text):
        text = "'" + text
    # More is quoted than the csv module would quote, so that any choice of separator leaves the text whole.
    return '"' + text.replace('"', '""') + '"' if quoted or _NEEDS_QUOTES.search(text) else text


def _filled_rows(records: Iterable[list[str]], name: str) -> list[Row]:
    rows, count = [], 0
    for number, cells in enumerate(records, start=1):
        count += len(cells) or 1
        check_cells(count, name)
        joined = "".join(cells).strip()
        if joined and not _CODE_FENCE.fullmatch(joined):
            rows.append(Row(number, list(map(_unescaped, cells)) if "'" in joined else cells))
    return rows


def _unescaped(cell: str) -> str:
    """Without the apostrophe that `_escaped` puts before a formula."""
    return cell[1:] if cell.startswith("'") and _FORMULA_START.match(cell) else cell


def _records(text: str, name: str) -> Iterator[list[str]]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_CHARACTERS))
    if declared := _SEPARATOR_LINE.match(text):
        separator, text = declared[1], text[declared.end() :]
    else:
        separator = max(_SEPARATORS, key=lambda candidate: _fit(text[:MAX_CELL_CHARACTERS], candidate))
    # Strict, because otherwise one stray quotation mark swallows the students below it.
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True)
    number = 1
    try:
        for record in reader:
            yield record
            number += 1
    except csv.Error as error:
        raise RegquizError(
            f"{name}, row {number}: a quotation mark is out of place, or a cell is over {MAX_CELL_CHARACTERS:,} "
            f'characters ({error}). Put quotation marks round the whole cell, and write one inside it as "".'
        ) from error


def _fit(sample: str, separator: str) -> tuple[float, float, int]:
    """A score for a separator. The true one splits the header as well as the rows under it, and splits them evenly."""
    reader = csv.reader(io.StringIO(sample, newline=""), delimiter=separator, skipinitialspace=True)
    widths = [len(record) for record in islice(filter(None, reader), 200)]
    split = Counter(width for width in widths if width > 1)
    if not split:
        return 0, 0, 0
    longest_run = max(len(list(run)) for is_split, run in groupby(widths, key=lambda width: width > 1) if is_split)
    usual_width, count = split.most_common(1)[0]
    return longest_run / len(widths), count / len(widths), usual_width


def _may_hold_cut_number(row: Row) -> bool:
    return any(_CUT_NUMBER.fullmatch(f"{left},{right}") for left, right in pairwise(row.cells))
