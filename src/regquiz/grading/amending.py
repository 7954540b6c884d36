"""Making an amendment, once it is known to make sense for this exam. A slip would silently change the wrong marks."""

import difflib
from collections.abc import Sequence
from typing import SupportsFloat

from msgspec.structs import replace

from regquiz.collect.records import some_of
from regquiz.decimals import exact, marks_text
from regquiz.errors import RegquizError
from regquiz.grading.amended import other_keys
from regquiz.grading.amendments import Action, Amendment
from regquiz.grading.sitting import Sitting
from regquiz.kinds import Tolerance
from regquiz.model.numbering import Numbering
from regquiz.model.paper import Paper, Part, question_label_of
from regquiz.parsing import DecimalMark, Unreadable
from regquiz.store.ledger import current_user, now

_OTHER_ANSWER = [{"answer"}, {"mistake"}, {"option"}]
# For each action, the sets of settings that it may be given.
_SETTINGS: dict[Action, list[set[str]]] = {
    "drop": [set()],
    "credit": [set()],
    "accept": _OTHER_ANSWER,
    "rekey": _OTHER_ANSWER,
    "widen": [{"abs_tol"}, {"rel_tol"}, {"abs_tol", "rel_tol"}],
    "rubric": [{"point", "marks"}],
    "override": [{"marks"}],
}


def make_amendment(
    sitting: Sitting,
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
    by: str = "",
) -> Amendment:
    """An entry ready for the ledger. `part` is a part's or question's name, or its number on the papers."""
    settings = {"answer": answer, "mistake": mistake, "option": option, "point": point}
    numbers = {"abs_tol": abs_tol, "rel_tol": rel_tol, "marks": marks}
    _check_settings(action, {name for name, value in (settings | numbers).items() if value not in (None, "")})
    if not (0 <= float(abs_tol or 0) < 1e12 and 0 <= float(rel_tol or 0) < 1 and 0 <= float(marks or 0) <= 1000):
        raise RegquizError("marks and tolerances cannot be negative, and --rel-tol is a share below 1, such as 0.02.")
    if action == "override" and not student:
        raise RegquizError("override sets one student's mark. Give --student.")
    amendment = Amendment(
        action,
        part,
        required_reason(reason),
        by=by or current_user(),
        when=now(),
        version=version.upper(),
        student=student and sitting.find(student).student.id,
        answer="" if answer is None else str(answer),
        mistake=mistake or "",
        option=option or "",
        point=point or "",
        tolerance=Tolerance(exact(abs_tol or 0), exact(rel_tol or 0)),
        marks=exact(marks or 0),
    )
    seats = [sitting.find(student)] if student else sitting.seats(with_spares=True)
    papers = dict.fromkeys(seat.paper for seat in seats if amendment.covers(seat))
    meanings: dict[str | None, list[Part]] = {}  # where papers are shuffled, a number may stand for several parts
    for paper in papers:
        found, parts = _look_up(part, sitting.folder.read_paper(sitting.exam, paper))
        meanings.setdefault(found, []).extend(parts)
    amendment = replace(amendment, part=_one_meaning(part, meanings, sitting))
    if student and sitting.has_begun() and sitting.script(amendment.student).total.status == "absent":
        raise RegquizError(f"{student} has handed nothing in, so has no marks to amend. Grade their script first.")
    return _fitted(amendment, meanings[amendment.part], tuple(papers), sitting)


def required_reason(reason: str) -> str:
    if not reason.strip():
        raise RegquizError("give a --reason. Students will see it on their feedback pages.")
    return reason.strip().removesuffix(".") or reason  # it is printed in brackets within a sentence


def _check_settings(action: Action, given: set[str]) -> None:
    if action not in _SETTINGS:
        raise RegquizError(f"the action must be one of {', '.join(_SETTINGS)}.")
    if given not in _SETTINGS[action]:
        flags = [f"--{name.replace('_', '-')}" for name in sorted(set().union(*_SETTINGS[action]))]
        wanted = (" and " if action == "rubric" else " or ").join(flags)
        raise RegquizError(f"{action} takes {wanted or 'only a part, a reason and perhaps --version or --student'}.")


def _look_up(text: str, paper: Paper) -> tuple[str | None, list[Part]]:
    """What a name or number stands for on one paper, and its parts. A question with one part stands for that part.

    The parts are without their prose, since those of a whole class are held at once.
    """
    name = Numbering(paper).name(text)
    parts = {
        question.part_id(part): Part(part.name, part.marks, part.key, part.mistakes)
        for question in paper.questions
        for part in question.parts
        if name in (question.label, question.part_id(part))
    }
    if len(parts) == 1:
        (name,) = parts
    return name if parts else None, list(parts.values())


def _one_meaning(text: str, meanings: dict[str | None, list[Part]], sitting: Sitting) -> str:
    names = sorted(name for name in meanings if name)
    if len(names) > 1:
        raise RegquizError(
            f"{text} is not the same on every paper: it is {some_of(names, 4)}. Give the name that you mean, or add"
            " --version or --student."
        )
    if names:
        return names[0]
    part_ids = sitting.exam.part_ids
    if not meanings or any(text in (each, question_label_of(each)) for each in part_ids):
        raise RegquizError(f"nobody with that --student or --version has {text}. Check them.")
    close = difflib.get_close_matches(text, part_ids, n=3, cutoff=0.4) or part_ids
    raise RegquizError(f"this exam has no part {text!r}. Did you mean {some_of(close)}, or a number such as 1a?")


def _fitted(amendment: Amendment, parts: Sequence[Part], papers: tuple[str, ...], sitting: Sitting) -> Amendment:
    """Checked against the `parts` that it covers, and completed from them."""
    action, part_ids = amendment.action, sitting.exam.part_ids
    if action in ("accept", "rekey", "rubric", "override") and amendment.part not in part_ids:
        raise RegquizError(f"{action} needs one part: {', '.join(filter(amendment.concerns, part_ids))}.")
    if action == "widen" and not any(part.key.takes_tolerance for part in parts):
        raise RegquizError(f"{amendment.part} has no tolerance to widen. Use accept or credit.")
    if action in ("rubric", "override") and amendment.marks > parts[0].marks:
        raise RegquizError(f"{amendment.part} is out of {marks_text(parts[0].marks)}. Give at most that.")
    if action in ("accept", "rekey"):
        _check_other_keys(amendment, parts, sitting.exam.settings.decimal)
    if action == "rekey" and amendment.answer:
        if len({tuple(part.typed()) for part in parts}) > 1:
            raise RegquizError(
                "these papers have different keys, so one answer cannot be right for them all. Use --mistake, or add"
                " --version or --student."
            )
        return replace(amendment, papers=papers)  # a late student's paper will have other numbers
    if amendment.mistake:
        mistake = next(found for part in parts if (found := part.mistake(amendment.mistake)))
        return replace(amendment, mistake_title=mistake.title)
    return replace(amendment, point=_point(amendment, parts)) if action == "rubric" else amendment


def _check_other_keys(amendment: Amendment, parts: Sequence[Part], decimal: DecimalMark) -> None:
    lettered = {part.shown_options for part in parts if any(each.text for each in part.key.offered)}
    if amendment.answer and len(lettered) > 1:
        raise RegquizError(
            "the same letter means different things on different papers. Use --option with some of the option's"
            " words, or give --version or --student."
        )
    if amendment.option:
        found = sorted({option.words for part in parts for option in part.key.options_with(amendment.option)})
        if len(found) > 1:
            raise RegquizError(f"those words are in {len(found)} options: {' / '.join(found[:3])} Give more.")
    try:
        counts = [len(other_keys(part, amendment, decimal)) for part in parts]
    except Unreadable as problem:
        raise RegquizError(
            f"the answer {amendment.answer!r} cannot be read on every paper it covers: {problem}"
        ) from None
    if not any(counts):
        names = sorted({mistake.name for part in parts for mistake in part.mistakes})
        raise RegquizError(f"that matches nothing in {amendment.part}. Its mistakes are: {', '.join(names) or 'none'}.")
    if amendment.action == "rekey" and max(counts) > 1:
        raise RegquizError("those words do not say what the key should be. Give it as --answer.")


def _point(amendment: Amendment, parts: Sequence[Part]) -> str:
    """The whole text of the one point that has those words."""
    points = sorted({criterion.text for part in parts for criterion in part.key.criteria})
    found = [text for text in points if text == amendment.point]
    found = found or [text for text in points if amendment.point.casefold() in text.casefold()]
    if len(found) != 1:
        raise RegquizError(
            f"those words are in {len(found)} points of the rubric of {amendment.part}. Give some words of just one:"
            f" {' / '.join((found or points)[:6]) or 'it has no rubric'}"
        )
    return found[0]
