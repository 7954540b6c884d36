"""Commands for seeing what has come in for an exam, and putting it right."""

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from regquiz.cli.options import Commands, Options, add_command, add_table_reading, count, table_lines, workers
from regquiz.cli.regrading import add_regrading, report

if TYPE_CHECKING:
    from regquiz.exams.history import Logged

# What to call the kinds of entry whose own names would not do.
_NOUNS = {
    "started": "start",
    "saved": "save",
    "handed in": "hand-in",
    "reopened": "reopening",
    "late answers": "late save",
    "late declined": "declined late save",
    "marks": "mark",
    "trial": "trial row",
}


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "log", log)
    parser.add_argument("folder", type=Path, metavar="DIR")
    parser.add_argument("--student", default="", metavar="ID", help="only what concerns this student, in full")

    parser = add_command(commands, "undo", undo)
    parser.add_argument("folder", type=Path, metavar="DIR")
    parser.add_argument("number", type=int, nargs="?", metavar="N", help="from `log` (default: the last that counts)")
    parser.add_argument("--student", default="", metavar="ID", help="only this student's part of it")
    add_regrading(parser)

    parser = add_command(commands, "pick", pick)
    parser.add_argument("folder", type=Path, metavar="DIR")
    parser.add_argument("student", metavar="STUDENT")
    parser.add_argument("number", type=int, nargs="?", metavar="NUMBER", help="of the submission, from the warning")
    add_regrading(parser)

    parser = add_command(commands, "assign", assign)
    parser.add_argument("folder", type=Path, metavar="DIR")
    parser.add_argument("student", metavar="STUDENT")
    parser.add_argument("paper", metavar="PAPER", help="a spare's name, a version, a paper's code or a student's id")
    parser.add_argument("--roster", type=Path, metavar="FILE", help="where to find a late student's name and details")
    add_table_reading(parser, "the roster")
    add_regrading(parser)


def log(options: Options) -> None:
    """List what has come in: files, scans, decisions and amendments, each with its author and time."""
    from regquiz.exams.history import log

    logged = log(options.folder, student=options.student)
    listed = [each for each in logged if options.student or each.intake.channel != "student"]
    rows: list[list[object]] = [["#", "when", "by", "source", "holds"]]
    for each in listed:
        when = datetime.fromisoformat(each.intake.time).astimezone()
        rows.append([each.intake.number, f"{when:%Y-%m-%d %H:%M}", each.intake.author, _source(each), _holds(each)])
    if listed:
        for line, details in zip(table_lines(rows), [(), *(each.details for each in listed)], strict=True):
            print(line, *details, sep="\n      ")
    elif not logged:
        print("Nothing has come in yet.")
    if saves := len(logged) - len(listed):
        print(f"Also {count(saves, 'save')} by students on the class site. Give --student to see one student's.")


def undo(options: Options) -> None:
    """Withdraw the last intake, or intake N, and regrade.

    Nothing is deleted. To put it back, undo the undo by its own number.
    """
    from regquiz.exams.history import undo

    undone, graded = undo(
        options.folder, options.number, student=options.student, dry_run=options.dry_run, workers=workers(options)
    )
    print(f"{'Would undo' if options.dry_run else 'Undid'} {undone.intake.number}: {_source(undone)}")
    report(graded, options.dry_run)


def pick(options: Options) -> None:
    """Say which of a student's submissions counts, and regrade."""
    from regquiz.exams.history import pick

    graded = pick(options.folder, options.student, options.number, dry_run=options.dry_run, workers=workers(options))
    report(graded, options.dry_run)


def assign(options: Options) -> None:
    """Say which paper a student sat, or give a late student a spare or a copy of a paper."""
    from regquiz.exams.assign import assign

    assigned = assign(
        options.folder,
        options.student,
        options.paper,
        roster=options.roster,
        columns=dict(options.column),
        encoding=options.encoding,
        dry_run=options.dry_run,
        workers=workers(options),
    )
    seat = assigned.seat
    print(f"{seat.student.id} {'would have' if options.dry_run else 'has'} the paper {seat.paper}, code {seat.code}.")
    if assigned.handout:
        print(
            f"They were not on the roster that the exam was built from, so they are added. Hand out {assigned.handout}"
        )
    if assigned.graded:
        report(assigned.graded, options.dry_run)


def _source(logged: "Logged") -> str:
    return f"undo: {logged.intake.source}" if logged.intake.channel == "undo" else logged.intake.source


def _holds(logged: "Logged") -> str:
    held = ", ".join(count(number, _NOUNS.get(kind, kind)) for kind, number in logged.holds.items())
    if not held and logged.intake.channel != "undo":
        held = "nothing that could be marked"
    if logged.is_withdrawn:
        return f"{held} (withdrawn)"
    return f"{held} ({logged.withdrawn:,} withdrawn)" if logged.withdrawn else held
