"""What students and staff can do to an attempt. Each act is one intake in the exam's ledger."""

import hashlib
from collections.abc import Mapping

from regquiz.course.assessment import Assessment, Standing
from regquiz.course.entries import LateDeclined
from regquiz.course.work import LateAnswer, saving, site_response
from regquiz.grading.deadlines import Started
from regquiz.model import codec
from regquiz.store.ledger import Entry


def start(exam: Assessment, student: str, attempt: int, now: float) -> None:
    """Begin attempt number `attempt`, if it may be. Pressing the button twice, or in an old tab, does nothing more."""
    with exam.writing("student", "started an attempt", student) as batch:
        standing = exam.standing(student, now)
        if standing and standing.may_start and attempt == standing.work.progress.attempts + 1:
            # With an empty response, a student who writes nothing has no marks, and is not absent.
            batch.add(Started(now, student=standing.student), site_response(standing.student, {}))


def rule_on_late(exam: Assessment, student: str, seen: float, by: str, now: float, *, accept: bool) -> bool:
    """Accept or decline the late answers that had arrived by the time `seen`. False if none were waiting."""
    with exam.writing("staff", f"{'accepted' if accept else 'declined'} late answers", by) as batch:
        standing = exam.standing(student, now)
        late = {box: each for box, each in standing.work.late.items() if each.arrived <= seen} if standing else {}
        if late:
            batch.add(*(accepting(student, late) if accept else [LateDeclined(tuple(late), student=student)]))
    return bool(late)


def accepting(student: str, late: Mapping[str, LateAnswer]) -> list[Entry]:
    """They count as made when they were typed."""
    typed = {box: each.typed for box, each in late.items()}
    return saving(student, {box: each.text for box, each in late.items()}, typed, max(typed.values()))


def receipt_code(standing: Standing) -> str:
    """It changes if any answer does, so a student's copy shows that the site holds what they handed in."""
    answers = sorted((box, text) for box, text in standing.work.answers.items() if text)
    digest = hashlib.sha256(codec.encode([standing.student, standing.seat.code, answers])).hexdigest().upper()
    return "-".join(digest[at : at + 4] for at in (0, 4, 8))
