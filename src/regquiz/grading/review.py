"""The review sheet, staff/review.csv. It is only a form: what people write in it is taken into the ledger."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from msgspec.structs import replace

from regquiz.collect.markers_tables import SHEET_OURS, SHEET_THEIRS, read_review_sheet
from regquiz.collect.records import ReviewRow, Written, is_clear
from regquiz.decimals import marks_text
from regquiz.errors import RegquizError
from regquiz.files.reading import read_bytes
from regquiz.files.tables import csv_bytes
from regquiz.files.writing import write_atomic
from regquiz.grading.awards import decision_from, read_terms
from regquiz.grading.queries import Listed, Listing, Query, digest
from regquiz.grading.respelling import became_date
from regquiz.grading.script import parts_as_amended
from regquiz.grading.sitting import Sitting
from regquiz.model import codec
from regquiz.model.exam import Student
from regquiz.model.paper import Part, part_id_of
from regquiz.store.entries import Decision
from regquiz.store.ledger import Ledger

_KEYS_SHOWN = 8
_LONGEST_CELL = 30_000  # Excel holds 32,767 characters


def take_sheet(sitting: Sitting) -> bytes:
    """Store whatever is new in the exam's own sheet. Returns the sheet as it was read."""
    path = sitting.folder.review_file
    if not path.exists():
        return b""
    data = read_bytes(path)
    if decisions := read_decisions(sitting, read_review_sheet(data, str(path))):
        with sitting.ledger.writing("file", "staff/review.csv") as batch:
            batch.add(*new_decisions(sitting.ledger, decisions))
    return data


def read_decisions(sitting: Sitting, rows: Iterable[ReviewRow]) -> list[Decision]:
    """One for each student on each row in which somebody has changed something."""

    @lru_cache(maxsize=64)
    def parts_of(student_id: str, paper: str) -> dict[str, Part]:
        seat = replace(sitting.paper_seat(paper), student=Student(student_id))
        return parts_as_amended(sitting.copy(seat), sitting.file(seat))

    decisions = []
    for row in rows:
        if row.written == Written():
            continue
        listing = sitting.ledger.listing(row.item, Listing)
        if listing is None:
            what = (
                f"the item {row.item[:40]!r} is not from this exam's sheet" if row.item else "this decision has no item"
            )
            raise RegquizError(
                f"{row.place}: {what}. Enter it on the answer's own row of {sitting.folder.review_file}."
            )
        written = _merged(row.written, listing.written)
        if _meaning(written) == _meaning(listing.written):
            continue
        if not listing.has_one_key and any(read_terms(written.marks) or ()):
            raise RegquizError(
                f"{row.place}: these students have different keys, so one mark cannot fit them all. Fill in read_as,"
                " or give their marks in a table of student_id, part and marks."
            )
        for each in listing.students:
            part = parts_of(each.student_id, each.paper)[part_id_of(listing.box)]
            decisions.append(decision_from(written, part, listing.box, each, sitting.exam.settings.decimal, row.place))
    return decisions


def new_decisions(ledger: Ledger, decisions: Iterable[Decision]) -> Iterator[Decision]:
    """Without those that the ledger has, even if later ones replaced them, so that an old copy undoes nothing."""
    held: dict[str, list[Decision]] = {}
    for decision in decisions:
        if decision.student not in held:
            held[decision.student] = [each.entry for each in ledger.read(Decision, student=decision.student)]
        if decision not in held[decision.student]:
            held[decision.student].append(decision)
            yield decision


def _merged(written: Written, shown: Written) -> Written:
    """An emptied cell changes nothing. Filling in just one of read_as and marks gives up the other."""
    read_as, marks = written.read_as, written.marks
    if became_date(shown.read_as, read_as):
        read_as = shown.read_as
    if not (read_as or marks):
        read_as, marks = shown.read_as, shown.marks
    read_as, marks = ("" if is_clear(each) else each for each in (read_as, marks))
    comment = "" if is_clear(written.comment) else written.comment or shown.comment
    return Written(read_as, marks, comment, written.marker or shown.marker, shown.notes | written.notes)


def _meaning(written: Written) -> Written:
    """Equal for `0,5` and `0.50`, as a spreadsheet may respell either."""

    def plain(text: str) -> str:
        return str(read_terms(text) or text)

    return replace(written, read_as=plain(written.read_as), marks=plain(written.marks))


def write_sheet(sitting: Sitting, waiting: Iterable[Query], settled: Iterable[Query], as_read: bytes) -> bool:
    """List what waits, then what is settled. False if the sheet was saved after it was read, and so is left alone."""
    groups = [*_grouped(waiting), *_grouped(settled)]
    listings = [_listing(group) for group in groups]
    names = ["r" + digest(codec.encode(listing).decode())[:16] for listing in listings]
    added = list(dict.fromkeys(heading for listing in listings for heading in listing.written.notes))
    rows = [[*SHEET_OURS, *SHEET_THEIRS, *added]]
    for name, group in zip(names, groups, strict=True):
        written = group[0].written
        theirs = [written.read_as, written.marks, written.comment, written.marker]
        rows.append([name, *_described(group), *theirs, *(written.notes.get(heading, "") for heading in added)])
    path, data = sitting.folder.review_file, csv_bytes(rows, bom=True)
    if data == as_read:
        return True
    sitting.ledger.add_listings(zip(names, listings, strict=True))
    if path.exists() and read_bytes(path) != as_read:
        return False
    write_atomic(path, data, durable=True)
    return True


def _grouped(queries: Iterable[Query]) -> list[list[Query]]:
    groups: dict[tuple[str, bytes], list[Query]] = defaultdict(list)
    for query in queries:
        groups[query.item, codec.encode(query.written)].append(query)
    return sorted(groups.values(), key=lambda group: (group[0].box, -len(group), group[0].typed))


def _listing(group: Sequence[Query]) -> Listing:
    students = tuple(Listed(each.student_id, each.paper, each.typed, each.seen) for each in group)
    return Listing(group[0].box, students, len({each.guide for each in group}) == 1, group[0].written)


def _described(group: Sequence[Query]) -> list[str]:
    first, guide = group[0], group[0].guide
    if len({query.guide for query in group}) > 1:
        guide = "Keys differ. " + "; ".join(f"{query.student_id}: {query.guide}" for query in group[:_KEYS_SHOWN])
    numbers = ", ".join(dict.fromkeys(query.number for query in group))
    students = ", ".join(query.student_id for query in group)
    cells = [numbers, first.box, first.typed, first.why, students, guide, marks_text(first.out_of)]
    return [cell[:_LONGEST_CELL] for cell in cells]
