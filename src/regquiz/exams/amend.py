"""Recording or withdrawing an amendment, and regrading with it."""

from pathlib import Path
from typing import SupportsFloat

from regquiz.errors import RegquizError
from regquiz.exams.grade import Graded, changing
from regquiz.grading.amending import make_amendment, required_reason
from regquiz.grading.amendments import Action, Withdrawal, amendments_so_far


def amend(
    folder: str | Path,
    action: Action,
    part: str,
    *,
    reason: str,
    version: str = "",
    student: str = "",
    answer: str | float | None = None,
    mistake: str | None = None,
    option: str | None = None,
    point: str | None = None,
    abs_tol: SupportsFloat | None = None,
    rel_tol: SupportsFloat | None = None,
    marks: SupportsFloat | None = None,
    dry_run: bool = False,
    workers: int | None = None,
) -> Graded | None:
    """Record an amendment and regrade. Returns None if nothing has been graded yet."""
    with changing(folder, dry_run) as change:
        amendment = make_amendment(
            change.sitting,
            action,
            part,
            reason=reason,
            version=version,
            student=student,
            answer=answer,
            mistake=mistake,
            option=option,
            point=point,
            abs_tol=abs_tol,
            rel_tol=rel_tol,
            marks=marks,
        )
        intake = change.sitting.ledger.append("command", f"amend {action} {part}", [amendment])
        return change.regrade_if_begun(intake, workers)


def withdraw(
    folder: str | Path, number: int, *, reason: str, dry_run: bool = False, workers: int | None = None
) -> Graded | None:
    """Stop applying an amendment, counted from 1. It stays on record."""
    with changing(folder, dry_run) as change:
        made = amendments_so_far(change.sitting.ledger)
        if not 1 <= number <= len(made):
            raise RegquizError(f"there is no amendment {number}. `regquiz amend {folder}` lists them.")
        record, _ = made[number - 1]
        withdrawal = Withdrawal(record.id, required_reason(reason), student=record.entry.student)
        intake = change.sitting.ledger.append("command", f"amend withdraw {number}", [withdrawal])
        return change.regrade_if_begun(intake, workers)
