"""Commands for marking an exam and amending its marks."""

import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

from regquiz.cli.options import (
    Commands,
    Options,
    add_command,
    add_output,
    add_workers,
    count,
    print_notes,
    print_table,
    workers,
)
from regquiz.errors import RegquizError

if TYPE_CHECKING:
    from regquiz.exams.grade import Graded
    from regquiz.store.totals import Total

_DRY_RUN = "say whose mark would change, and write nothing"


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "grade", grade)
    parser.add_argument("folder", type=Path, metavar="DIR")
    parser.add_argument(
        "submissions", type=Path, nargs="*", metavar="SUBMISSION", help="answers file, folder, zip or table"
    )
    parser.add_argument("--replace", action="store_true", help="set aside every submission graded before")
    parser.add_argument(
        "--format", help="of the feedback: html, pdf or html,pdf (default: html, and pdf if there was before)"
    )
    parser.add_argument("--dry-run", action="store_true", help=_DRY_RUN)
    add_workers(parser)

    parser = add_command(commands, "amend", amend)
    parser.add_argument("folder", type=Path, metavar="DIR")
    parser.add_argument("action", nargs="?", choices=["drop", "credit", "accept", "widen", "override", "withdraw"])
    parser.add_argument("part", nargs="?", metavar="PART", help="as in parts.csv; for withdraw, an amendment's number")
    parser.add_argument("--reason", default="", help="required; students see it")
    parser.add_argument("--version", default="", help="only this version")
    parser.add_argument("--student", default="", metavar="ID", help="only this student")
    parser.add_argument("--answer", help="accept: this answer")
    parser.add_argument("--mistake", metavar="NAME", help="accept: what this named mistake gives on each paper")
    parser.add_argument("--option", metavar="WORDS", help="accept: either response to the option with these words")
    parser.add_argument("--abs-tol", type=float, metavar="X", help="widen: to this distance")
    parser.add_argument("--rel-tol", type=float, metavar="X", help="widen: to this share, such as 0.02")
    parser.add_argument("--marks", type=float, help="override: the student's new mark")
    parser.add_argument("--dry-run", action="store_true", help=_DRY_RUN)
    add_workers(parser)

    parser = add_command(commands, "gradebook", gradebook)
    parser.add_argument("folder", type=Path, metavar="DIR")
    parser.add_argument("--to", required=True, choices=["canvas", "moodle", "blackboard"])
    add_output(parser, "the CSV file to write")
    parser.add_argument("--column", default="", metavar="HEADING", help="of an existing column (default: the title)")
    parser.add_argument("--out-of", type=float, metavar="N", help="scale the marks to this maximum")


def grade(options: Options) -> None:
    """Mark submissions, and write marks, feedback and a class report.

    With no submissions, mark the stored ones again, taking in review decisions. New files are added to those
    already graded, but a corrected table replaces the one that it corrects.
    """
    from regquiz.exams.grade import grade

    graded = grade(
        options.folder,
        options.submissions,
        replace=options.replace,
        formats=options.format,
        dry_run=options.dry_run,
        workers=workers(options),
    )
    _report(graded, options.dry_run)


def amend(options: Options) -> None:
    """Drop a part, credit all, accept another answer, widen a tolerance or override a mark; then regrade.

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
        names = ("version", "student", "answer", "mistake", "option", "abs_tol", "rel_tol", "marks")
        settings = {name: getattr(options, name) for name in names}
        graded = amend(options.folder, options.action, options.part, **settings, **shared)
    if graded:
        return _report(graded, options.dry_run)
    return print("Nothing is graded yet." + ("" if options.dry_run else " The change will apply when it is."))


def gradebook(options: Options) -> None:
    """Write final marks as a file for a platform's gradebook.

    Absent students and provisional marks are left out, so that no grade already there is erased.
    """
    from regquiz.exports.gradebooks import gradebook

    written = gradebook(
        options.folder, options.to, options.out, column=options.column, out_of=options.out_of, force=options.force
    )
    print_notes(
        [*(f"{each} is {status}, and has no row." for each, status in written.left_out.items()), *written.notes]
    )
    print(f"Wrote {count(written.written, 'mark')} to {options.out}.")


def _list_amendments(folder: Path) -> None:
    from regquiz.grading.amendments import read_amendments
    from regquiz.store.folder import ExamFolder

    home = ExamFolder(folder)
    home.require_built()
    rows: list[list[object]] = [["#", "when", "by", "part", "for", "amendment"]]
    for number, each in enumerate(read_amendments(home), 1):
        note = each.note() + (f" WITHDRAWN: {each.withdrawn}." if each.withdrawn else "")
        rows.append([number, each.when[:10], each.by, each.part, each.student or each.version or "all", note])
    print_table(rows)


def _report(graded: "Graded", dry_run: bool) -> None:
    print_notes(notice.message for notice in graded.notices if not notice.serious)
    for notice in graded.notices:
        if notice.serious:
            print(f"warning: {notice.message}", file=sys.stderr)
    for old, new in graded.changes:
        print(f"{new.student.id}: {_standing(old)} -> {_standing(new)}")
    if lost := [new for old, new in graded.changes if new.status == "absent"]:
        print(
            f"warning: {count(len(lost), 'student')} marked before had no answers in the files that replace the earlier"
            " ones, so now absent.",
            file=sys.stderr,
        )
    statuses = Counter(total.status for total in graded.totals.values())
    print(", ".join(f"{statuses[status]:,} {status}" for status in ("marked", "provisional", "absent")) + ".")
    if dry_run:
        print(f"Dry run: {count(len(graded.changes), 'total')} would change. Nothing was written.")
        return
    if graded.to_review:
        review = graded.folder / "staff" / "review.csv"
        print(
            f"  To review: {count(graded.to_review, 'answer')} in {review}. Fill in read_as or marks, and grade again."
        )
    print(f"  Marks:     {graded.folder / 'results' / 'grades.csv'}")
    print(f"  Feedback:  {graded.folder / 'results' / 'feedback'}")
    print(f"  Report:    {graded.folder / 'results' / 'report.html'}")


def _standing(total: "Total") -> str:
    from regquiz.decimals import marks_text

    if total.marks is None:
        return total.status
    return f"{marks_text(total.marks)}/{marks_text(total.out_of)}" + " (provisional)" * (total.status == "provisional")
