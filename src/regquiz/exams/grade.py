"""Grading a class, or grading it again."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from regquiz.collect.records import Notice, Submission, notice
from regquiz.collect.repeats import choose
from regquiz.errors import RegquizError
from regquiz.files.writing import (
    explaining_write_errors,
    move_into,
    staging,
    sweep_temporaries,
    write_staged,
)
from regquiz.grading.amendments import Amendment, read_amendments
from regquiz.grading.review import ReviewSheet
from regquiz.grading.sitting import Sitting, read_sitting, take_in, write_sitting
from regquiz.grading.summary import Result
from regquiz.model.exam import Exam, Seat
from regquiz.parallel import run_all
from regquiz.render.documents import page_suffixes
from regquiz.reports.class_report import class_report
from regquiz.reports.feedback import Marker
from regquiz.reports.tables import write_tables
from regquiz.store.folder import ExamFolder
from regquiz.store.totals import Total, read_totals, write_totals


@dataclass(frozen=True)
class Graded:
    folder: Path
    results: list[Result]
    changes: list[tuple[Total, Total]]  # before and after, for each student whose total or status changed
    notices: list[Notice]

    @property
    def totals(self) -> dict[str, Total]:
        return {result.total.student.id: result.total for result in self.results}

    @property
    def to_review(self) -> int:
        """How many decisions the review sheet still needs."""
        return len({query.item for result in self.results for query in result.queries})


def grade(
    folder: str | Path,
    submissions: str | Path | Sequence[str | Path] = (),
    *,
    replace: bool = False,
    formats: str | Sequence[str] | None = None,
    dry_run: bool = False,
    workers: int | None = None,
) -> Graded:
    """Mark answers files, folders, zips or tables. With none, mark the stored submissions again.

    They are added to those already graded, unless `replace` is set. Feedback is HTML, and PDF too if it was last time.
    """
    home = ExamFolder(Path(folder))
    suffixes = page_suffixes(formats) if formats else feedback_suffixes(home)
    paths = [Path(each) for each in ([submissions] if isinstance(submissions, str | Path) else submissions)]
    if any(path.resolve() == home.review_file.resolve() for path in paths):
        raise RegquizError(f"the review sheet is read at every grading. Run `regquiz grade {home.root}` without it.")
    with home.locked() as exam:
        stored = read_sitting(home)
        sitting = take_in(home, exam, paths, Sitting() if replace else stored or Sitting()) if paths else stored
        if sitting is None:
            raise RegquizError(f"nothing has been graded in {home.root} yet. Give the files that hold the answers.")
        if sitting != stored and not dry_run:
            write_sitting(home, sitting)
        return grade_sitting(home, exam, sitting, read_amendments(home), () if dry_run else suffixes, workers)


def feedback_suffixes(home: ExamFolder) -> tuple[str, ...]:
    return (".html", ".pdf") if any(home.results.glob("feedback/*.pdf")) else (".html",)


def grade_sitting(
    home: ExamFolder,
    exam: Exam,
    sitting: Sitting,
    amendments: Sequence[Amendment],
    suffixes: Sequence[str],
    workers: int | None,
    record: Callable[[], None] = lambda: None,
) -> Graded:
    """With no `suffixes` for the feedback, nothing is written. The caller holds the folder's lock.

    `record` stores whatever has changed, once marking with it has succeeded and before any result shows it.
    """
    counted = choose(sitting.received, exam.settings.repeats)
    notices = [*sitting.notices, *counted.notices]
    tasks = [(seat, counted.submissions.get(seat.student.id)) for seat in (*exam.seats, *sitting.enrolled)]
    tasks = [(seat, submission) for seat, submission in tasks if submission or not seat.unnamed]
    before = {total.student.id: total for total in read_totals(home).students}

    with staging(home.staff / ".results") as scratch:
        marker = Marker(home, exam, ReviewSheet(home.review_file).decisions, amendments, scratch / "feedback", suffixes)
        results = list(run_all(marker, tasks, "Marking", workers=workers, worth_a_worker=25))
        notices += _stray_answers(tasks, results, exam)
        if suffixes:
            write_tables(scratch, exam, results, notices)
            write_staged(scratch / "report.html", class_report(exam, results).encode())
            sweep_temporaries(home.staff)
            record()
            # Read again, in case somebody saved the sheet while the class was being marked.
            ReviewSheet(home.review_file).update(query for result in results for query in result.queries)
            _publish(scratch, home.results)
            write_totals(home, [result.total for result in results])

    pairs = [(before.get(result.total.student.id), result.total) for result in results]
    changes = [(old, new) for old, new in pairs if old and _standing(old) != _standing(new)]
    return Graded(home.root, results, changes, notices)


def _stray_answers(
    tasks: Sequence[tuple[Seat, Submission | None]], results: Sequence[Result], exam: Exam
) -> Iterator[Notice]:
    """Answers typed up under a question that the student was not given."""
    for (seat, submission), result in zip(tasks, results, strict=True):
        given = {part.id.partition(".")[0] for part in result.parts}
        if submission and len(given) < len(exam.columns):
            answered = {box.partition(".")[0] for box, text in submission.answers.items() if text.strip()}
            if strays := ", ".join(sorted(answered - given)):
                what = (
                    f"{seat.student.id} has answers under {strays}, which is not on their paper. They are not marked."
                )
                yield notice("unknown_box", submission.source, what, seat.student.id)


def _standing(total: Total) -> object:
    return total.marks, total.out_of, total.status


def _publish(scratch: Path, results: Path) -> None:
    """A page left from an earlier grading could show a mark that no longer stands, so it goes."""
    fresh = {path.name for path in scratch.glob("feedback/*")}
    with explaining_write_errors(results):
        for page in list(results.glob("feedback/*")):
            if page.name not in fresh and page.suffix in (".html", ".pdf"):
                page.unlink()
    move_into(scratch, results)
