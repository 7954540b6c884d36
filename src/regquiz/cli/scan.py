"""The command that reads scanned scripts."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

from regquiz.cli.options import Commands, Options, add_command, add_workers, count, workers

if TYPE_CHECKING:
    from regquiz.scanning.problems import PageProblems


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "scan", scan)
    parser.add_argument("folder", type=Path, metavar="DIR", help="the folder made by `build`")
    parser.add_argument(
        "files", type=Path, nargs="*", metavar="FILE", help="a PDF, TIFF, JPEG or PNG, or a folder or zip of them"
    )
    add_workers(parser)


def scan(options: Options) -> int:
    """Read scanned scripts, and list the pages that are missing or need a person.

    With no FILE, it only lists. A run that was stopped goes on where it left off.
    """
    from regquiz.exams.scan import scan

    done = scan(options.folder, options.files, workers=workers(options))
    if done.pages:
        placed = [page for page in done.pages if not page.fault]
        scripts = count(len({page.student or page.script for page in placed}), "script")
        print(f"Read {count(len(placed), 'page')} of {scripts} (intake {done.intake}).")
    if blank := sum(page.fault == "blank" for page in done.pages):
        print(f"Passed over {count(blank, 'blank page')}.")
    if done.known:
        print(f"Passed over {count(done.known, 'page')} that had been scanned before.")
    _print_problems(done.problems)
    if done.waiting:
        answers, students = count(sum(done.waiting.values()), "answer"), count(len(done.waiting), "student")
        print(f"To confirm, or on missing pages: {answers} of {students}, whose totals are provisional until then.")
    if done.waiting or done.problems.need_a_person:
        print("Settle these under Paper scripts in `regquiz classroom`.")
    if done.pages:
        print(f"Run `regquiz grade {options.folder}` for the marks.")
    for message in done.refused:
        print(f"error: {message}", file=sys.stderr)
    if options.files and not (done.pages or done.known or done.refused):
        print("error: no PDF, TIFF, JPEG or PNG was found. Check the names.", file=sys.stderr)
        return 1
    return 1 if done.refused else 0


def _print_problems(problems: "PageProblems") -> None:
    missing = problems.missing.items()
    lists = {
        "Missing pages": [f"{student}: page {', '.join(map(str, numbers))}" for student, numbers in missing],
        "Repeated pages (the last scan counts)": [
            f"{scans[0].student}, page {scans[0].code.page}: {'; '.join(page.source for page in scans)}"
            for scans in problems.repeated
            if scans[0].code
        ],
        "Unreadable pages (scan them again, or place them by hand)": [page.source for page in problems.unreadable],
        "Pages that this exam did not print": [page.source for page in problems.foreign],
        "Scripts with no student yet": [
            f"paper {script.paper}, from {script.pages[0].source}" for script in problems.unnamed
        ],
    }
    for heading, lines in lists.items():
        if lines:
            print(f"{heading}:", *lines, sep="\n  ")
    if problems.empty:
        print(f"Nothing is written on the pages of {', '.join(problems.empty)}. Set them aside if they were absent.")
    if problems.unscanned:
        print(f"No pages yet for {count(len(problems.unscanned), 'student')}: {', '.join(problems.unscanned)}.")
