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
_NUMBER_WITH = {
    decimal: re.compile(
        rf"[+-]?(?=[{decimal}]?\d)(?:\d*|[1-9]\d{{0,2}}(?:[{grouping}{_SPACING}]\d{{3}})+)"
        rf"(?:[{decimal}]\d*)?(?:[eE][+-]?\d+)?"
    )
    for decimal, grouping in (".,", ",.")
}


@dataclass(frozen=True)
class NumericTable:
    features: list[str]
    target: str
    X: list[list[float]]
    y: list[float]
    notes: list[str]


def read_numeric_table(path: Path, target: str, features: Sequence[str] = ()) -> NumericTable:
    """The target and the named features, or else every other column that can serve as one."""
    header, body = _table(path, target)
    names = [header.cell(column) for column in range(named_width(header))]
    target_column = _column_named(target, names, path)
    chosen = [_column_named(name, names, path) for name in features]
    if len({target_column, *chosen}) <= len(chosen):
        raise RegquizError(f"{path}: a column is named twice among the target and the features. Name each once.")

    notes = []
    if body and is_summary(body[-1]) and sum(map(is_summary, body)) == 1:
        notes.append(f"Row {body.pop().number} is left out: it is labelled as a total or an average.")
    if not features:
        for column, name in enumerate(names):
            if column == target_column:
                continue
            if reason := _why_no_feature(name, body, column):
                notes.append(f"Column {name or column + 1!r} is left out: {reason}.")
            else:
                chosen.append(_column_named(name, names, path))
    values = _numbers(path, names, body, [target_column, *chosen])

    incomplete = [row.number for row in body if any(_text(row, column) is None for column in values)]
    if incomplete:
        listed = ", ".join(map(str, incomplete[:10])) + (", ..." if len(incomplete) > 10 else "")
        notes.append(f"Rows with a missing value are left out ({len(incomplete)} of {len(body)}): {listed}.")
    kept = sorted({row.number for row in body}.difference(incomplete))
    if len(kept) < 2:
        empty = "".join(f" Column {names[column]!r} has no values." for column in values if not values[column])
        raise RegquizError(f"{path} has fewer than two complete rows.{empty} Fill the gaps, or name other columns.")
    if len(kept) > 3 and len(values) > 1 and all(_is_total(cells, kept[-1]) for cells in values.values()):
        notes.append(f"Row {kept.pop()} is left out: it is the total of the others.")

    for column in [column for column in values if len({values[column][number] for number in kept}) == 1]:
        if features or column == target_column:
            raise RegquizError(f"{path}: column {names[column]!r} has one value throughout. Choose another.")
        notes.append(f"Column {names[column]!r} is left out: it is constant.")
        chosen.remove(column)
    if not chosen:
        raise RegquizError(f"{path} has no numeric column to predict {target!r} from. {' '.join(notes)}".strip())
    return NumericTable(
        features=[names[column] for column in chosen],
        target=names[target_column],
        X=[[values[column][number] for column in chosen] for number in kept],
        y=[values[target_column][number] for number in kept],
        notes=notes,
    )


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
            raise RegquizError(f"{path} has {len(columns)} columns called {wanted!r}. Give each its own name.")
    raise RegquizError(f"{path} has no column {wanted!r}. Its columns are {', '.join(filter(None, names))}.")


def _is_total(cells: dict[int, float], last: int) -> bool:
    others = [value for number, value in cells.items() if number != last]
    # Centred data sums to zero, so a last row at the centre is no evidence.
    return cells[last] != 0 and math.isclose(cells[last], sum(others), rel_tol=1e-6)


def _text(row: Row, column: int) -> str | None:
    text = row.cell(column).translate(_PLAIN)
    return None if text.casefold() in _MISSING else text


def _why_no_feature(name: str, body: list[Row], column: int) -> str:
    texts = [text for row in body if (text := _text(row, column))]
    if not texts:
        return "it is empty"
    # A column that is mostly numbers has typing slips, and those are refused by row rather than hidden.
    if 2 * sum(bool(_readings(text)) for text in texts) <= len(texts):
        return f"it holds text, such as {next(text for text in texts if not _readings(text))[:40]!r}"
    if _ID_HEADING.fullmatch(name):
        return "it only labels the rows"
    return ""


def _readings(text: str) -> dict[str, float]:
    """The value of a cell under each decimal mark that fits it."""
    readings = {}
    for decimal, pattern in _NUMBER_WITH.items():
        if pattern.fullmatch(text):
            value = float(re.sub(rf"[^\deE+{decimal}-]", "", text).replace(",", "."))
            if math.isfinite(value):
                readings[decimal] = value
    return readings


def _numbers(path: Path, names: list[str], body: list[Row], columns: list[int]) -> dict[int, dict[int, float]]:
    """Values by column and row number. A cell like `1,234` follows the decimal mark that the others show."""
    readings = {
        column: {row.number: _readings(text) for row in body if (text := _text(row, column))} for column in columns
    }
    shown = {
        column: {mark for options in cells.values() if len(options) == 1 for mark in options}
        for column, cells in readings.items()
    }
    shown_anywhere = set().union(*shown.values())
    values: dict[int, dict[int, float]] = {column: {} for column in columns}
    for column in columns:
        marks = shown[column] or shown_anywhere
        for row in body:
            options = readings[column].get(row.number)
            if options is None:
                continue
            # With nothing to go by, a point is a decimal point, as every program writes it.
            mark = "." if not marks and "," not in row.cell(column) else "".join(marks)
            possible = {options[mark]} if mark in options else set(options.values())
            if len(possible) != 1:
                place = f"{path}, row {row.number}, column {names[column]!r}: {row.cell(column)[:40]!r}"
                if not possible:
                    raise RegquizError(f"{place} is not a number. Correct it, or empty the cell to leave the row out.")
                raise RegquizError(
                    f"{place} could be {options[',']:g} or {options['.']:g}. "
                    "Save the file with decimal points and no thousands separators, or as XLSX."
                )
            values[column][row.number] = possible.pop()
    return values
