"""Grading a class, or grading it again."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from regquiz.errors import RegquizError
from regquiz.exams.regrading import Graded, holding
from regquiz.grading.receiving import take_in
from regquiz.render.documents import page_suffixes


def grade(
    folder: str | Path,
    submissions: str | Path | Sequence[str | Path] = (),
    *,
    replace: bool = False,
    real: bool = False,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
    formats: str | Sequence[str] | None = None,
    dry_run: bool = False,
    workers: int | None = None,
) -> Graded:
    """Take in answers files, folders, zips, tables of answers or marks, and review sheets; then write the results.

    They add to what came in before, unless `replace` is set. Feedback is HTML, and PDF too if it was last time.
    A copy of the exam's own answers is only a trial, unless `real` is set.
    `columns` names a table's columns, as in {"id": "Matrikel"}. `encoding` is for tables that are not Unicode.
    """
    suffixes = page_suffixes(formats) if formats else None
    paths = [Path(each) for each in ([submissions] if isinstance(submissions, str | Path) else submissions)]
    with holding(folder, dry_run) as hold:
        if not paths and not hold.sitting.has_begun():
            raise RegquizError(f"nothing has been graded in {folder} yet. Give the files that hold the answers.")
        if not paths:
            return hold.regrade(None, workers, suffixes)
        intake, passing = take_in(hold.sitting, paths, replacing=replace, real=real, columns=columns, encoding=encoding)
        return hold.regrade(intake, workers, suffixes, passing)
