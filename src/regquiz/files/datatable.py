"""An instructor's own data set, as numbers."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from regquiz.errors import RegquizError
from regquiz.files.tables import (
    Row,
    describe_row,
    find_header,
    heading_key,
    is_summary,
    named_width,
    overlong_rows,
    read_table,
)

_MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "?", ".", "-", "–", "—"}
_ID_HEADING = re.compile(r"(?i:|id|index|idx|row|rownames?|obs|unnamed: \d+|.*[ _.-]id|id[ _.-].*)|.*[a-z]I[Dd]")
_PLAIN = str.maketrans("−－＋．，０１２３４５６７８９", "--+.,0123456789")
_SPACING = "'’ \u00a0\u2009\u202f"
# By decimal mark: the signs that may group digits, and the pattern of a whole cell.
_GROUPING_WITH = {".": re.compile(f"[,{_SPACING}]"), ",": re.compile(f"[.{_SPACING}]")}
_NUMBER_WITH = {
    decimal: re.compile(
        rf"[+-]?(?=[{decimal}]?\d)(?:\d*|[1-9]\d{{0,2}}(?:{grouping.pattern}\d{{3}})+)"
        rf"(?:[{decimal}]\d*)?(?:[eE][+-]?\d+)?"
    )
    for decimal, grouping in _GROUPING_WITH.items()
}


@dataclass(frozen=True)
class NumericTable:
    features: list[str]
    target: str
    X: list[list[float]]
    y: list[float]
    notes: list[str]


class _Column:
    """One column's cells that are not missing, by row number, and the numbers that each could be."""

    def __init__(self, name: str, body: Sequence[Row], position: int) -> None:
        self.name = name
        cells = ((row.number, row.cell(position)) for row in body)
        self.cells = {number: cell for number, cell in cells if _plain(cell).casefold() not in _MISSING}
        self.readings = {cell: _readings(_plain(cell)) for cell in dict.fromkeys(self.cells.values())}

    @property
    def decimal_marks(self) -> set[str]:
        """Those of the cells that can be read in one way only."""
        return {mark for readings in self.readings.values() if len(readings) == 1 for mark in readings}


def read_numeric_table(path: Path, target: str, features: Sequence[str] = ()) -> NumericTable:
    """The target and the named features, or else every other column that can serve as one."""
    header, body = _table(path, target)
    notes = []
    if body and is_summary(body[-1]) and sum(map(is_summary, body)) == 1:
        notes.append(f"Row {body.pop().number} is left out: it is labelled as a total or an average.")
    target_column, *chosen = columns = _choose_columns(path, header, body, target, features, notes)
    marks = set().union(*(column.decimal_marks for column in columns))
    values = {column: _numbers(path, column, column.decimal_marks or marks) for column in columns}
    kept = _usable_rows(path, body, values, notes)

    for column in columns:
        if len({values[column][number] for number in kept}) > 1:
            continue
        if features or column is target_column:
            raise RegquizError(f"{path}: column {column.name!r} has one value throughout. Choose another.")
        notes.append(f"Column {column.name!r} is left out: it is constant.")
        chosen.remove(column)
    if not chosen:
        raise RegquizError(f"{path} has no numeric column to predict {target!r} from. {' '.join(notes)}".strip())
    return NumericTable(
        features=[column.name for column in chosen],
        target=target_column.name,
        X=[[values[column][number] for column in chosen] for number in kept],
        y=[values[target_column][number] for number in kept],
        notes=notes,
    )


def _choose_columns(
    path: Path, header: Row, body: list[Row], target: str, features: Sequence[str], notes: list[str]
) -> list[_Column]:
    """The target, and then the features."""
    names = [header.cell(at) for at in range(named_width(header))]
    named = [_column_named(name, names, path) for name in (target, *features)]
    if len(set(named)) < len(named):
        raise RegquizError(f"{path}: a column is named twice among the target and the features. Name each once.")
    columns = [_Column(names[at], body, at) for at in named]
    if features:
        return columns
    for at, name in enumerate(names):
        if at in named:
            continue
        column = _Column(name, body, at)
        if reason := _why_no_feature(column):
            notes.append(f"Column {name or at + 1!r} is left out: {reason}.")
        elif names.count(name) > 1:
            raise _shared_name(path, name, names.count(name))
        else:
            columns.append(column)
    return columns


def _usable_rows(path: Path, body: list[Row], values: dict[_Column, dict[int, float]], notes: list[str]) -> list[int]:
    """The numbers of the rows that have every value, but for a last row that only adds up the others."""
    complete = {row.number for row in body}.intersection(*values.values())
    if incomplete := [row.number for row in body if row.number not in complete]:
        listed = ", ".join(map(str, incomplete[:10])) + (", ..." if len(incomplete) > 10 else "")
        notes.append(f"Rows with a missing value are left out ({len(incomplete)} of {len(body)}): {listed}.")
    kept = sorted(complete)
    if len(kept) < 2:
        empty = "".join(f" Column {column.name!r} has no values." for column in values if not column.cells)
        raise RegquizError(f"{path} has fewer than two complete rows.{empty} Fill the gaps, or name other columns.")
    if len(kept) > 3 and len(values) > 1 and all(_is_total(cells, kept[-1]) for cells in values.values()):
        notes.append(f"Row {kept.pop()} is left out: it is the total of the others.")
    return kept


def _table(path: Path, target: str) -> tuple[Row, list[Row]]:
    rows = read_table(path)
    if not rows:
        raise RegquizError(f"{path} is empty. It needs a row of column names and then the data.")
    found = find_header(rows, lambda row: named_width(row) > 1 and heading_key(target) in map(heading_key, row.cells))
    if found is None:
        widest = max(rows[:5], key=named_width)
        raise RegquizError(f"{path} has no column {target!r} beside others. Its columns are {describe_row(widest)}.")
    header, body = found
    body = [row for row in body if row.cells != header.cells]
    if overlong := overlong_rows(header, body):
        raise RegquizError(
            f"{path}, row {min(overlong)} has more cells than there are column names. Name every column, "
            "and put quotation marks round any number written with a comma."
        )
    return header, body


def _column_named(wanted: str, names: list[str], path: Path) -> int:
    for fold in (str.strip, str.casefold, heading_key):
        columns = [column for column, name in enumerate(names) if fold(name) == fold(wanted)]
        if len(columns) == 1:
            return columns[0]
        if columns:
            raise _shared_name(path, wanted, len(columns))
    raise RegquizError(f"{path} has no column {wanted!r}. Its columns are {', '.join(filter(None, names))}.")


def _shared_name(path: Path, name: str, count: int) -> RegquizError:
    return RegquizError(f"{path} has {count} columns called {name!r}. Give each its own name.")


def _is_total(cells: dict[int, float], last: int) -> bool:
    others = [value for number, value in cells.items() if number != last]
    # Centred data sums to zero, so a last row at the centre is no evidence.
    return cells[last] != 0 and math.isclose(cells[last], sum(others), rel_tol=1e-6)


def _plain(cell: str) -> str:
    return cell if cell.isascii() else cell.translate(_PLAIN)


def _why_no_feature(column: _Column) -> str:
    if not column.cells:
        return "it is empty"
    words = [cell for cell in column.cells.values() if not column.readings[cell]]
    # A column that is mostly numbers has typing slips, and those are refused by row rather than hidden.
    if 2 * len(words) >= len(column.cells):
        return f"it holds text, such as {words[0][:40]!r}"
    if _ID_HEADING.fullmatch(column.name):
        return "it only labels the rows"
    return ""


def _readings(text: str) -> dict[str, float]:
    """The value of a cell under each decimal mark that fits it."""
    readings = {}
    for decimal, pattern in _NUMBER_WITH.items():
        if pattern.fullmatch(text):
            value = float(_GROUPING_WITH[decimal].sub("", text).replace(",", "."))
            if math.isfinite(value):
                readings[decimal] = value
    return readings


def _numbers(path: Path, column: _Column, marks: set[str]) -> dict[int, float]:
    """Values by row number. A cell like `1,234` follows the decimal mark that other cells show, if they show one."""
    shown = next(iter(marks)) if len(marks) == 1 else ""
    values = {}
    for number, cell in column.cells.items():
        readings = column.readings[cell]
        # With nothing to go by, a point is a decimal point, as every program writes it.
        mark = "." if not marks and "," not in cell else shown
        possible = {readings[mark]} if mark in readings else set(readings.values())
        if len(possible) != 1:
            place = f"{path}, row {number}, column {column.name!r}: {cell[:40]!r}"
            if not possible:
                raise RegquizError(f"{place} is not a number. Correct it, or empty the cell to leave the row out.")
            raise RegquizError(
                f"{place} could be {readings[',']:g} or {readings['.']:g}. "
                "Save the file with decimal points and no thousands separators, or as XLSX."
            )
        values[number] = possible.pop()
    return values
