"""Commands for marking an exam and amending its marks."""

from pathlib import Path
from typing import TYPE_CHECKING

from regquiz.cli.options import (
    Commands,
    Options,
    add_command,
    add_output,
    add_table_reading,
    add_workers,
    count,
    print_notes,
    print_table,
    workers,
)
from regquiz.cli.regrading import add_regrading, report
from regquiz.errors import RegquizError

if TYPE_CHECKING:
    from regquiz.grading.amendments import Amendment
    from regquiz.store.ledger import Recorded


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "grade", grade)
    parser.add_argument("folder", type=Path, metavar="DIR")
    parser.add_argument(
        "submissions",
        type=Path,
        nargs="*",
        metavar="FILE",
        help="answers file, folder, zip, table of answers or marks, or review sheet",
    )
    add_table_reading(parser, "the tables")
    parser.add_argument("--replace", action="store_true", help="set aside the answers from all earlier files")
    parser.add_argument("--real", action="store_true", help="count a table as real even if it is a copy of the key")
    parser.add_argument(
        "--format", help="of the feedback: html, pdf or html,pdf (default: html, and pdf if there was before)"
    )
    add_regrading(parser)

    parser = add_command(commands, "amend", amend)
    parser.add_argument("folder", type=Path, metavar="DIR")
    parser.add_argument(
        "action", nargs="?", choices=["drop", "credit", "accept", "rekey", "widen", "rubric", "override", "withdraw"]
    )
    parser.add_argument(
        "part",
        nargs="?",
        metavar="PART",
        help="its name, or its number such as 9a; for withdraw, an amendment's number",
    )
    parser.add_argument("--reason", default="", help="required; students see it")
    parser.add_argument("--version", default="", help="only this version")
    parser.add_argument("--student", default="", metavar="ID", help="only this student")
    parser.add_argument("--answer", help="accept, rekey: this answer")
    parser.add_argument("--mistake", metavar="NAME", help="accept, rekey: what this named mistake gives on each paper")
    parser.add_argument(
        "--option", metavar="WORDS", help="accept, rekey: the option with these words, taken the other way"
    )
    parser.add_argument("--abs-tol", type=float, metavar="X", help="widen: to this distance")
    parser.add_argument("--rel-tol", type=float, metavar="X", help="widen: to this share, such as 0.02")
    parser.add_argument("--point", metavar="WORDS", help="rubric: the point with these words")
    parser.add_argument("--marks", type=float, help="override: the student's new mark; rubric: the point's new value")
    add_regrading(parser)

    parser = add_command(commands, "gradebook", gradebook)
    parser.add_argument("folder", type=Path, metavar="DIR", help="an exam, or a course for its course grades")
    parser.add_argument("--to", required=True, choices=["canvas", "moodle", "blackboard", "brightspace"])
    add_output(parser, "the CSV file to write")
    parser.add_argument("--column", default="", metavar="HEADING", help="of an existing column (default: the title)")
    parser.add_argument("--out-of", type=float, metavar="N", help="scale the marks to this maximum (Moodle: 100)")
    add_workers(parser)


def grade(options: Options) -> None:
    """Mark submissions, and write marks, feedback and a class report.

    With no files, take in the review sheet and bring the results up to date. Files add to what has come in before:
    a filled cell sets its box, an empty one changes nothing, and [clear] empties the box.
    """
    from regquiz.exams.grade import grade

    graded = grade(
        options.folder,
        options.submissions,
        replace=options.replace,
        real=options.real,
        columns=dict(options.column),
        encoding=options.encoding,
        formats=options.format,
        dry_run=options.dry_run,
        workers=workers(options),
    )
    if options.submissions and graded.intake is None:
        print("Nothing in that is new.")
    report(graded, options.dry_run)


def amend(options: Options) -> None:
    """Change how a part is marked, or override a mark; then regrade.

    With no action, list the amendments so far.
    """
    from regquiz.exams.amend import amend, withdraw

    if not options.action:
        return _list_amendments(options.folder)
    if not options.part or (options.action == "withdraw" and not options.part.isdecimal()):
        raise RegquizError("name the part after the action, or the amendment's number after withdraw.")
    shared = {"reason": options.reason, "dry_run": options.dry_run, "workers": workers(options)}
    if options.action == "withdraw":
        graded = withdraw(options.folder, int(options.part), **shared)
    else:
        names = ("version", "student", "answer", "mistake", "option", "point", "abs_tol", "rel_tol", "marks")
        settings = {name: getattr(options, name) for name in names}
        graded = amend(options.folder, options.action, options.part, **settings, **shared)
        if not options.dry_run:
            print(f"Stored as amendment {len(_amendments(options.folder))}.")
    return report(graded, options.dry_run)


def gradebook(options: Options) -> None:
    """Write final marks as a file for a platform's gradebook.

    Absent students and provisional marks are left out, so that no grade already there is erased.
    """
    from regquiz.collect.records import some_of
    from regquiz.course.gradebook import gradebook

    written = gradebook(
        options.folder,
        options.to,
        options.out,
        column=options.column,
        out_of=options.out_of,
        force=options.force,
        workers=workers(options),
    )
    by_status = {
        status: [each for each in written.left_out if written.left_out[each] == status]
        for status in ("absent", "provisional")
    }
    print_notes(f"No row for those who are {status}: {some_of(ids, 20)}." for status, ids in by_status.items() if ids)
    print_notes(written.notes)
    print(f"Wrote {count(written.written, 'mark')} to {options.out}.")


def _amendments(folder: Path) -> "list[tuple[Recorded[Amendment], str]]":
    from regquiz.grading.amendments import amendments_so_far
    from regquiz.grading.sitting import Sitting
    from regquiz.store.folder import ExamFolder

    with Sitting.open(ExamFolder(folder)) as sitting:
        return amendments_so_far(sitting.ledger)


def _list_amendments(folder: Path) -> None:
    rows: list[list[object]] = [["#", "when", "by", "part", "for", "amendment"]]
    for number, (record, withdrawn) in enumerate(_amendments(folder), 1):
        each = record.entry
        note = each.note() + (f" WITHDRAWN: {withdrawn}." if withdrawn else "")
        rows.append([number, each.when[:10], each.by, each.part, each.student or each.version or "all", note])
    print_table(rows)
