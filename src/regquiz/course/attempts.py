"""What students and staff can do to an attempt. Each act is one intake in the exam's ledger."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Mapping

from regquiz.collect.identity import fold
from regquiz.course.assessment import Assessment, Standing
from regquiz.course.work import saving, site_response
from regquiz.grading.deadlines import LateAnswer, LateDeclined, Started
from regquiz.model import codec
from regquiz.model.exam import Seat, Student
from regquiz.store.entries import Assignment
from regquiz.store.ledger import Entry


def start(exam: Assessment, student: str, attempt: int, now: float) -> None:
    """Begin attempt number `attempt`, if it may be. Pressing the button twice, or in an old tab, does nothing more."""
    with exam.writing("student", "started an attempt", student) as batch:
        standing = exam.standing(student, now)
        if standing and standing.may_start and attempt == standing.work.progress.attempts + 1:
            # The empty response gives a student who then writes nothing a mark of zero, and not an absence.
            batch.add(Started(now, student=standing.student), site_response(standing.seat, {}))


def versions(exam: Assessment) -> list[str]:
    """The papers that any number of students may share."""
    return list(dict.fromkeys(seat.paper for seat in exam.sitting.exam.seats if seat.version))


def deal_versions(exam: Assessment, students: Iterable[Student], by: str) -> None:
    """Give each student who has no paper the version that fewest have."""
    with exam.writing("staff", "dealt versions", by) as batch:
        seated, held = exam.students(), Counter(seat.paper for seat in exam.seats())
        papers = versions(exam)
        for student in students:
            if papers and fold(student.id) not in seated:
                scarcest = min(papers, key=lambda paper: held[paper])
                held[scarcest] += 1
                batch.add(Assignment(scarcest, student, student=student.id))


def rule_on_late(exam: Assessment, student: str, seen: float, by: str, now: float, *, accept: bool) -> bool:
    """Accept or decline the late answers that had arrived by the time `seen`. False if none were waiting."""
    with exam.writing("staff", f"{'accepted' if accept else 'declined'} late answers", by) as batch:
        standing = exam.standing(student, now)
        waiting = standing.work.progress.late if standing else {}
        late = {box: each for box, each in waiting.items() if each.arrived <= seen}
        if standing and late:
            batch.add(*(accepting(standing.seat, late) if accept else [LateDeclined(tuple(late), student=student)]))
    return bool(late)


def accepting(seat: Seat, late: Mapping[str, LateAnswer]) -> list[Entry]:
    """The entries that make late answers count. They are dated when they were typed, not when they arrived."""
    typed = {box: each.typed for box, each in late.items()}
    return saving(seat, {box: each.text for box, each in late.items()}, typed, max(typed.values()))


def receipt_code(standing: Standing) -> str:
    """It changes if any answer does, so a student's copy shows that the site holds what they handed in."""
    answers = sorted((box, text) for box, text in standing.work.answers.items() if text)
    digest = hashlib.sha256(codec.encode([standing.student, standing.seat.code, answers])).hexdigest().upper()
    return "-".join(digest[at : at + 4] for at in (0, 4, 8))
