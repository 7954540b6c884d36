"""Recording or withdrawing an amendment, and regrading with it."""

from pathlib import Path
from typing import SupportsFloat

from regquiz.errors import RegquizError
from regquiz.exams.regrading import Graded, holding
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
    with holding(folder, dry_run) as hold:
        amendment = make_amendment(
            hold.sitting,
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
        intake = hold.sitting.ledger.append("command", f"amend {action} {part}", [amendment])
        return hold.regrade_if_begun(intake, workers)


def withdraw(
    folder: str | Path, number: int, *, reason: str, dry_run: bool = False, workers: int | None = None
) -> Graded | None:
    """Stop applying an amendment, counted from 1. It stays on record."""
    with holding(folder, dry_run) as hold:
        made = amendments_so_far(hold.sitting.ledger)
        if not 1 <= number <= len(made):
            raise RegquizError(f"there is no amendment {number}. `regquiz amend {folder}` lists them.")
        record, _ = made[number - 1]
        withdrawal = Withdrawal(record.id, required_reason(reason), student=record.entry.student)
        intake = hold.sitting.ledger.append("command", f"amend withdraw {number}", [withdrawal])
        return hold.regrade_if_begun(intake, workers)
