"""Tables of marks that people gave, a row for each student and part."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import lru_cache

from msgspec.structs import replace

from regquiz.collect.records import MarksRow, Notice, is_clear, notice
from regquiz.errors import RegquizError
from regquiz.grading.awards import read_award
from regquiz.grading.origins import copied_from, origin_of
from regquiz.grading.script import parts_as_amended
from regquiz.grading.sitting import Sitting
from regquiz.model.numbering import Numbering
from regquiz.model.paper import Part, question_label_of
from regquiz.store.entries import PartMarks, Retraction, retracted
from regquiz.store.ledger import Ledger


def read_marks(sitting: Sitting, rows: Sequence[MarksRow]) -> list[PartMarks]:
    """Raises for a row that makes no sense, so that a table is taken whole or not at all."""

    @lru_cache(maxsize=64)
    def paper_of(student_id: str) -> tuple[str, Numbering, dict[str, Part]]:
        file = sitting.file(student_id)
        copy = sitting.copy(file.seat)
        return file.seat.paper, Numbering(copy.paper), parts_as_amended(copy, file)

    found: dict[tuple[str, str, str], tuple[MarksRow, PartMarks]] = {}
    for row in sorted(rows, key=lambda row: row.student_id):
        (paper, numbering, parts), written = paper_of(row.student_id), row.written
        name = numbering.name(row.part)
        fitting = [part_id for part_id in parts if name in (part_id, question_label_of(part_id))]
        if len(fitting) != 1:
            offered = ", ".join(map(numbering.number, fitting or parts))
            raise RegquizError(
                f"{row.place}: {row.part[:80]!r} is not a part of the paper of {row.student_id}. Give one of {offered}."
            )
        (part_id,), origin = fitting, origin_of(row.table, sitting.folder)
        entry = PartMarks(part=part_id, paper=paper, origin=origin, marker=written.marker, student=row.student_id)
        if not is_clear(written.marks):
            part = parts[part_id]
            credit, points = read_award(written.marks, part, part.marks, row.place) if written.marks else (None, ())
            entry = replace(entry, credit=credit, points=points, comment=written.comment)
        first_row, first = found.setdefault((origin, row.student_id, part_id), (row, entry))
        if (first.credit, first.points) != (entry.credit, entry.points):
            about = f"{numbering.number(part_id)} of {row.student_id}"
            raise RegquizError(f"{row.place}: it marks {about} differently from {first_row.place}. Remove one.")
    order = list(dict.fromkeys(origin_of(table, sitting.folder) for table in dict.fromkeys(row.table for row in rows)))
    return sorted((entry for _, entry in found.values()), key=lambda entry: order.index(entry.origin))


def new_marks(marks: Sequence[PartMarks], ledger: Ledger, notices: list[Notice]) -> Iterator[PartMarks | Retraction]:
    """The rows of every table that has changed since it was last given."""
    gone = retracted(ledger.read(Retraction))
    earlier = [each for each in ledger.read(PartMarks) if each.id not in gone]
    last: dict[str, dict[Hashable, PartMarks]] = {}
    intakes: dict[str, int] = {}
    for record in earlier:
        if intakes.get(origin := record.entry.origin) != record.intake.number:
            intakes[origin], last[origin] = record.intake.number, {}
        last[origin][_row(record.entry)] = record.entry
    standing = {(each.entry.student, each.entry.part): each.entry for each in earlier}
    tables: dict[str, list[PartMarks]] = defaultdict(list)
    for entry in marks:
        tables[entry.origin].append(entry)
    for origin, entries in tables.items():
        rows = set(map(_row, entries))
        if origin in last and rows == last[origin].keys():
            continue
        copy_of = "" if origin in last else copied_from(rows, {name: each.keys() for name, each in last.items()})
        for old, new in _corrected_ids(list(last.get(copy_of or origin, {}).values()), entries):
            theirs = (each for each in earlier if (each.entry.student, each.entry.part) == (old.student, old.part))
            yield Retraction(tuple(each.id for each in theirs if each.entry.origin == old.origin), student=old.student)
            what = f"the marks for {old.part} that it gave {old.student} are now for {new.student} instead."
            notices.append(notice("corrected", origin, what, old.student, serious=False))
        for entry in entries:
            if _row(entry) not in last.get(copy_of or origin, ()):
                other, standing[entry.student, entry.part] = standing.get((entry.student, entry.part)), entry
                if other and entry.marker and other.marker not in ("", entry.marker) and _row(other) != _row(entry):
                    what = f"{entry.marker} gives {entry.student} other marks for {entry.part} than {other.marker} did."
                    notices.append(notice("conflict", origin, f"{what} The later count: check them.", entry.student))
            yield replace(entry, copy_of=copy_of)


def _corrected_ids(before: Sequence[PartMarks], now: Sequence[PartMarks]) -> Iterator[tuple[PartMarks, PartMarks]]:
    """Rows that have another id but are otherwise as they were, in a table that is otherwise much as it was."""
    old, new = ({(each.student, each.part): each for each in rows} for rows in (before, now))
    left = [each for about, each in old.items() if about not in new]
    added = [each for about, each in new.items() if about not in old]
    if 2 * len(left) <= len(old):
        for entry in left:
            moved = (each for each in added if _award(each) == _award(entry))
            if found := next(moved, None):
                added.remove(found)
                yield entry, found


def _row(entry: PartMarks) -> Hashable:
    return entry.student, entry.paper, entry.part, entry.credit, entry.points, entry.comment


def _award(entry: PartMarks) -> Hashable:
    return entry.part, entry.credit, entry.points, entry.comment, entry.marker
