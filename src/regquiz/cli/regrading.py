"""What every command that regrades takes and prints."""

import argparse
import shlex
import sys
from collections import Counter, defaultdict
from typing import TYPE_CHECKING

from regquiz.cli.options import add_workers, count

if TYPE_CHECKING:
    from regquiz.collect.records import Notice
    from regquiz.exams.regrading import Graded
    from regquiz.store.totals import Total

_ALIKE_SHOWN = 5
_CHANGES_SHOWN = 30


def add_regrading(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="say whose mark would change, and write nothing")
    add_workers(parser)


def report(graded: "Graded | None", dry_run: bool) -> None:
    from regquiz.store.folder import ExamFolder

    if graded is None:
        print("Nothing is graded yet." + ("" if dry_run else " The change will apply when it is."))
        return
    results = graded.folder / "results"
    _print_notices(graded, "" if dry_run else f" See {results / 'notices.csv'}.")
    shown = graded.changes if dry_run else graded.changes[:_CHANGES_SHOWN]
    for old, new in shown:
        print(f"{new.student.id}: {_standing(old)} -> {_standing(new)}")
    if unshown := len(graded.changes) - len(shown):
        print(f"... and {count(unshown, 'more total')}. See {ExamFolder(graded.folder).changes_file}.")
    if lost := [new for _, new in graded.changes if new.status == "absent"]:
        print(f"warning: now absent, but marked before: {count(len(lost), 'student')}.", file=sys.stderr)
    statuses = Counter(total.status for total in graded.totals.values())
    if statuses["trial"]:
        papers = count(statuses["trial"], "paper")
        print(f"This is a trial on the exam's own answers, for {papers}. Real answers end it.")
        print("If students did give these answers, grade a copy of the table with --real.")
    else:
        print(", ".join(f"{statuses[status]:,} {status}" for status in ("marked", "provisional", "absent")) + ".")
    if dry_run:
        print(f"Dry run: {count(len(graded.changes), 'total')} would change. Nothing was written.")
        return
    if graded.to_review:
        review = ExamFolder(graded.folder).review_file
        print(
            f"  To review: {count(graded.to_review, 'answer')} in {review}. Fill in read_as or marks, and grade again."
        )
    print(f"  Marks:     {results / 'grades.csv'}")
    print(f"  Feedback:  {results / 'feedback'}")
    print(f"  Report:    {results / 'report.html'}")


def _print_notices(graded: "Graded", where_the_rest_are: str) -> None:
    """Warnings come last, where they are seen. Of many alike, a few stand for the rest."""
    alike: dict[tuple[bool, str], list[Notice]] = defaultdict(list)
    for notice in graded.notices:
        alike[notice.serious, notice.kind].append(notice)
    folder = shlex.quote(str(graded.folder))  # a notice may outlast a move of the folder, so its commands say DIR
    for (serious, _), notices in sorted(alike.items(), key=lambda each: each[0][0]):
        label = "warning" if serious else "note"
        shown = notices if len(notices) <= _ALIKE_SHOWN else notices[: _ALIKE_SHOWN - 2]
        for notice in shown:
            print(f"{label}: {notice.message.replace(' DIR ', f' {folder} ')}", file=sys.stderr)
        if rest := len(notices) - len(shown):
            print(f"{label}: ... and {rest:,} more like this.{where_the_rest_are}", file=sys.stderr)


def _standing(total: "Total") -> str:
    from regquiz.decimals import marks_text

    if total.marks is None:
        return total.status
    marks = f"{marks_text(total.marks)}/{marks_text(total.out_of)}"
    return marks if total.status == "marked" else f"{marks} ({total.status})"
