"""Bringing an exam that was marked in format version 1 into its ledger, with every answer, comment and mark kept.

Version 1 kept snapshots of the submissions, a list of amendments and the review sheet itself. They are left in place.
Its rules for what counts are repeated here because they decide the marks that must not change.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import msgspec
from msgspec.structs import asdict

from regquiz.collect.markers_tables import read_review_sheet
from regquiz.collect.records import Notice, Remarks, Repeats, ReviewRow, Written
from regquiz.files.reading import read_bytes
from regquiz.files.writing import write_atomic
from regquiz.grading.amendments import Amendment, Withdrawal
from regquiz.grading.answers import StudentFile, count_answers
from regquiz.grading.awards import decision_from, read_terms
from regquiz.grading.decisions import same_words
from regquiz.grading.origins import origin_of
from regquiz.grading.queries import Listed, Listing, digest, guides, shared_context
from regquiz.grading.script import mark_script
from regquiz.grading.submissions import rankings
from regquiz.grading.version_1_times import read_stored_time
from regquiz.model.exam import Copy, Exam, Seat
from regquiz.store.entries import Decision, Pick, Response, Trial
from regquiz.store.folder import ExamFolder
from regquiz.store.formats import Format
from regquiz.store.ledger import Entry, Intake, Ledger, Recorded, now

_RESTORE = "Restore it from a backup."


class _Submission(msgspec.Struct, frozen=True):
    student_id: str
    answers: dict[str, str]
    source: str
    time: str = ""
    table: str = ""


class _Remark(msgspec.Struct, frozen=True):
    kind: str
    student_id: str
    source: str
    message: str
    serious: bool


class _Snapshot(msgspec.Struct, frozen=True):
    received: tuple[_Submission, ...] = ()
    notices: tuple[_Remark, ...] = ()
    enrolled: tuple[Seat, ...] = ()
    trials: tuple[str, ...] = ()


class _OldAmendment(Amendment, frozen=True, tag=False):
    withdrawn: str = ""  # the reason, if it was

    def as_entry(self) -> Amendment:
        return Amendment(**{name: value for name, value in asdict(self).items() if name != "withdrawn"})


_SNAPSHOT = Format("regquiz-submissions", 1, _Snapshot, _RESTORE)
_AMENDMENTS = Format("regquiz-amendments", 1, list[_OldAmendment], _RESTORE)


def migrate(folder: ExamFolder, exam: Exam, ledger: Ledger) -> None:
    """Does nothing for an exam that has no version 1 files, or that has been brought in before."""
    snapshots = sorted(folder.staff.glob("submissions/[0-9][0-9][0-9][0-9][0-9].json"))
    amendments_file = folder.staff / "amendments.json"
    if not (snapshots or amendments_file.exists()) or ledger.intakes("migration"):
        return
    snapshot = _SNAPSHOT.read(snapshots[-1]) if snapshots else _Snapshot()
    old = _AMENDMENTS.read(amendments_file) if amendments_file.exists() else []
    amendments = [each.as_entry() for each in old]
    # A wider tolerance changed which answers were put to a person, and so the names of their rows.
    widenings = [each.as_entry() for each in old if each.action == "widen" and not each.withdrawn]
    sheet_bytes = read_bytes(folder.review_file) if folder.review_file.exists() else b""
    sheet = _Sheet(read_review_sheet(sheet_bytes, str(folder.review_file), as_it_stands=True) if sheet_bytes else [])

    real = [each for each in snapshot.received if each.table not in snapshot.trials]
    by_student = defaultdict(list)
    for submission in real or snapshot.received:
        by_student[submission.student_id].append(submission)
    entries: list[Entry] = []
    enrolled = {seat.student.id for seat in snapshot.enrolled}
    for seat in (*exam.seats, *snapshot.enrolled):
        if own := by_student.get(seat.student.id):
            copy, counted = folder.read_copy(exam, seat), _counted(own, exam.settings.repeats)
            theirs = (
                _responses(copy, own, counted, folder, seat.student.id in enrolled)
                if real
                else [Trial(counted, student=seat.student.id)]
            )
            entries += [*theirs, *sheet.decisions(copy, [*widenings, *theirs])]
    notices = [Notice(**asdict(each)) for each in snapshot.notices if each.kind != "missing_box"]
    if sheet_bytes and ledger.is_on_disk:
        write_atomic(folder.staff / "review-version-1.csv", sheet_bytes, durable=True)

    with ledger.writing("migration", "format version 1") as batch:
        if not ledger.intakes("migration"):  # another process may have done it meanwhile
            ledger.add_listings(sheet.listings())
            # The amendments come first in the intake, so their ids are known.
            withdrawals = [
                Withdrawal(ledger.next_id() + at, each.withdrawn, student=each.student)
                for at, each in enumerate(old)
                if each.withdrawn
            ]
            batch.add(*amendments, *withdrawals, *entries, Remarks((), tuple(notices)))


def _recorded(copy: Copy, entries: Sequence[Entry]) -> StudentFile:
    intake = Intake(1, "migration", "", "", now())
    return StudentFile(copy.seat, [Recorded(at, entry, intake) for at, entry in enumerate(entries, 1)])


def _responses(
    copy: Copy, own: Sequence[_Submission], counted: dict[str, str], folder: ExamFolder, was_enrolled: bool
) -> list[Entry]:
    """Every submission, then whatever it takes for today's rules to count what version 1 counted."""
    student_id, code = copy.seat.student.id, copy.seat.code
    entries: list[Entry] = [
        Response(
            each.answers,
            each.source,
            origin_of(each.table or each.source, folder),
            code if was_enrolled or not each.table else "",
            whole=bool(each.time or not each.table),
            time=each.time,
            in_table=bool(each.table),
            student=student_id,
        )
        for each in own
    ]
    today = count_answers(copy, _recorded(copy, entries)).texts
    if differences := {
        box: counted.get(box, "") for box in today | counted if today.get(box, "") != counted.get(box, "")
    }:
        entries.append(Response(differences, "as counted in format version 1", student=student_id))
    return [*entries, Pick(student=student_id)] if len(own) > 1 else entries


def _counted(own: Sequence[_Submission], repeats: Repeats) -> dict[str, str]:
    """The answers that version 1 counted: the best submission, filled out from at most one row of each other table."""
    best, *others = (own[at] for at in rankings([each.time for each in own], repeats, read_stored_time)[0])
    answers, tables = dict(best.answers), {best.table}
    for other in others:
        extra = [box for box, text in other.answers.items() if text.strip() and other.table not in tables]
        if any(answers.get(box, "").strip() for box in extra):
            extra = [] if "" in tables else [box for box in extra if box not in answers]
        if extra:
            answers = other.answers | answers | {box: other.answers[box] for box in extra}
            tables.add(other.table)
    return answers


class _Sheet:
    """Version 1's review sheet, which did not say reliably whose answers a row stood for.

    A row's name was a digest of the box, the text and its context. If its students had one key, a digest of that key
    followed, after a hyphen. So each student's row is found by working out those digests again.
    """

    def __init__(self, rows: Sequence[ReviewRow]) -> None:
        self._rows = {row.item: row for row in sorted(rows, key=_decides)}
        self._by_item: dict[str, list[ReviewRow]] = defaultdict(list)
        for row in rows:
            self._by_item[row.item.partition("-")[0]].append(row)
        self._boxes: dict[str, str] = {}
        self._students: dict[str, list[Listed]] = defaultdict(list)

    def decisions(self, copy: Copy, entries: Sequence[Entry]) -> list[Decision]:
        """A reading can raise a new query, so the script is marked again until there is none."""
        seat, found, asked = copy.seat, list[Decision](), set[str]()
        while self._rows:
            script, count = mark_script(copy, _recorded(copy, [*entries, *found]), now=0), len(found)
            waiting = {query.box: query.typed for query in script.queries}
            for marked in script.parts.values():
                part, names = marked.part, marked.question.boxes(marked.part)
                for name, box, guide in zip(names, marked.mark.boxes, guides(part), strict=True):
                    is_personal = name in waiting and box.read_as and not part.key.needs_marker
                    context = seat.student.id if is_personal else shared_context(marked.question, part)
                    typed = waiting.get(name, box.typed)
                    item = "r" + digest(name, same_words(typed), context)[:10]
                    if item in asked or item not in self._by_item:
                        continue
                    asked.add(item)
                    listed = Listed(seat.student.id, seat.paper, typed)
                    if row := self._row_for(item, f"{item}-{digest(guide)[:6]}", name, listed):
                        found.append(decision_from(row.written, part, name, listed, copy.settings.decimal, row.place))
            if len(found) == count:
                break
        return found

    def _row_for(self, item: str, with_key: str, box: str, listed: Listed) -> ReviewRow | None:
        for name in (item, with_key):
            self._boxes[name] = box
            self._students[name].append(listed)
        own = self._rows.get(with_key)
        for_any_key = (
            row for row in self._by_item[item] if _decides(row) and not any(read_terms(row.written.marks) or ())
        )
        row = own if own and _decides(own) else next(for_any_key, own or self._rows.get(item))
        return row if row and row.written != Written() else None

    def listings(self) -> Iterator[tuple[str, Listing]]:
        """So that a copy of the old sheet can still be given."""
        for name, row in self._rows.items():
            yield name, Listing(self._boxes.get(name, ""), tuple(self._students[name]), "-" in name, row.written)


def _decides(row: ReviewRow) -> bool:
    return bool(row.written.read_as or row.written.marks)
