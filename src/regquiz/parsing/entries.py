"""Vectors whose entries carry names or row numbers: "w1 = …, w2 = …" and the printouts of R, MATLAB and pandas."""

import math
import re
from collections.abc import Sequence

from regquiz.parsing.cleaning import clean
from regquiz.parsing.names import NAME, name_key
from regquiz.parsing.reading import Unreadable

Pairs = list[tuple[str, str]]

_ENTRY_NAME = rf"(?>{NAME})(?: (?>{NAME})){{0,3}}(?:\[\d+\]|\(\d+\))?"
_NAMED = re.compile(rf"""(?:^|(?<=[,;\s]))(?:and )?["']?({_ENTRY_NAME})(?:\*|\^\{{?\*\}}?)?["']? ?[=:≈]\s?""")
_HEADER_OR_FOOTER = re.compile(
    r"(?:Name: .*)?dtype: \w+|Columns? \d+(?: (?:through|and) \d+)?:?|\d+ x \d+ (?:sparse )?Matrix of class .*"
    r"|Coefficients:|(?:\[,\d+\]\s?)+|# A tibble: .*|(?:<\w+>\s?)+|\[\d+ rows x \d+ columns\]"
)
_SPARSE_ON_ONE_LINE = re.compile(r'\d+ x 1 sparse Matrix of class "\w+" \S+ ((?:\S+ \S+ ?)+)')
_NOT_COEFFICIENTS = re.compile(r"abs|magnitude|exp|odds|std|error|rank", re.IGNORECASE)
_R_ROW = re.compile(r"\[(\d{1,4})(,?)\]\s(?=[-\d.])")
_VALUE = re.compile(r"[-+]?(?:\d[\d.,]*|\.\d*)(?:[eE][-+]?\d+)?")
_INDEXED = re.compile(r"(\D*)(\d{1,4})\D*")
_INTERCEPT = re.compile(r"intercept|const(?:ant)?|bias")


def is_matrix(shape: tuple[int, ...]) -> bool:
    """A single row or column is read as a vector."""
    return len(shape) == 2 and 1 not in shape


def named_entries(text: str, fewest: int = 2) -> Pairs:
    """The names and values of "w1 = 1.2, w2 = -0.4", or nothing if the text is not of that form."""
    before, *rest = _NAMED.split(text)
    values = [re.sub(r"[,;]?\s?$", "", value) for value in rest[1::2]]
    if before or len(values) < fewest or not all(values):
        return []
    return list(zip(rest[::2], values, strict=True))


def without_printout(text: str, shape: tuple[int, ...]) -> tuple[str, Pairs]:
    """The text without a program's headers and row numbers and, if it is a table of named values, those."""
    if pasted := _SPARSE_ON_ONE_LINE.fullmatch(text):  # a box of one line turns line breaks into spaces
        text = "\n".join(re.findall(r"\S+ \S+", pasted[1]))
    # glmnet heads its column with the penalty, as in s=0.1, which must not pass for a named entry.
    text = re.sub(r"^((?:#[#>] )?)s=[\d.e-]+$", r"\1s", text, flags=re.MULTILINE)
    lines = [re.sub(r"^#[#>]\s?", "", line) for line in text.split("\n")]  # knitr begins output lines with ## or #>
    lines = [line for line in lines if line and not _HEADER_OR_FOOTER.fullmatch(line)]
    if re.search(r"^Columns? \d", text, re.MULTILINE) and len(shape) == 1:
        # MATLAB wraps a long row, so everything from the first line of numbers is one line.
        first = next((at for at, line in enumerate(lines) if all(map(_VALUE.fullmatch, line.split()))), 0)
        return "\n".join([*lines[:first], " ".join(lines[first:])]), []
    if len(lines) > 1 and _R_ROW.match(lines[1]) and all(map(_is_name, lines[0].split())):
        _check_in_order(lines.pop(0).split())
    if lines and all(map(_R_ROW.match, lines)):
        return _r_rows(lines), []
    table = [line.split() for line in lines]
    if len(table) < 2 or any(re.search(r"[=;\[]|: ", line) for line in lines):
        return "\n".join(lines), []
    if is_matrix(shape):
        return _frame(table, shape) or "\n".join(lines), []
    return "\n".join(lines), _named_columns(table) or _named_rows(table, math.prod(shape))


def _r_rows(lines: list[str]) -> str:
    """R numbers each line of a vector [k] and each row of a matrix [k,], and wraps both."""
    rows: dict[int, list[str]] = {}
    for line in lines:
        _, number, comma, rest = _R_ROW.split(line, maxsplit=1)
        row = rows.setdefault(int(number) if comma else 1, [])
        if not comma and int(number) != len(row) + 1:
            raise Unreadable("the numbers in square brackets do not count the entries of one printout")
        row += rest.split()
    if list(rows) != list(range(1, len(rows) + 1)):
        raise Unreadable("the printout's rows are not numbered in order from 1")
    return "\n".join(" ".join(row) for row in rows.values())


def _is_name(word: str) -> bool:
    return bool(re.fullmatch(r"\(Intercept\)|[^\W\d_][\w.{}\u0300-\u036f]*", word)) and not re.fullmatch(
        r"minus|negative|sqrt\d*|ln\d*|pi|π|e|zero|nan|inf", word, re.IGNORECASE
    )


def _frame(table: list[list[str]], shape: tuple[int, ...]) -> str:
    """The numbers of a data frame with a header line and row labels."""
    header, *body = table
    if len(header) != shape[1] or [len(row) for row in body] != [shape[1] + 1] * shape[0]:
        return ""
    _check_in_order(header)
    _check_in_order([row[0] for row in body])
    return "\n".join(" ".join(row[1:]) for row in body)


def _check_in_order(labels: list[str]) -> None:
    if len(labels) > 1 and entry_order(labels, (len(labels),), (), printed=True) != list(range(len(labels))):
        raise Unreadable("the table's rows or columns are out of order")


def _named_columns(table: list[list[str]]) -> Pairs:
    """R's named vector: a line of names over a line of values, as often as it wraps."""
    heads, rows = table[::2], table[1::2]
    if [len(head) for head in heads] != [len(row) for row in rows]:
        return []
    pairs = [pair for head, row in zip(heads, rows, strict=True) for pair in zip(head, row, strict=True)]
    return pairs if all(_is_name(name) and _VALUE.fullmatch(value) for name, value in pairs) else []


def _named_rows(table: list[list[str]], count: int) -> Pairs:
    """A pandas Series, or a table of names and values with perhaps an intercept too. glmnet prints zero as a dot."""
    table = _without_index(_without_headings(table, count))
    if all(len(row) > 1 and _VALUE.fullmatch(row[0]) and _is_name(row[-1]) for row in table):
        table = [[*row[1:], row[0]] for row in table]
    has_intercept = any(_is_intercept(" ".join(row[:-1])) for row in table)
    if len(table) != count and not (has_intercept and len(table) == count + 1):
        return []
    if not all(len(row) > 1 and _VALUE.fullmatch(row[-1]) for row in table):
        return []
    names = [" ".join(row[:-1]) for row in table]
    numbered = any(names == [str(first + at) for at in range(count)] for first in (0, 1))
    if names[0] == "1" and all(re.fullmatch(r"\d{3}(?:[.,]\d+)?", row[-1]) for row in table):
        return []  # "1 200" over "2 300" may be thousands
    if not numbered and not all(_is_name(word) for row in table for word in row[:-1]):
        return []
    return [(name, "0" if row[-1] == "." else row[-1]) for name, row in zip(names, table, strict=True)]


def _without_headings(table: list[list[str]], count: int) -> list[list[str]]:
    """A frame has a line for its columns' names, and another if its index has one."""
    if len(table) > count and (table[0] in (["0"], ["1"]) or (table[0] == ["0", "1"] and len(table[1]) == 3)):
        return table[1:]
    for _ in range(2):
        is_heading = len(table) > count and len(table[0]) <= 4 and all(map(_is_name, table[0]))
        if is_heading and not _NOT_COEFFICIENTS.search(table[0][-1]):
            table = table[1:]
    return table


def _without_index(table: list[list[str]]) -> list[list[str]]:
    """A frame's row numbers beside its names and values. They show the data's order, if the rows have been sorted."""
    if all(len(row) > 2 and row[0].isdecimal() and not all(map(_VALUE.fullmatch, row[1:])) for row in table):
        return [row[1:] for row in sorted(table, key=lambda row: int(row[0][:9]))]
    return table


def _is_intercept(name: str) -> bool:
    return bool(_INTERCEPT.fullmatch(_key(name)))


def without_intercept(pairs: Pairs, count: int, names: Sequence[str]) -> Pairs:
    """Programs print the intercept with the coefficients. It is dropped if the rest are as many as are wanted."""
    rest = [pair for pair in pairs if not _is_intercept(pair[0])]
    is_wanted = any(_is_intercept(clean(name)) for name in names if name.strip())
    return rest if len(rest) == count == len(pairs) - 1 and not is_wanted else pairs


def entry_order(typed: list[str], shape: tuple[int, ...], names: Sequence[str], printed: bool) -> list[int]:
    """For each entry on the paper, which of the typed names is its own. `printed` says that a program wrote them."""
    count = math.prod(shape)
    if len(typed) != count:
        raise Unreadable(f"{count} entries are wanted, but the answer names {len(typed)}")
    keys = [_key(name) for name in typed]
    if len(set(keys)) < count:
        raise Unreadable("two entries have the same name")
    wanted = [_key(clean(name)) for name in names if name.strip()]
    if sorted(wanted) == sorted(keys):
        return [keys.index(key) for key in wanted]
    if order := _indexed_order(keys, shape, wanted):
        return order
    if printed and not names and not all(map(_INDEXED.fullmatch, keys)):
        return list(range(count))  # a program prints named coefficients in the order of the data's columns
    raise Unreadable("the names do not show which entry is which: list the values alone, in the order asked")


def _key(name: str) -> str:
    return re.sub(r"[()\[\].]", "", name_key(name)).lower()


def _indexed_order(keys: list[str], shape: tuple[int, ...], wanted: list[str]) -> list[int]:
    """The order of w1, w2, … or a11, a12, …, with an intercept if that comes first."""
    has_intercept = bool(_INTERCEPT.fullmatch(keys[0])) or (keys[0] == "b" and keys[-1].startswith("w"))
    slopes = keys[1:] if has_intercept else keys
    parts = [part for key in slopes if (part := _INDEXED.fullmatch(key))]
    if len(parts) < len(slopes) or len({part[1] for part in parts}) != 1:
        return []
    indices = ([0] if has_intercept else []) + [int(part[2]) for part in parts]
    # Each run is a list of indices that would name the paper's entries in order.
    if is_matrix(shape):
        runs = [[10 * row + column for row in range(1, shape[0] + 1) for column in range(1, shape[1] + 1)]]
    elif wanted and all(numbers := [_INDEXED.fullmatch(key) for key in wanted]):
        runs = [[int(number[2]) for number in numbers if number]]
        if not parts[0][1]:  # bare numbers may also be pandas' row numbers
            runs.append(list(range(len(keys))))
    else:
        runs = [list(range(first, first + len(keys))) for first in (0, 1)]
    return next(([indices.index(index) for index in run] for run in runs if sorted(run) == sorted(indices)), [])
