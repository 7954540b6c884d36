"""Taking the files that are given to `grade` into the ledger, as one intake."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec.structs import replace

from regquiz.collect.collecting import collect
from regquiz.collect.records import Notice, Remarks, notice, some_of
from regquiz.grading.answers import unretracted
from regquiz.grading.corrections import Corrections
from regquiz.grading.marks_tables import new_marks, read_marks
from regquiz.grading.origins import is_within, origin_of
from regquiz.grading.remarks import standing_notices
from regquiz.grading.review import new_decisions, read_decisions
from regquiz.grading.sitting import Sitting
from regquiz.grading.trials import Likeness, likeness_to_key
from regquiz.store.entries import Response, Retraction, Trial
from regquiz.store.folder import ExamFolder
from regquiz.store.ledger import Entry, Recorded, storable


def take_in(
    sitting: Sitting,
    paths: Sequence[Path],
    *,
    replacing: bool = False,
    real: bool = False,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
) -> tuple[int | None, list[Notice]]:
    """The intake's number, or None if nothing was new; and the notices that concern only this run.

    With `replacing`, the responses from all earlier files are set aside. With `real`, no table but staff/answers.csv
    is taken for a trial.
    """
    exam, ledger, paths = sitting.exam, sitting.ledger, [path.resolve() for path in paths]
    collected = collect(paths, sitting.seats(with_spares=True), exam.boxes, exam.settings.repeats, columns, encoding)
    passing: list[Notice] = []
    files, tables = _files_and_tables(collected.responses, sitting.folder)
    trials = {origin: tables.pop(origin) for origin in _trial_origins(sitting, tables, real, passing)}
    marks, decisions = read_marks(sitting, collected.marks), read_decisions(sitting, collected.reviews)
    places = tuple(map(storable, map(str, paths)))
    replacing = replacing and bool(files or tables)

    with ledger.writing("file", some_of([origin_of(each, sitting.folder) for each in places], 3)) as batch:
        earlier = unretracted([*ledger.read(Response, channels=("file", "migration")), *ledger.read(Retraction)])
        if replacing:
            batch.add(*_retractions(earlier))
        corrections = Corrections([] if replacing else earlier, passing)
        for rows in tables.values():
            corrections.add_table(rows)
        corrections.add_files(files, places, {each.source for each in collected.notices})
        batch.add(*_in_order_given(corrections.entries, collected.responses))
        batch.add(*new_marks(marks, ledger, passing), *new_decisions(ledger, decisions))

        for origin, rows in trials.items():
            if files or tables or marks or sitting.has_real_answers():
                what = (
                    "these are the exam's own answers. It was a trial, so the real answers and marks are unchanged."
                    " If students did give them, grade a copy with --real."
                )
                passing.append(notice("trial", origin, what))
            else:
                batch.add(*_new_trials(sitting, rows))
        lasting = [each for each in standing_notices(ledger) if is_within(each.source, places)]
        if batch.entries or lasting != collected.notices:
            batch.add(Remarks(("",) if replacing else places, tuple(collected.notices)))
    return batch.number, passing


def _files_and_tables(
    responses: Sequence[Response], folder: ExamFolder
) -> tuple[list[Response], dict[str, list[Response]]]:
    """The answers files, and each table's rows by its origin. Origins are put in the form that the ledger keeps."""
    origins = {name: origin_of(name, folder) for name in {each.origin for each in responses}}
    files: list[Response] = []
    tables: dict[str, list[Response]] = defaultdict(list)
    for response in (replace(each, origin=origins[each.origin]) for each in responses):
        (tables[response.origin] if response.in_table else files).append(response)
    return files, tables


def _trial_origins(
    sitting: Sitting, tables: Mapping[str, Sequence[Response]], real: bool, notices: list[Notice]
) -> list[str]:
    origins = []
    for origin, rows in tables.items():
        likeness = likeness_to_key(sitting, rows)
        if likeness is Likeness.OWN_FILE or (likeness is Likeness.COPY and not real):
            origins.append(origin)
        elif likeness is Likeness.CLOSE and not real:
            what = (
                "most of its rows are exactly the exam's own answers, but it counts as real. If it was only a trial,"
                " take it back with `regquiz undo DIR NUMBER`. `regquiz log DIR` shows its number."
            )
            notices.append(notice("trial", origin, what))
    return origins


def _in_order_given(entries: Sequence[Entry], given: Sequence[Response]) -> list[Entry]:
    """Retractions come first. The order decides among submissions that have no times."""
    position = {response.source: at for at, response in enumerate(given)}
    return sorted(entries, key=lambda entry: position[entry.source] if isinstance(entry, Response) else -1)


def _retractions(responses: Sequence[Recorded[Response]]) -> list[Retraction]:
    by_student = defaultdict(list)
    for record in responses:
        by_student[record.entry.student].append(record.id)
    return [Retraction(tuple(ids), student=student_id) for student_id, ids in by_student.items()]


def _new_trials(sitting: Sitting, rows: Sequence[Response]) -> list[Trial]:
    """None if this very trial is running already."""
    trials = [Trial(row.answers, student=row.student) for row in rows]
    last = sitting.ledger.read(Trial)[-len(trials) :]
    is_running = last and last[0].id > sitting.trials_over_before()
    return [] if is_running and [each.entry for each in last] == trials else trials
