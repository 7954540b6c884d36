"""Read a vector or a matrix, typed in brackets, entry by entry, or pasted from a program."""

import math
import re
from collections.abc import Sequence
from fractions import Fraction

from regquiz.parsing.cleaning import clean, refuse_non_answers
from regquiz.parsing.entries import Pairs, entry_order, is_matrix, named_entries, without_intercept, without_printout
from regquiz.parsing.printing import number_latex, number_text
from regquiz.parsing.reading import MAX_CHARACTERS, MAX_DEPTH, MAX_VECTOR_CHARACTERS, DecimalMark, Reading, Unreadable
from regquiz.parsing.scalars import is_label, number_chain, number_value, split_links, without_remarks
from regquiz.parsing.tree import Undefined, bounded

Rows = list[list[str]]

_CONSTRUCTOR = re.compile(
    r"\b(?:(?:np|numpy|torch|sp|sympy)\.)?(?:array|asarray|tensor|[mM]atrix|c|list|vec)(?= ?[(\[])"
)
_DTYPE = re.compile(r", ?dtype ?= ?[\w.]+")
_TRANSPOSE = re.compile(r"(?<=[)\]}]) ?(?:\^ ?\{? ?[Tt'] ?\}?|\.?'|\.?T)$")
_TIGHT_COMMA = re.compile(r"(?<=\d),(?=\d)")
_ANY_COMMA = r",(?: and )?|&| and | \| "
_LOOSE_COMMA = r"(?:(?<!\d),|,(?!\d))(?: and )?|&| and | \| "
# White space parts entries unless it stands beside an operator: "1 -2" is two entries and "1 - 2" is one.
_GAP = r"(?<![-+*/^·≈=])(?<! x)\s(?![*/^·≈=%]|[-+x]\s)"
_CLOSERS = {"(": ")", "[": "]", "{": "}", "<": ">"}


def read_vector(
    text: str, shape: tuple[int, ...], decimal: DecimalMark = "auto", names: Sequence[str] = ()
) -> Reading[tuple[Fraction, ...]]:
    """The entries in row order. `names`, the paper's names for them, lets "age = 1, bmi = 2" be read in any order."""
    text = without_remarks(clean(text, MAX_VECTOR_CHARACTERS))
    refuse_non_answers(text)
    if "\n" in text and all(line.startswith("- ") for line in text.split("\n")):
        raise Unreadable("the dashes could be bullets or minus signs: list the entries with commas")
    text, printed = without_printout(_DTYPE.sub("", text), shape)
    if pairs := without_intercept(printed, math.prod(shape), names) or _named(text):
        order = entry_order([name for name, _ in pairs], shape, names, printed=bool(printed))
        values = [_entry(pairs[at][1], decimal) for at in order]
    else:
        values = _chain(text, shape, decimal, names)
    return _reading(values, shape)


def _named(text: str) -> Pairs:
    """Named entries, perhaps in brackets and after a label of their own."""
    labelled = re.match(r"([^=:]{1,40}?) ?(?:[=:]|<- | is | are )\s?", text)
    rest = text[labelled.end() :] if labelled and is_label(labelled[1]) else ""
    for candidate in (rest, text):
        if pairs := named_entries(_without_brackets(_CONSTRUCTOR.sub("", candidate))):
            return pairs
    return []


def _reading(values: list[Fraction], shape: tuple[int, ...]) -> Reading[tuple[Fraction, ...]]:
    texts = [number_text(value) for value in values]
    rows = [texts[at : at + shape[-1]] for at in range(0, len(texts), shape[-1])]
    if len(shape) == 1:
        latex = ", ".join(map(number_latex, texts))
        return Reading(tuple(values), f"({', '.join(texts)})", rf"\left({latex}\right)")
    plain = ", ".join(f"[{', '.join(row)}]" for row in rows)
    latex = r" \\ ".join(" & ".join(map(number_latex, row)) for row in rows)
    return Reading(tuple(values), f"[{plain}]", rf"\begin{{pmatrix}}{latex}\end{{pmatrix}}")


def _chain(text: str, shape: tuple[int, ...], decimal: DecimalMark, names: Sequence[str]) -> list[Fraction]:
    """The array after any labels; "(w2, w1) = …" also gives the order."""
    *before, last = split_links(text)
    values = _array(last, shape, decimal)
    order: Sequence[int] = range(len(values))
    for link in before:
        heads = [head.strip() for head in _without_brackets(_TRANSPOSE.sub("", link)).split(",")]
        if not all(map(is_label, heads)):
            if _array(link, shape, decimal) != values:
                raise Unreadable("the two sides of = are not exactly equal: give one of them")
        elif link[-1].isdecimal() and len(heads) == 1 and last == _without_brackets(last) and "," in last:
            raise Unreadable("only some entries are named: name all of them or none")
        elif len(heads) > 1:
            order = entry_order(heads, shape, names, printed=False)
    return [values[at] for at in order]


def _array(text: str, shape: tuple[int, ...], decimal: DecimalMark) -> list[Fraction]:
    text, transposed = _TRANSPOSE.subn("", _CONSTRUCTOR.sub("", text))
    text, scale = _without_scale(text, decimal)
    if transposed:
        shape = shape[::-1]
    values = _entries(text, shape, decimal)
    if transposed and len(shape) == 2:
        values = _transposed(values, shape[1])
    try:
        return values if scale == 1 else [bounded(scale * value) for value in values]
    except Undefined as reason:
        raise Unreadable(f"an entry has no value: {reason}") from None


def _transposed(values: list[Fraction], width: int) -> list[Fraction]:
    return [value for column in range(width) for value in values[column::width]]


def _without_scale(text: str, decimal: DecimalMark) -> tuple[str, Fraction]:
    """Take off a common factor: MATLAB's "1.0e+03 *" line, "1/5 [6, -2]" or "(6, -2)/5"."""
    if factor := re.match(r"(\d\.\d+e[-+]\d+) \*\n", text):
        return text[factor.end() :], number_value(factor[1], "point")
    before = re.fullmatch(r"(-|-?[\d./]+|-?[({][\d./]+[)}]) ?\*? ?([(\[].*)", text, re.DOTALL)
    if before and _is_list(before[2]):
        return before[2], Fraction(-1) if before[1] == "-" else _entry(_without_brackets(before[1]), decimal)
    after = re.fullmatch(r"(.*[)\]]) ?([*/] ?[\d.]+(?:e-?\d+|\^\{?-?\d+\}?)?)", text, re.DOTALL)
    if after and _is_list(after[1]):
        return after[1], _entry("1" + after[2], decimal)
    return text, Fraction(1)


def _is_list(text: str) -> bool:
    inside = _without_brackets(text)
    return inside != text and bool(re.search(r"[,;&]|\d\s-?\d", inside))


def _entries(text: str, shape: tuple[int, ...], decimal: DecimalMark) -> list[Fraction]:
    """Commas between digits are decimal marks if that gives the paper's shape, and otherwise may part entries."""
    inside = _without_brackets(text)
    bracketed = inside != text
    lines = _lines(inside)
    rows = [_cells(line, _LOOSE_COMMA) for line in lines]
    if _TIGHT_COMMA.search(inside) and not _fits(rows, shape, wrapped=bracketed):
        # "1,5, 2" is not three entries, unless the text or the exam shows that the point is the decimal mark.
        points = decimal == "point" or re.search(r"\d\.\d", inside)
        spaced = any(len(row) > 1 for row in rows)
        if points or not (spaced or (decimal == "comma" and not bracketed)):
            rows = [_cells(line, _ANY_COMMA) for line in lines]
    if not _fits(rows, shape, wrapped=bracketed) and len(lines) == math.prod(shape) > 1 and ";" in inside:
        rows = rows if is_matrix(shape) else [[line] for line in lines]  # in "1 000; 1 1/2" the spaces part nothing
    cells = [cell for row in rows for cell in row]
    if _fits(rows, shape, wrapped=bracketed and ";" not in inside and "[" not in inside):
        if not bracketed and len(cells) == len(rows) and (groups := _round_groups(text)):
            cells = groups  # "(1.25) (2)" may be two negative numbers as well as two rows, so the brackets stay
        return [_entry(cell, decimal) for cell in cells]
    if len(rows) == 1 and len(cells) == math.prod(shape):
        values = [_entry(cell, decimal) for cell in cells]
        if values == _transposed(values, shape[0]):  # by rows or by columns, it is the same matrix
            return values
        raise Unreadable("the entries could run along rows or down columns: end each row with a semicolon")
    wanted = f"{shape[0]} entries are" if len(shape) == 1 else f"{shape[0]} rows of {shape[1]} are"
    found = f"{len(cells)}" + (f" in {len(rows)} rows" if len(rows) > 1 else "")
    advice = ": put a semicolon between entries" if _TIGHT_COMMA.search(inside) else ""
    raise Unreadable(f"{wanted} wanted, but the answer has {found}{advice}")


def _round_groups(text: str) -> list[str]:
    """The pieces of a text that is nothing but unsigned values in round brackets, or else nothing."""
    groups = _split(text, r"[,;\s]\s?")
    return groups if all(re.fullmatch(r"\([^()+-]+\)", group) for group in groups) else []


def _fits(rows: Rows, shape: tuple[int, ...], wrapped: bool) -> bool:
    """Whether the rows have the shape. A vector may stand either way up, and a long one may wrap."""
    widths = [len(row) for row in rows]
    if is_matrix(shape):
        return widths == [shape[1]] * shape[0]
    wraps = wrapped or (widths[0] > 2 and widths[-1] < widths[0])
    return sum(widths) == math.prod(shape) and (len(rows) == 1 or max(widths) == 1 or wraps)


def _lines(text: str) -> list[str]:
    """The rows: each in its own brackets, or parted by semicolons, or else by line breaks."""
    groups = _split(re.sub(r"([)\]}])(?=[(\[])", r"\1 ", text), r"[,;\s]\s?")
    inner = [_without_brackets(group) for group in groups]
    if len(groups) > 1 and all(a != b for a, b in zip(groups, inner, strict=True)) and not re.search(r"\)\(", text):
        return [line.replace("\n", " ") for line in inner]
    if ";" in text:
        return [line for row in _split(text, ";") for line in _split(row, "\n")]
    return _split(text, ",?\n")


def _cells(line: str, comma: str) -> list[str]:
    cells = _split(line, ";" if ";" in line else comma)  # a row in its own brackets may use semicolons
    return cells if len(cells) > 1 else _split(cells[0], "\t" if "\t" in line else _GAP)


def _split(text: str, separator: str) -> list[str]:
    """Split outside brackets. A separator may end the text, but an empty entry stays, to be refused."""
    pieces, start, depth = [], 0, 0
    for mark in re.finditer(rf"([(\[{{])|([)\]}}])|{separator}", text):
        if mark[1]:
            depth += 1
        elif mark[2]:
            depth -= 1
        elif depth == 0:
            pieces.append(text[start : mark.start()].strip())
            start = mark.end()
    last = text[start:].strip()
    return [*pieces, last] if last or not pieces else pieces


def _without_brackets(text: str) -> str:
    """Take off every pair of brackets that encloses the whole text."""
    for _ in range(MAX_DEPTH):
        if len(text) < 2 or _CLOSERS.get(text[0]) != text[-1]:
            break
        depth = 0
        for bracket in re.findall(r"[()\[\]{}]", text[1:-1]):
            depth += 1 if bracket in "([{" else -1
            if depth < 0:
                return text
        text = text[1:-1].strip()
    return text


def _entry(text: str, decimal: DecimalMark) -> Fraction:
    if not text:
        raise Unreadable("an entry is empty")
    if len(text) > MAX_CHARACTERS:
        raise Unreadable(f"an entry is longer than {MAX_CHARACTERS} characters")
    if named_entries(text, fewest=1):
        raise Unreadable("only some entries are named: name all of them or none")
    first, *rest = number_chain(re.sub(r"""^(["'])(.+)\1$""", r"\2", text), decimal)
    if any(value != first for value in rest):
        raise Unreadable("an entry is given as two different values: give one")
    return first
