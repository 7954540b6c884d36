"""The review sheet, staff/review.csv: answers that need a person, and what that person decided."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from regquiz.decimals import marks_text
from regquiz.errors import RegquizError
from regquiz.files.tables import Row, find_header, heading_key, overlong_rows, read_table, write_csv
from regquiz.frozen import Frozen

# The first heading carries the sheet's format version.
ITEM = "item_v1"
_OURS = [ITEM, "box", "typed", "why", "students", "key_or_rubric", "out_of"]
_THEIRS = ["read_as", "marks", "comment"]
_KEYS_SHOWN = 8
_LONGEST_CELL = 30_000  # Excel holds 32,767 characters
_MARKS = re.compile(r"(?:(?:^| *\+ *)(?:\d{1,4}(?:[.,]\d{0,9})?|[.,]\d{1,9}))+", re.ASCII)


class Query(Frozen, frozen=True):
    """One student's answer in one box that needs a person. Those with the same `item` are settled together."""

    item: str
    box: str
    typed: str
    why: str
    student_id: str
    guide: str
    out_of: Fraction


@dataclass(frozen=True)
class Decision:
    """Either how to read the answer, which is then marked against each student's own key, or its marks.

    `marks` has one term, or one for each point of a rubric.
    """

    place: str
    read_as: str
    marks: tuple[Fraction, ...]
    comment: str


def item_name(box: str, typed: str, context: str) -> str:
    """Rows are found by this, because a spreadsheet may well mangle the answer beside it."""
    return "r" + _digest(box, " ".join(typed.split()), context)


def _digest(*texts: str) -> str:
    return hashlib.sha256("\0".join(texts).encode(errors="replace")).hexdigest()[:10]


def _row_name(query: Query) -> str:
    """The name of a row whose students all have one key. Marks given there say nothing about any other key."""
    return f"{query.item}-{_digest(query.guide)[:6]}"


class Decisions(dict[str, dict[str, Decision]]):
    """By item, then by the name of the row."""

    def settling(self, query: Query) -> Decision | None:
        rows = self.get(query.item, {})
        if own := rows.get(_row_name(query)):
            return own
        return next((each for each in rows.values() if not any(each.marks)), None)


class ReviewSheet:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.decisions = Decisions()
        self._headings = _OURS + _THEIRS
        self._rows: list[list[str]] = []
        if path.exists():
            self._read()

    def _read(self) -> None:
        needed = {heading_key(name) for name in (ITEM, *_THEIRS)}
        rows = read_table(self.path)
        found = find_header(rows, lambda row: needed <= set(map(heading_key, row.cells)))
        if not found:
            raise RegquizError(
                f"{self.path} lacks one of the headings {', '.join([ITEM, *_THEIRS])}. Put it back, or upgrade regquiz"
                " if a newer one wrote the file."
            )
        header, body = found
        if overlong := overlong_rows(header, body):
            raise RegquizError(f"{self.path}, row {min(overlong)}: it has too many cells. Quote text that has a comma.")
        self._headings = header.cells
        self._rows = [row.cells + [""] * (len(header.cells) - len(row.cells)) for row in body]
        item, read_as, marks, comment = map(self._column, (ITEM, *_THEIRS))
        for row in body:
            if row.cell(read_as) or row.cell(marks):
                self._decide(row, row.cell(item).lower(), row.cell(read_as), row.cell(marks), row.cell(comment))

    def _column(self, name: str) -> int:
        return list(map(heading_key, self._headings)).index(heading_key(name))

    def _decide(self, row: Row, item: str, read_as: str, marks: str, comment: str) -> None:
        place = f"{self.path}, row {row.number}"
        if not item:
            raise RegquizError(f"{place}: this decision has no item. Enter it on the answer's own row.")
        if read_as and marks:
            raise RegquizError(f"{place}: fill in either read_as or marks, not both.")
        if marks and not _MARKS.fullmatch(marks):
            raise RegquizError(f"{place}: the marks {marks!r} cannot be read. Write them as 1.5, or as 1+0+2.")
        terms = tuple(Fraction(term.replace(",", ".")) for term in marks.split("+") if marks)
        shared, _, key = item.partition("-")
        if any(terms) and not key:
            raise RegquizError(
                f"{place}: these students have different keys, so one mark cannot fit them all. Fill in read_as, or"
                " give 0 here and use `regquiz amend DIR override` for any who deserve more."
            )
        earlier = self.decisions.setdefault(shared, {}).setdefault(item, Decision(place, read_as, terms, comment))
        if (earlier.read_as, earlier.marks) != (read_as, terms):
            raise RegquizError(f"{place}: it decides the same item differently from {earlier.place}. Remove one.")

    def update(self, queries: Iterable[Query]) -> None:
        """List what is still open. Every row that a person has written in stays, cell for cell."""
        ours = set(map(heading_key, _OURS))
        theirs = [at for at, heading in enumerate(self._headings) if heading_key(heading) not in ours]
        kept = [row for row in self._rows if any(row[at].strip() for at in theirs)]
        item = self._column(ITEM)
        listed = {row[item].strip().lower() for row in kept}
        fresh = [
            [cells.get(heading_key(heading), "") for heading in self._headings]
            for cells in _grouped(queries)
            if cells[heading_key(ITEM)] not in listed
        ]
        if sorted(kept + fresh) != sorted(self._rows):
            write_csv(self.path, [self._headings, *fresh, *kept], bom=True, durable=True)


def _grouped(queries: Iterable[Query]) -> Iterator[dict[str, str]]:
    groups: dict[str, list[Query]] = {}
    for query in queries:
        groups.setdefault(query.item, []).append(query)
    for group in sorted(groups.values(), key=lambda group: (group[0].box, -len(group), group[0].typed)):
        first = group[0]
        name, guide = _row_name(first), first.guide
        if len({query.guide for query in group}) > 1:
            name = first.item
            guide = "Keys differ. " + "; ".join(f"{query.student_id}: {query.guide}" for query in group[:_KEYS_SHOWN])
        students = ", ".join(query.student_id for query in group)
        cells = [name, first.box, first.typed, first.why, students, guide, marks_text(first.out_of)]
        yield {heading_key(heading): cell[:_LONGEST_CELL] for heading, cell in zip(_OURS, cells, strict=True)}
