"""When a student may work on the class site, and what lateness costs. Times are seconds since 1970."""

import math
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Literal, NamedTuple

from regquiz.model.exam import Seat
from regquiz.store.ledger import Entry, Recorded

GRACE_SECONDS = 5  # for the answers that a browser sends as its clock reaches zero
Period = Literal["day", "hour", "once"]
Stage = Literal["on paper", "not open", "open", "sitting", "handed in", "timed out", "missed"]
_PERIOD_SECONDS = {"day": 86_400, "hour": 3_600}


class Schedule(Entry, frozen=True, tag="schedule"):
    """How the exam is offered. The latest one stands."""

    published: bool = False
    online: bool = True  # if not, it is sat elsewhere and the site only returns the marks
    zone: str = "UTC"  # in which times are shown
    opens: float | None = None
    closes: float | None = None
    minutes: int | None = None  # for each attempt, before extra time
    attempts: int = 1
    instant_marks: bool = False
    late_until: float | None = None
    penalty: Fraction = Fraction(0)  # per cent of the marks available, for each period begun
    period: Period = "day"
    folder: str = ""  # the exam's name in its course at the time, by which a copy of its folder is told from it


class Extension(Entry, frozen=True, tag="extension"):
    """One student's own times, and more minutes or attempts. The latest one stands."""

    opens: float | None = None
    closes: float | None = None
    minutes: int = 0
    attempts: int = 0


class Started(Entry, frozen=True, tag="started"):
    """An attempt began. It starts from the answers of the one before."""

    at: float


class Saved(Entry, frozen=True, tag="saved"):
    """Follows a response from the site: when it counts as made, and when each of its boxes was typed."""

    at: float
    typed: dict[str, float]


class HandedIn(Entry, frozen=True, tag="handed in"):
    at: float
    timed_out: bool = False


class Reopened(Entry, frozen=True, tag="reopened"):
    """Staff let a student go on with their attempt."""

    until: float


class LateAnswers(Entry, frozen=True, tag="late answers"):
    """They reached the server after the attempt was over, and count only if staff accept them.

    `at` is when they arrived, and `typed` is when the browser says that each was typed.
    """

    at: float
    answers: dict[str, str]
    typed: dict[str, float]


class LateDeclined(Entry, frozen=True, tag="late declined"):
    """Staff refused the late answers in these boxes. Accepted ones are saved as any others are."""

    boxes: tuple[str, ...]


PROGRESS_KINDS = (Extension, Started, Saved, HandedIn, Reopened, LateAnswers, LateDeclined)
DEADLINE_KINDS = (Schedule, *PROGRESS_KINDS)


class LateAnswer(NamedTuple):
    text: str
    typed: float
    arrived: float


class Penalty(NamedTuple):
    share: Fraction  # of the marks available, from 0 to 1
    reason: str


class Progress(NamedTuple):
    """What one student has done so far."""

    extension: Extension = Extension()
    attempts: int = 0
    started: float | None = None
    saved: float | None = None
    handed_in: HandedIn | None = None
    reopened_until: float | None = None
    late: Mapping[str, LateAnswer] = {}  # by box, waiting for staff
    declined: Mapping[str, LateAnswer] = {}

    def after(self, entry: Entry) -> "Progress":
        match entry:
            case Extension():
                return self._replace(extension=entry)
            case Started():
                return self._replace(attempts=self.attempts + 1, started=entry.at, handed_in=None, reopened_until=None)
            case Saved():
                late = {box: each for box, each in self.late.items() if box not in entry.typed}
                return self._replace(saved=max(entry.at, self.saved or entry.at), late=late)
            case LateAnswers():
                late = {box: LateAnswer(text, entry.typed[box], entry.at) for box, text in entry.answers.items()}
                return self._replace(late={**self.late, **late})
            case LateDeclined():
                late = {box: each for box, each in self.late.items() if box not in entry.boxes}
                declined = {box: each for box, each in self.late.items() if box in entry.boxes}
                return self._replace(late=late, declined={**self.declined, **declined})
            case HandedIn():
                return self._replace(handed_in=entry)
            case Reopened():
                return self._replace(handed_in=None, reopened_until=entry.until)
        return self


class Timing(NamedTuple):
    """One student's times. `extra_time` is the roster's percentage."""

    schedule: Schedule
    progress: Progress
    extra_time: int

    @property
    def minutes(self) -> int | None:
        usual = self.schedule.minutes
        return usual and usual + self._extra_minutes

    @property
    def attempts_allowed(self) -> int:
        return self.schedule.attempts + self.progress.extension.attempts

    @property
    def is_extended(self) -> bool:
        extension = self.progress.extension
        return extension != Extension(student=extension.student)

    @property
    def opens(self) -> float | None:
        return self.progress.extension.opens or self.schedule.opens

    @property
    def due(self) -> float | None:
        """Extra time moves it too, or it would be lost in an exam that closes when everyone else's time is up."""
        closes = self.progress.extension.closes or self.schedule.closes
        return closes and closes + 60 * self._extra_minutes

    @property
    def ends(self) -> float | None:
        """When even late work stops."""
        due, late_until = self.due, self.schedule.late_until
        return max(due, late_until) if due and late_until else due

    @property
    def deadline(self) -> float | None:
        """When the present attempt stops."""
        if self.progress.reopened_until:
            return max(self.progress.reopened_until, self._usual_deadline or 0)
        return self._usual_deadline

    @property
    def finished_at(self) -> float | None:
        """When an attempt that is over ended."""
        return self.progress.handed_in.at if self.progress.handed_in else self.deadline

    def stage(self, now: float) -> Stage:
        if self.progress.handed_in:
            return "timed out" if self.progress.handed_in.timed_out else "handed in"
        if self.progress.started:
            return "timed out" if self.deadline and now > self.deadline + GRACE_SECONDS else "sitting"
        if not self.schedule.online:
            return "on paper"
        if self.opens and now < self.opens:
            return "not open"
        return "missed" if self.ends and now >= self.ends else "open"

    def may_retry(self, now: float) -> bool:
        """Not once the work is due, when a new attempt would bring a penalty on an old one's marks."""
        has_attempts = self.schedule.online and self.progress.attempts < self.attempts_allowed
        return has_attempts and self.stage(now) in ("handed in", "timed out") and now < (self.due or math.inf)

    @property
    def seconds_late(self) -> float:
        """By the last change to an answer, so that pressing "Hand in" never costs more than walking away."""
        late = self.progress.saved - self.due if self.progress.saved and self.due else 0
        return late if late > GRACE_SECONDS else 0

    @property
    def penalty(self) -> Penalty | None:
        rate, period = self.schedule.penalty, self.schedule.period
        if not (rate and self.seconds_late):
            return None
        if period == "once":
            return Penalty(rate / 100, "handed in late")
        periods = math.ceil(self.seconds_late / _PERIOD_SECONDS[period])
        reason = f"up to {periods} {period}{'' if periods == 1 else 's'} late"
        return Penalty(min(rate * periods / 100, Fraction(1)), reason)

    @property
    def _extra_minutes(self) -> int:
        return math.ceil((self.schedule.minutes or 0) * self.extra_time / 100) + self.progress.extension.minutes

    @property
    def _usual_deadline(self) -> float | None:
        started, minutes = self.progress.started, self.minutes
        runs_out = started + 60 * minutes if started and minutes else None
        return min((each for each in (runs_out, self.ends) if each), default=None)


def timing(records: Iterable[Recorded[Entry]], seat: Seat) -> Timing:
    """From the student's entries and the whole exam's, each oldest first. Other kinds of entry are passed over."""
    schedule, progress = Schedule(), Progress()
    for record in records:
        if isinstance(record.entry, Schedule):
            schedule = record.entry
        progress = progress.after(record.entry)
    return Timing(schedule, progress, seat.student.extra_time)
