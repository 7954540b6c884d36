"""Listing what has come in for an exam, taking it back, and picking among a student's submissions."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from regquiz.collect.records import Remarks
from regquiz.errors import RegquizError
from regquiz.exams.regrading import Graded, holding
from regquiz.grading.sitting import Sitting
from regquiz.reports.entries import describe_entries
from regquiz.store.entries import Pick
from regquiz.store.folder import ExamFolder
from regquiz.store.ledger import Intake, Ledger, Undo

# A student's own acts are never what somebody at the command line means by "the last".
_UNDONE_BY_DEFAULT = ("file", "scan", "command", "staff")


@dataclass(frozen=True)
class Logged:
    intake: Intake
    holds: dict[str, int]  # how many entries of each kind
    withdrawn: int  # how many of them have been undone
    is_withdrawn: bool  # whether nothing is left of it
    details: Sequence[str] = ()  # in one student's log, what each entry says


def log(folder: str | Path, *, student: str = "") -> list[Logged]:
    """Every intake, oldest first; or those that concern one student."""
    with Sitting.open(ExamFolder(Path(folder))) as sitting:
        if not student:
            return _log(sitting.ledger, None)
        seat = sitting.find(student)
        details = describe_entries(sitting, seat)
        return [replace(each, details=details[each.intake.number]) for each in _log(sitting.ledger, seat.student.id)]


def _log(ledger: Ledger, student_id: str | None) -> list[Logged]:
    holds: dict[Intake, dict[str, int]] = defaultdict(dict)
    withdrawn: Counter[Intake] = Counter()
    with ledger.snapshot():
        rows = ledger.contents(student_id) + (ledger.contents("") if student_id else [])
        undos, undoings = ledger.undos(), ledger.intakes("undo")
    for intake, kind, count, undone in rows:
        if kind != Remarks.__struct_config__.tag:
            holds[intake][kind] = count
            withdrawn[intake] += undone
        elif not student_id:
            holds.setdefault(intake, {})
    numbers = {intake.number for intake in holds}
    for intake in undoings:
        act = undos[intake.number]
        if act.target in numbers and (not student_id or act.student in ("", student_id)):
            holds[intake] = {}
    whole = {each.target: each.withdraws for each in undos.values() if not each.student}

    def is_withdrawn(intake: Intake) -> bool:
        return withdrawn[intake] == sum(holds[intake].values()) if holds[intake] else whole.get(intake.number, False)

    return [Logged(intake, holds[intake], withdrawn[intake], is_withdrawn(intake)) for intake in sorted(holds)]


def undo(
    folder: str | Path,
    number: int | None = None,
    *,
    student: str = "",
    dry_run: bool = False,
    workers: int | None = None,
) -> tuple[Logged, Graded | None]:
    """Withdraw an intake, or one student's part of it, and regrade. By default it is the last that still counts.

    Nothing is deleted: undoing an undo puts its intake back. Returns what was undone, and the results.
    """
    with holding(folder, dry_run) as hold:
        ledger = hold.sitting.ledger
        student_id = hold.sitting.find(student).student.id if student else ""
        with ledger.writing("undo", "") as batch:
            logged = _log(ledger, student_id or None)
            if student_id:
                theirs = {intake.number for intake, *_ in ledger.contents(student_id)}
                logged = [each for each in logged if each.intake.number in theirs or each.intake.channel == "undo"]
            target = _target(logged, number, hold.before_sheet, str(folder))
            if earlier := ledger.undos().get(target.intake.number):
                if student_id and earlier.student != student_id:
                    raise RegquizError(f"undo {number} was for everybody, and so is undoing it. Leave out --student.")
                batch.undo = earlier._replace(withdraws=not earlier.withdraws)
            else:
                batch.undo = Undo(target.intake.number, student_id, withdraws=True)
            verb = "withdraws" if batch.undo.withdraws else "puts back"
            batch.source = f"{verb} {batch.undo.target}" + (f" for {batch.undo.student}" if batch.undo.student else "")
        return target, hold.regrade_if_begun(batch.number, workers)


def _target(logged: list[Logged], number: int | None, latest: int, folder: str) -> Logged:
    if number is None:
        counting = [each for each in logged if not each.is_withdrawn and each.intake.number <= latest]
        if found := [each for each in counting if each.intake.channel in _UNDONE_BY_DEFAULT]:
            last = found[-1].intake
            if last.channel == "staff":  # markers may be at work, unknown to whoever is at the command line
                raise RegquizError(
                    f"the last intake is {last.number}, which {last.author} made on the class site ({last.source})."
                    f" Give the number of the one that you mean. `regquiz log {folder}` lists them."
                )
            return found[-1]
        raise RegquizError(f"there is nothing left to undo. `regquiz log {folder}` lists what has come in.")
    target = next((each for each in logged if each.intake.number == number), None)
    if target is None:
        raise RegquizError(f"there is no intake {number} to undo. `regquiz log {folder}` lists them.")
    if target.is_withdrawn:
        raise RegquizError(f"intake {number} is already withdrawn. To put it back, undo the undo.")
    return target


def pick(
    folder: str | Path, student: str, number: int | None = None, *, dry_run: bool = False, workers: int | None = None
) -> Graded:
    """Say which of a student's submissions counts, by the number that the warning gave it, and regrade.

    A student who has only one needs no number: their answers are accepted as they stand.
    """
    with holding(folder, dry_run) as hold:
        student_id = hold.sitting.find(student).student.id
        script = hold.sitting.script(student_id)
        offered = {each.id: each.entry for each in (*script.answers.submissions, *script.answers.program_results)}
        if number not in offered and (number is not None or len(offered) > 1):
            lines = "".join(f"\n  {at}: {each.source} {each.time}".rstrip() for at, each in offered.items())
            raise RegquizError(
                f"give the number of one of the submissions of {student_id}:{lines or ' there is none.'}"
            )
        if number is None and not script.doubts:
            raise RegquizError(f"nothing that {student_id} handed in is in doubt.")
        entry = Pick(number or 0, student=student_id)
        intake = hold.sitting.ledger.append("command", f"pick {student_id} {number or ''}".rstrip(), [entry])
        return hold.regrade(intake, workers)
