"""Recording an amendment, once it is known to make sense for this exam, and regrading with it."""

import difflib
import os
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import SupportsFloat, get_args

from msgspec.structs import replace

from regquiz.decimals import exact, marks_text
from regquiz.errors import RegquizError
from regquiz.exams.grade import Graded, feedback_suffixes, grade_sitting
from regquiz.grading.amended import other_keys
from regquiz.grading.amendments import Action, Amendment, read_amendments, write_amendments
from regquiz.grading.sitting import Sitting, read_sitting
from regquiz.kinds import Tolerance
from regquiz.model.exam import Exam
from regquiz.model.paper import Part
from regquiz.parsing import Unreadable
from regquiz.store.folder import ExamFolder

_SETTINGS = {"accept": {"answer", "mistake", "option"}, "widen": {"abs_tol", "rel_tol"}, "override": {"marks"}}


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
    abs_tol: SupportsFloat | None = None,
    rel_tol: SupportsFloat | None = None,
    marks: SupportsFloat | None = None,
    dry_run: bool = False,
    workers: int | None = None,
) -> Graded | None:
    """Record an amendment and regrade. Returns None if nothing has been graded yet."""
    if action not in get_args(Action):
        raise RegquizError(f"the action must be one of {', '.join(get_args(Action))}.")
    settings = {"answer": answer, "mistake": mistake, "option": option, "abs_tol": abs_tol, "rel_tol": rel_tol}
    given = {name for name, value in (settings | {"marks": marks}).items() if value is not None and value != ""}
    wanted = _SETTINGS.get(action, set())
    if given - wanted or bool(wanted) != bool(given) or (action == "accept" and len(given) > 1):
        flags = " or ".join(f"--{name.replace('_', '-')}" for name in sorted(wanted))
        raise RegquizError(f"{action} takes {flags or 'only a part, a reason and perhaps --version or --student'}.")
    if not (0 <= float(abs_tol or 0) < 1e12 and 0 <= float(rel_tol or 0) < 1 and 0 <= float(marks or 0) <= 1000):
        raise RegquizError("marks and tolerances cannot be negative, and --rel-tol is a share below 1, such as 0.02.")
    amendment = Amendment(
        action,
        part,
        _required(reason),
        by=os.environ.get("USER") or os.environ.get("USERNAME", ""),
        when=datetime.now(UTC).isoformat(timespec="seconds"),
        version=version.upper(),
        student=student,
        answer="" if answer is None else str(answer),
        mistake=mistake or "",
        option=option or "",
        tolerance=Tolerance(exact(abs_tol or 0), exact(rel_tol or 0)),
        marks=exact(marks or 0),
    )

    def add(home: ExamFolder, exam: Exam, sitting: Sitting | None, amendments: list[Amendment]) -> None:
        _validate(amendment, home, exam, sitting)
        amendments.append(amendment)

    return _change(Path(folder), add, dry_run, workers)


def withdraw(
    folder: str | Path, number: int, *, reason: str, dry_run: bool = False, workers: int | None = None
) -> Graded | None:
    """Stop applying an amendment, counted from 1. It stays on record."""

    def strike(home: ExamFolder, exam: Exam, sitting: Sitting | None, amendments: list[Amendment]) -> None:
        if not 1 <= number <= len(amendments):
            raise RegquizError(f"there is no amendment {number}. `regquiz amend {home.root}` lists them.")
        amendments[number - 1] = replace(amendments[number - 1], withdrawn=_required(reason))

    return _change(Path(folder), strike, dry_run, workers)


def _required(reason: str) -> str:
    if not reason.strip():
        raise RegquizError("give a --reason. Students will see it on their feedback pages.")
    return reason.strip().removesuffix(".") or reason


def _change(
    folder: Path,
    edit: Callable[[ExamFolder, Exam, Sitting | None, list[Amendment]], None],
    dry_run: bool,
    workers: int | None,
) -> Graded | None:
    home = ExamFolder(folder)
    with home.locked() as exam:
        sitting, amendments = read_sitting(home), read_amendments(home)
        edit(home, exam, sitting, amendments)
        record = partial(write_amendments, home, amendments)
        if sitting:
            suffixes = () if dry_run else feedback_suffixes(home)
            return grade_sitting(home, exam, sitting, amendments, suffixes, workers, record)
        if not dry_run:
            record()
        return None


def _validate(amendment: Amendment, home: ExamFolder, exam: Exam, sitting: Sitting | None) -> None:
    """A slip here would silently change nothing, or the wrong marks."""
    part_ids = exam.part_ids
    if not any(map(amendment.concerns, part_ids)):
        close = difflib.get_close_matches(amendment.part, part_ids, n=3, cutoff=0.4) or part_ids
        raise RegquizError(f"this exam has no part {amendment.part!r}. Did you mean {' or '.join(close)}?")
    if amendment.action in ("accept", "override") and amendment.part not in part_ids:
        raise RegquizError(f"{amendment.action} needs one part: {', '.join(filter(amendment.concerns, part_ids))}.")
    if amendment.action == "override" and not amendment.student:
        raise RegquizError("override sets one student's mark. Give --student.")
    seats = exam.seats + (sitting.enrolled if sitting else ())
    papers = dict.fromkeys(seat.paper for seat in seats if amendment.covers(seat))
    parts = list(_parts(amendment, home, exam, list(papers)))
    if not parts:
        raise RegquizError(f"nobody with that --student or --version has {amendment.part}. Check them.")
    if amendment.student and sitting and all(each.student_id != amendment.student for each in sitting.received):
        raise RegquizError(
            f"{amendment.student} has handed nothing in, so has no marks to amend. Grade their script first."
        )
    if amendment.action == "widen" and not any(part.key.takes_tolerance for part in parts):
        raise RegquizError(f"{amendment.part} has no tolerance to widen. Use accept or credit.")
    if amendment.action == "override" and amendment.marks > parts[0].marks:
        raise RegquizError(f"{amendment.part} is out of {marks_text(parts[0].marks)}. Give at most that.")
    if amendment.action == "accept":
        _validate_accept(amendment, exam, parts)


def _parts(amendment: Amendment, home: ExamFolder, exam: Exam, papers: Sequence[str]) -> Iterator[Part]:
    for name in papers:
        for question in home.read_paper(exam, name).questions:
            for part in question.parts:
                if amendment.concerns(question.part_id(part)):
                    yield Part(part.name, part.marks, part.key, part.mistakes)


def _validate_accept(amendment: Amendment, exam: Exam, parts: Sequence[Part]) -> None:
    lettered = {part.shown_options for part in parts if part.shown_options and part.shown_options[0].text}
    if amendment.answer and len(lettered) > 1:
        raise RegquizError(
            "the same letter means different things on different papers. Use --option with some of the option's"
            " words, or give --version or --student."
        )
    if amendment.option:
        found = {option.text for part in parts for option in part.key.options_with(amendment.option)}
        if len(found) > 1:
            raise RegquizError(f"those words are in {len(found)} options: {' / '.join(sorted(found)[:3])} Give more.")
    try:
        adds = [key for part in parts for key in other_keys(part, amendment, exam.settings.decimal)]
    except Unreadable as problem:
        raise RegquizError(
            f"the answer {amendment.answer!r} cannot be read on every paper it covers: {problem}"
        ) from None
    if not adds:
        names = sorted({mistake.name for part in parts for mistake in part.mistakes})
        raise RegquizError(f"that matches nothing in {amendment.part}. Its mistakes are: {', '.join(names) or 'none'}.")
