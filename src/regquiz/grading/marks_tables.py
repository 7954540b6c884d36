"""Tables of marks that people gave, a row for each student and part."""

from collections import defaultdict, deque
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from itertools import groupby
from operator import attrgetter

from msgspec.structs import replace

from regquiz.collect.records import CLEAR, MarksRow, Notice, is_clear, notice, some_of
from regquiz.errors import RegquizError
from regquiz.grading.awards import read_award
from regquiz.grading.origins import copied_from, origin_of
from regquiz.grading.script import parts_as_amended
from regquiz.grading.sitting import Sitting
from regquiz.model.numbering import Numbering
from regquiz.model.paper import question_label_of
from regquiz.store.entries import PartMarks, Retraction, retracted
from regquiz.store.ledger import Ledger, Recorded

_MOST_CORRECTED_IDS = 3  # in one table at one time


def read_marks(sitting: Sitting, rows: Sequence[MarksRow]) -> list[PartMarks]:
    """Table by table, as given. Raises for a row that makes no sense, so that a table is taken whole or not at all."""
    origins = {table: origin_of(table, sitting.folder) for table in dict.fromkeys(row.table for row in rows)}
    # By table, then by student and part, with the row that first said it.
    found: dict[str, dict[tuple[str, str], tuple[MarksRow, PartMarks]]] = {each: {} for each in origins.values()}
    student_of = attrgetter("student_id")
    for student_id, theirs in groupby(sorted(rows, key=student_of), student_of):
        file = sitting.file(student_id)
        copy = sitting.copy(file.seat)
        numbering, parts = Numbering(copy.paper), parts_as_amended(copy, file)
        for row in theirs:
            part_id, written = _part_meant(row, numbering, parts), row.written
            entry = PartMarks(
                part=part_id,
                paper=file.seat.paper,
                origin=origins[row.table],
                marker=written.marker,
                student=student_id,
            )
            if not is_clear(written.marks):
                part = parts[part_id]
                credit, points = read_award(written.marks, part, part.marks, row.place)
                entry = replace(entry, credit=credit, points=points, comment=written.comment)
            first_row, first = found[entry.origin].setdefault((student_id, part_id), (row, entry))
            if (first.credit, first.points) != (entry.credit, entry.points):
                about = f"{numbering.number(part_id)} of {student_id}"
                raise RegquizError(f"{row.place}: it marks {about} differently from {first_row.place}. Remove one.")
    return [entry for table in found.values() for _, entry in table.values()]


def _part_meant(row: MarksRow, numbering: Numbering, part_ids: Collection[str]) -> str:
    """A question's name or number will do if it has only one part."""
    name = numbering.name(row.part)
    fitting = [part_id for part_id in part_ids if name in (part_id, question_label_of(part_id))]
    if len(fitting) != 1:
        offered = ", ".join(map(numbering.number, fitting or part_ids))
        raise RegquizError(
            f"{row.place}: {row.part[:80]!r} is not a part of the paper of {row.student_id}. Give one of {offered}."
        )
    return fitting[0]


def new_marks(marks: Sequence[PartMarks], ledger: Ledger, notices: list[Notice]) -> Iterator[PartMarks | Retraction]:
    """All the rows of every table that has changed since it was last given, and a retraction for each corrected id."""
    gone = retracted(ledger.read(Retraction))
    earlier = [each for each in ledger.read(PartMarks) if each.id not in gone]
    last_given = _as_last_given(earlier)
    latest = {(each.entry.student, each.entry.part): each.entry for each in earlier}
    for origin, table in groupby(marks, attrgetter("origin")):
        rows, copy_of = {_row(entry): entry for entry in table}, ""
        if origin not in last_given:
            copy_of = copied_from(rows.keys(), {name: each.keys() for name, each in last_given.items()})
        before = last_given.get(copy_of or origin, {})
        if not copy_of and rows.keys() == before.keys():
            continue
        yield from _retract_corrected_ids(list(before.values()), list(rows.values()), earlier, notices)
        for row, entry in rows.items():
            if row not in before:
                other, latest[entry.student, entry.part] = latest.get((entry.student, entry.part)), entry
                if other and entry.marker and other.marker not in ("", entry.marker) and _row(other) != row:
                    what = f"{entry.marker} gives {entry.student} other marks for {entry.part} than {other.marker} did."
                    notices.append(notice("conflict", origin, f"{what} The later count: check them.", entry.student))
            yield replace(entry, copy_of=copy_of)


def _as_last_given(earlier: Sequence[Recorded[PartMarks]]) -> dict[str, dict[Hashable, PartMarks]]:
    """Each table's rows, by its origin."""
    last_intakes = {each.entry.origin: each.intake.number for each in earlier}
    tables: dict[str, dict[Hashable, PartMarks]] = {origin: {} for origin in last_intakes}
    for record in earlier:
        if record.intake.number == last_intakes[record.entry.origin]:
            tables[record.entry.origin][_row(record.entry)] = record.entry
    return tables


def _retract_corrected_ids(
    before: Sequence[PartMarks], now: Sequence[PartMarks], earlier: Sequence[Recorded[PartMarks]], notices: list[Notice]
) -> Iterator[Retraction]:
    """A row that has another id but is otherwise as it was, in a table that is otherwise much as it was.

    Marks take few values, so rows that a marker clears away when done look just the same. But slips are few.
    """
    was, current = ({(each.student, each.part): each for each in rows} for rows in (before, now))
    left = [entry for about, entry in was.items() if about not in current]
    moves = list(_alike(left, (entry for about, entry in current.items() if about not in was)))
    if not moves or 2 * len(left) > len(was):
        return
    origin, leavers = now[0].origin, list(dict.fromkeys(each.student for each in left))
    if len(leavers) > max(1, min(_MOST_CORRECTED_IDS, len({each.student for each in before}) // 4)):
        what = (
            f"rows for {some_of(leavers)} have been taken out, and their marks still count. If an id was wrong, give"
            f" that student {CLEAR} as their marks."
        )
        notices.append(notice("removed", origin, what))
        return
    for old, new in moves:
        theirs = (each for each in earlier if (each.entry.student, each.entry.part) == (old.student, old.part))
        yield Retraction(tuple(each.id for each in theirs if each.entry.origin == old.origin), student=old.student)
        what = f"the marks for {old.part} that it gave {old.student} are now for {new.student} instead."
        notices.append(notice("corrected", origin, what, old.student, serious=False))


def _alike(left: Iterable[PartMarks], added: Iterable[PartMarks]) -> Iterator[tuple[PartMarks, PartMarks]]:
    """Pairs of rows that differ only in their student. No row is in two pairs."""
    unpaired: dict[Hashable, deque[PartMarks]] = defaultdict(deque)
    for entry in added:
        unpaired[_award(entry)].append(entry)
    for entry in left:
        if alike := unpaired[_award(entry)]:
            yield entry, alike.popleft()


def _row(entry: PartMarks) -> Hashable:
    return entry.student, entry.paper, entry.part, entry.credit, entry.points, entry.comment


def _award(entry: PartMarks) -> Hashable:
    return entry.part, entry.credit, entry.points, entry.comment, entry.marker
