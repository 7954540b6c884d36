"""Grading a class, or grading it again."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from regquiz.collect.records import Notice, notice
from regquiz.errors import RegquizError
from regquiz.files.writing import folder_lock, sweep_temporaries
from regquiz.grading.receiving import take_in
from regquiz.grading.review import take_sheet, write_sheet
from regquiz.grading.sitting import Sitting
from regquiz.grading.summary import Result
from regquiz.render.documents import page_suffixes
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


def grade(
    folder: str | Path,
    submissions: str | Path | Sequence[str | Path] = (),
    *,
    replace: bool = False,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
    formats: str | Sequence[str] | None = None,
    dry_run: bool = False,
    workers: int | None = None,
) -> Graded:
    """Take in answers files, folders, zips, tables of answers or marks, and review sheets; then write the results.

    They add to what came in before, unless `replace` is set. Feedback is HTML, and PDF too if it was last time.
    `columns` names a table's columns, as in {"id": "Matrikel"}. `encoding` is for tables that are not Unicode.
    """
    suffixes = page_suffixes(formats) if formats else None
    paths = [Path(each) for each in ([submissions] if isinstance(submissions, str | Path) else submissions)]
    with changing(folder, dry_run) as change:
        if not paths and not change.sitting.has_begun():
            raise RegquizError(f"nothing has been graded in {folder} yet. Give the files that hold the answers.")
        if not paths:
            return change.regrade(None, workers, suffixes)
        intake, passing = take_in(change.sitting, paths, replacing=replace, columns=columns, encoding=encoding)
        return change.regrade(intake, workers, suffixes, passing)


@dataclass(frozen=True)
class Hold:
    """One command's hold on an exam. What was written in the review sheet is already in the ledger."""

    sitting: Sitting
    sheet: bytes
    dry_run: bool
    before_sheet: int  # the last intake before that

    def regrade(
        self,
        intake: int | None,
        workers: int | None,
        suffixes: Sequence[str] | None = None,
        passing: Sequence[Notice] = (),
    ) -> Graded:
        sitting, folder = self.sitting, self.sitting.folder
        before = {total.student.id: total for total in read_totals(folder)}
        results = (
            current_results(sitting, workers) if self.dry_run else publish_results(sitting, suffixes, workers, passing)
        )
        notices = [*passing, *all_notices(sitting, results)]
        pairs = [(before.get(result.total.student.id), result.total) for result in results]
        changes = [(old, new) for old, new in pairs if old and _has_changed(old, new)]
        if not self.dry_run:
            sweep_temporaries(folder.results)
            sweep_temporaries(folder.staff, deep=False)  # the class site may be storing a scanned page further in
            waiting = (query for result in results for query in result.queries)
            settled = (query for result in results for query in result.settled)
            if not write_sheet(sitting, waiting, settled, self.sheet):
                what = "it was saved while the class was being marked. Grade again to take it in."
                notices.append(notice("conflict", str(folder.review_file), what))
            write_changes(folder.staff / "changes.csv", changes)
            write_totals(folder, [result.total for result in results])
        return Graded(folder.root, results, changes, notices, intake)

    def regrade_if_begun(self, intake: int | None, workers: int | None) -> Graded | None:
        return self.regrade(intake, workers) if self.sitting.has_begun() else None


@contextmanager
def changing(folder: str | Path, dry_run: bool) -> Iterator[Hold]:
    """Other commands wait, so that results are written by one at a time. The class site need not."""
    home = ExamFolder(Path(folder))
    home.require_built()  # first, since the lock would create a mistyped folder
    with folder_lock(home.root), Sitting.open(home, dry_run=dry_run) as sitting:
        latest = sitting.ledger.latest()
        yield Hold(sitting, take_sheet(sitting), dry_run, latest)


def _has_changed(old: Total, new: Total) -> bool:
    """The end of a trial changes nobody's mark: they had none."""
    ends_trial = old.status == "trial" and new.status != "trial"
    return not ends_trial and (old.marks, old.out_of, old.status) != (new.marks, new.out_of, new.status)
