"""Keeping a platform's gradebook the same as the final marks that students can see on the site."""

import logging
import threading
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from fractions import Fraction
from http import HTTPStatus

from msgspec.structs import replace
from pylti1p3.lineitem import LineItem

from regquiz.course.assessment import Assessment
from regquiz.course.releasing import released_marks
from regquiz.decimals import marks_text
from regquiz.errors import RegquizError
from regquiz.web.lti.connection import Connection
from regquiz.web.lti.network import LmsError
from regquiz.web.lti.records import Delivery, Known, LmsCourse, LmsScore, Member, Records
from regquiz.web.lti.services import Services

LOOK_SECONDS = 15  # between looks for changed marks
RETRY_SECONDS = 300  # after a failure; also the longest wait of a mark that became final when its time ran out
_CONFIRMED_TOGETHER = 50  # scores for each write to the disk: if the site is killed, these are just sent again
# These concern one student, such as one who has left. Any other failure would only be repeated for the rest.
_ONE_STUDENT = (HTTPStatus.BAD_REQUEST, HTTPStatus.NOT_FOUND, HTTPStatus.CONFLICT, HTTPStatus.UNPROCESSABLE_ENTITY)
log = logging.getLogger("regquiz")


@dataclass
class Sending:
    """`left_out` has the students with a released mark and no account in a linked course."""

    sent: int = 0
    cleared: int = 0
    left_out: set[str] = field(default_factory=set)
    problems: list[str] = field(default_factory=list)


def send_marks(connection: Connection, exams: Iterable[Assessment] | None = None, *, again: bool = False) -> Sending:
    """Send what has changed since the last time, or with `again` everything. What fails is tried the next time."""
    linked, outcome = connection.require_linked(), Sending()
    # Marks are read under the lock, so that an older one is never sent after a newer.
    with connection.records.lock("marks"):
        for exam in connection.course.assessments() if exams is None else exams:
            now, known = time.time(), connection.records.known()
            scores = {
                total.student.id: LmsScore(_as_shown(total.marks or Fraction(0)), _as_shown(total.out_of))
                for total in released_marks(exam, now)
                if total.out_of
            }
            retrying = {each.student for each in exam.standings(now) if each.stage == "sitting"}
            outcome.left_out |= scores.keys() - {known.matches.get(each.account) for each in known.learners(*linked)}
            for lms_course in linked:
                due = _due(known, lms_course, exam.name, scores, retrying, again)
                try:
                    _deliver(connection, lms_course, exam, due, outcome)
                except LmsError as error:
                    outcome.problems.append(str(error))
    return outcome


def _as_shown(marks: Fraction) -> Fraction:
    return Fraction(marks_text(marks))


def _due(
    known: Known, lms_course: LmsCourse, exam: str, scores: dict[str, LmsScore], retrying: set[str], again: bool
) -> list[tuple[Member, Delivery]]:
    """The scores to send or clear. `retrying` has the students who are making another attempt."""
    due = []
    for member in known.learners(lms_course):
        student = known.matches.get(member.account, "")
        last = known.deliveries.get((lms_course.code, exam, member.account))
        score = scores.get(student)
        # A score is cleared only if we sent it, and not merely because its student is making another attempt.
        if score is None and (last is None or (student in retrying and last.student == student)):
            continue
        is_there = last and last.confirmed and last.score == score
        if not is_there or (again and score):
            due.append((member, Delivery(lms_course.code, exam, member.account, score, student=student)))
    return due


def _deliver(
    connection: Connection,
    lms_course: LmsCourse,
    exam: Assessment,
    due: list[tuple[Member, Delivery]],
    outcome: Sending,
) -> None:
    if not due:
        return
    records = connection.records
    out_of = max((each.score.out_of for _, each in due if each.score), default=Fraction(100))
    with connection.services(lms_course) as services:
        column = services.column(exam.name, exam.title, out_of)
        # Noted first: a score may arrive though its confirmation is lost, and must then not be forgotten.
        noted = set(records.known().deliveries.values())
        records.add(*(each for _, each in due if each not in noted))
        for start in range(0, len(due), _CONFIRMED_TOGETHER):
            _send_batch(records, services, column, due[start : start + _CONFIRMED_TOGETHER], outcome)


def _send_batch(
    records: Records, services: Services, column: LineItem, due: list[tuple[Member, Delivery]], outcome: Sending
) -> None:
    confirmed = []
    try:
        for member, delivery in due:
            try:
                services.send(column, member, delivery.score)
            except LmsError as error:
                if error.status not in _ONE_STUDENT:
                    raise
                outcome.problems.append(str(error))
                continue
            confirmed.append(replace(delivery, confirmed=True))
            if delivery.score:
                outcome.sent += 1
            else:
                outcome.cleared += 1
    finally:
        records.add(*confirmed)


class Sender:
    """Sends marks in the background while the site runs, so that no page waits for the platform."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._looked: dict[str, tuple[int, float]] = {}  # each exam's revision, and when
        self._problems: dict[str, list[str]] = {}
        self._asked = self._again = self._stopping = False
        self._wake = threading.Event()

    @property
    def problems(self) -> list[str]:
        return list(dict.fromkeys(each for found in list(self._problems.values()) for each in found))

    @contextmanager
    def running(self) -> Iterator[None]:
        """A long delivery is not waited for at the end: whatever is unconfirmed is sent the next time."""
        thread = threading.Thread(target=self._run, name="lti-marks", daemon=True)
        thread.start()
        try:
            yield
        finally:
            self._stopping = True
            self._wake.set()
            thread.join(2)

    def ask(self, *, again: bool = False) -> None:
        """Look at every exam now."""
        self._again |= again
        self._asked = True
        self._wake.set()

    def look(self) -> None:
        """Send the marks of each exam that has changed, or has not been looked at for a while."""
        asked, again, self._asked, self._again = self._asked, self._again, False, False
        if not self._connection.records.known().linked:
            self._problems = {}
            return
        for exam in self._connection.course.assessments():
            revision, when = self._looked.get(exam.name, (None, 0))
            # After a failure, changes wait for the next retry, so that a platform that is down is not pestered.
            is_changed = revision != exam.revision and not self._problems.get(exam.name)
            if asked or is_changed or time.monotonic() > when + RETRY_SECONDS:
                self._looked[exam.name] = exam.revision, time.monotonic()
                try:
                    self._problems[exam.name] = send_marks(self._connection, [exam], again=again).problems
                except RegquizError as error:
                    self._problems[exam.name] = [str(error)]

    def _run(self) -> None:
        while not self._stopping:
            try:
                self.look()
            except Exception:  # the thread must outlive any one fault, or marks would silently stop
                log.exception("Marks could not be sent to the LMS.")
            finally:
                self._connection.course.close_own_connections()
            self._wake.wait(LOOK_SECONDS)
            self._wake.clear()


@dataclass
class DeliveryCounts:
    """How many of an exam's scores the linked courses have confirmed, and how many they have yet to."""

    confirmed: int = 0
    waiting: int = 0


def progress_by_exam(known: Known) -> dict[str, DeliveryCounts]:
    learners = {(member.course, member.account) for each in known.linked for member in known.learners(each)}
    exams: defaultdict[str, DeliveryCounts] = defaultdict(DeliveryCounts)
    for each in known.deliveries.values():
        if (each.course, each.account) not in learners:
            continue
        if not each.confirmed:
            exams[each.assessment].waiting += 1
        elif each.score:
            exams[each.assessment].confirmed += 1
    return dict(exams)
