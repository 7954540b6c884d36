"""Listing what has come in for an exam, taking it back, and picking among a student's submissions."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from regquiz.collect.records import Remarks
from regquiz.errors import RegquizError
from regquiz.exams.regrading import Graded, holding
from regquiz.grading.sitting import Sitting
from regquiz.reports.entries import describe_entries
from regquiz.store.entries import Pick
from regquiz.store.folder import ExamFolder
from regquiz.store.ledger import CHANNELS, Channel, Intake, Ledger, Undo, tag_of

# A student's own acts are never what somebody at the command line means by "the last".
_UNDONE_BY_DEFAULT: tuple[Channel, ...] = ("file", "scan", "command", "staff")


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
            return _log(sitting.ledger, [])
        seat = sitting.find(student)
        details = describe_entries(sitting, seat)
        logged = _log(sitting.ledger, ["", *sitting.filing_names(seat)])
        return [replace(each, details=details[each.intake.number]) for each in logged]


def _log(ledger: Ledger, students: Collection[str], channels: Collection[Channel] = CHANNELS) -> list[Logged]:
    """The intakes that hold something filed under those names, and the undos of them. With no names, all intakes."""
    holds: dict[Intake, dict[str, int]] = defaultdict(dict)
    withdrawn: Counter[Intake] = Counter()
    with ledger.snapshot():
        tallies = ledger.contents(*students, channels=channels)
        undos, undo_intakes = ledger.undos(), ledger.intakes("undo")
    for tally in tallies:
        if tally.tag != tag_of(Remarks):
            holds[tally.intake][tally.tag] = tally.entries
            withdrawn[tally.intake] += tally.withdrawn
        elif not students:  # a file in which nothing could be marked leaves only remarks
            holds.setdefault(tally.intake, {})
    numbers = {intake.number for intake in holds}
    for intake in undo_intakes:
        act = undos[intake.number]
        if act.target in numbers and (not students or act.student in ("", *students)):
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
        names = hold.sitting.filing_names(hold.sitting.find(student)) if student else []
        logged = _log(ledger, names, _UNDONE_BY_DEFAULT if number is None else CHANNELS)
        target = _last(logged, hold.before_sheet, folder) if number is None else _numbered(logged, number, folder)
        act = _undo_of(ledger, target.intake.number, names)
        source = f"{'withdraws' if act.withdraws else 'puts back'} {act.target}"
        with ledger.writing("undo", f"{source} for {act.student}" if act.student else source) as batch:
            batch.undo = act
        return target, hold.regrade_if_begun(batch.number, workers)


def _last(logged: Sequence[Logged], latest: int, folder: str | Path) -> Logged:
    """The last intake that still counts, up to the number `latest`."""
    for each in reversed(logged):
        intake = each.intake
        if each.is_withdrawn or intake.number > latest or intake.channel not in _UNDONE_BY_DEFAULT:
            continue
        if intake.channel == "staff":  # markers may be at work, unknown to whoever is at the command line
            raise RegquizError(
                f"the last intake is {intake.number}, which {intake.author} made on the class site ({intake.source})."
                f" Give the number of the one that you mean. `regquiz log {folder}` lists them."
            )
        return each
    raise RegquizError(f"there is nothing left to undo. `regquiz log {folder}` lists what has come in.")


def _numbered(logged: Sequence[Logged], number: int, folder: str | Path) -> Logged:
    target = next((each for each in logged if each.intake.number == number), None)
    if target is None:
        raise RegquizError(f"there is no intake {number} to undo. `regquiz log {folder}` lists them.")
    if target.is_withdrawn:
        raise RegquizError(f"intake {number} is already withdrawn. To put it back, undo the undo.")
    return target


def _undo_of(ledger: Ledger, number: int, names: Sequence[str]) -> Undo:
    """What takes back an intake, which may itself be an undo. `names` are one student's, or none for everybody."""
    if earlier := ledger.undos().get(number):
        if names and earlier.student not in names:
            raise RegquizError(f"undo {number} was for everybody, and so is undoing it. Leave out --student.")
        return earlier._replace(withdraws=not earlier.withdraws)
    for name in names:
        if any(each.intake.number == number and each.withdrawn < each.entries for each in ledger.contents(name)):
            return Undo(number, name, withdraws=True)
    return Undo(number, names[0] if names else "", withdraws=True)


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
