"""What every command that changes marks shares: a hold on the exam, and the regrade that follows the change."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from regquiz.collect.records import Notice, notice
from regquiz.files.writing import folder_lock, sweep_temporaries
from regquiz.grading.review import take_sheet, write_sheet
from regquiz.grading.sitting import Sitting
from regquiz.grading.summary import Result
from regquiz.reports.results import all_notices, current_results, publish_results
from regquiz.reports.tables import write_changes
from regquiz.store.folder import ExamFolder
from regquiz.store.totals import Total, read_totals, write_totals


@dataclass(frozen=True)
class Graded:
    folder: Path
    results: list[Result]
    changes: list[tuple[Total, Total]]  # before and after, for each student whose total or status changed
    notices: list[Notice]
    intake: int | None = None  # the number under which `log` lists what was new, if anything was

    @property
    def totals(self) -> dict[str, Total]:
        return {result.total.student.id: result.total for result in self.results}

    @property
    def to_review(self) -> int:
        """How many decisions the review sheet still needs."""
        return len({query.item for result in self.results for query in result.queries})


@dataclass(frozen=True)
class Hold:
    """One command's hold on an exam. What was written in the review sheet is already in the ledger."""

    sitting: Sitting
    dry_run: bool
    sheet: bytes  # the review sheet, as it was read
    before_sheet: int  # the number of the last intake before the sheet was taken in

    def regrade(
        self,
        intake: int | None,
        workers: int | None,
        suffixes: Sequence[str] | None = None,
        passing: Sequence[Notice] = (),
    ) -> Graded:
        """`intake` is what the command stored, and `passing` are its notices about this run alone."""
        sitting, folder = self.sitting, self.sitting.folder
        before = read_totals(folder)
        if self.dry_run:
            results = current_results(sitting, workers)
            return Graded(
                folder.root, results, _changes(before, results), all_notices(sitting, results, passing), intake
            )

        results, notices = publish_results(sitting, suffixes, workers, passing)
        changes = _changes(before, results)
        sweep_temporaries(folder.results)
        sweep_temporaries(folder.staff, deep=False)  # the class site may be storing a scanned page further in
        waiting = (query for result in results for query in result.queries)
        settled = (query for result in results for query in result.settled)
        if not write_sheet(sitting, waiting, settled, self.sheet):
            what = "it was saved while the class was being marked. Grade again to take it in."
            notices.append(notice("conflict", str(folder.review_file), what))
        write_changes(folder.changes_file, changes)
        write_totals(folder, [result.total for result in results])
        return Graded(folder.root, results, changes, notices, intake)

    def regrade_if_begun(self, intake: int | None, workers: int | None) -> Graded | None:
        return self.regrade(intake, workers) if self.sitting.has_begun() else None


@contextmanager
def holding(folder: str | Path, dry_run: bool) -> Iterator[Hold]:
    """Other commands wait, so that results are written by one at a time. The class site need not."""
    home = ExamFolder(Path(folder))
    home.require_built()  # first, since the lock would create a mistyped folder
    with folder_lock(home.root), Sitting.open(home, dry_run=dry_run) as sitting:
        before_sheet = sitting.ledger.latest()
        yield Hold(sitting, dry_run, take_sheet(sitting), before_sheet)


def _changes(before: Sequence[Total], results: Sequence[Result]) -> list[tuple[Total, Total]]:
    was = {total.student.id: total for total in before}
    now = {result.total.student.id: result.total for result in results}
    # With no roster, a student whose answers are withdrawn leaves the results altogether. So does a spare once it is
    # assigned, but its marks have only moved.
    papers_sat = {result.paper for result in results}
    for student_id, old in was.items():
        if student_id not in now and student_id not in papers_sat:
            now[student_id] = Total(old.student, "absent", None, old.out_of)
    return [(was[each], new) for each, new in now.items() if each in was and _has_changed(was[each], new)]


def _has_changed(old: Total, new: Total) -> bool:
    ends_trial = old.status == "trial" and new.status != "trial"
    stays_absent = old.status == new.status == "absent"
    if ends_trial or stays_absent:  # they had no mark that could change
        return False
    return (old.marks, old.out_of, old.status) != (new.marks, new.out_of, new.status)
