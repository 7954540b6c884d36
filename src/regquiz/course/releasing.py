"""Which marks and solutions students may see."""

from collections.abc import Iterator

from msgspec.structs import replace

from regquiz.course.assessment import Assessment, Standing
from regquiz.course.entries import Appeal, Release
from regquiz.errors import RegquizError
from regquiz.grading.deadlines import HandedIn
from regquiz.store.totals import Total

MOST_APPEAL_CHARACTERS = 2000


def release(exam: Assessment, choice: Release, by: str, now: float) -> None:
    """Releasing the marks of an unpublished exam publishes it, but does not open it for sitting on the site."""
    with exam.writing("staff", "released the marks" if choice.marks else "withdrew the marks", by) as batch:
        batch.add(choice)
        if choice.marks and not exam.schedule.published:
            batch.add(replace(exam.schedule, published=True, online=False, folder=exam.name))
        if choice.marks:
            # Moving the closing time would otherwise let these students go on, after they have seen their feedback.
            batch.add(
                *(
                    HandedIn(each.timing.deadline or now, timed_out=True, student=each.student)
                    for each in exam.standings(now)
                    if each.stage == "timed out" and not each.work.progress.handed_in
                )
            )


def sees_marks(exam: Assessment, standing: Standing) -> bool:
    schedule = standing.timing.schedule
    instant = schedule.instant_marks and standing.work.progress.attempts > 0
    return schedule.published and standing.has_finished and (exam.release.marks or instant)


def visible_total(exam: Assessment, standing: Standing) -> Total | None:
    total = exam.total(standing) if sees_marks(exam, standing) else None
    return total if total and total.status in ("marked", "provisional") else None


def sees_solutions(exam: Assessment, standing: Standing) -> bool:
    """Solutions are never shown while the student could still copy them into an attempt."""
    released = exam.release
    if not (released.marks and sees_marks(exam, standing)) or standing.may_yet_work or released.solutions == "held":
        return False
    return released.solutions == "shown" or not any(yet_to_sit(exam, standing.now))


def yet_to_sit(exam: Assessment, now: float) -> Iterator[Standing]:
    return (each for each in exam.standings(now) if each.may_yet_work)


def released_marks(exam: Assessment, now: float) -> list[Total]:
    """The final marks, after any penalty, that students can see."""
    totals = (visible_total(exam, each) for each in exam.standings(now))
    return [total for total in totals if total and total.status == "marked"]


def may_appeal(exam: Assessment, standing: Standing) -> bool:
    return exam.release.marks and exam.release.appeals and sees_marks(exam, standing)


def appeal(exam: Assessment, student: str, part: str, reason: str, now: float) -> None:
    """A part has at most one request waiting, so sending the same one twice does nothing more."""
    if not 0 < len(reason) <= MOST_APPEAL_CHARACTERS:
        raise RegquizError(f"Say what should be looked at, in at most {MOST_APPEAL_CHARACTERS:,} characters.")
    with exam.writing("student", "asked for a part to be looked at again", student) as batch:
        standing = exam.standing(student, now)
        if not (standing and may_appeal(exam, standing)):
            raise RegquizError("This assessment is not taking requests. Ask your instructor.")
        waiting = [each for each in standing.work.appeals.values() if each.part == part and each.reply is None]
        if not waiting:
            batch.add(Appeal(part, reason, student=standing.student))
        elif waiting[0].reason != reason:
            raise RegquizError("You have already asked about this part. You can write again once there is a reply.")
