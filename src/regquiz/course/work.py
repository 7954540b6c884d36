"""What one student has done in one exam, as the class site needs to know it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from regquiz.course.entries import SITE, Appeal, AppealAnswer
from regquiz.grading.deadlines import PROGRESS_KINDS, Progress, Saved
from regquiz.model.exam import Seat
from regquiz.store.entries import PartMarks, Response, Retraction
from regquiz.store.ledger import Entry, Recorded

WORK_KINDS = (*PROGRESS_KINDS, Response, PartMarks, Retraction, Appeal, AppealAnswer)


class AppealThread(NamedTuple):
    part: str
    reason: str
    reply: str | None = None


@dataclass(frozen=True)
class Work:
    """`answers` holds only what was typed on the site, so the form never shows one that staff gave in a file."""

    progress: Progress = field(default_factory=Progress)
    answers: Mapping[str, str] = field(default_factory=dict)
    by_code: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # the answers on each paper they have had
    typed: Mapping[str, float] = field(default_factory=dict)  # the time at which each box was last typed in
    elsewhere: frozenset[int] = frozenset()  # the ids of the entries that came from a file, a scan or a marker
    appeals: Mapping[int, AppealThread] = field(default_factory=dict)  # by the id of the appeal's entry

    @property
    def appeals_waiting(self) -> int:
        return sum(each.reply is None for each in self.appeals.values())

    def on(self, seat: Seat) -> "Work":
        """With the answers for that seat's paper. A student who is assigned another paper starts it blank."""
        answers = self._answers_on(seat.code)
        return self if answers is self.answers else replace(self, answers=answers)

    def _answers_on(self, code: str) -> Mapping[str, str]:
        """A response with no code fits any paper."""
        return self.by_code.get(code, self.by_code.get("", {}))

    def after(self, record: Recorded[Entry]) -> "Work":
        """With one more of the student's entries taken in."""
        match entry := record.entry:
            case Response() if entry.origin == SITE:
                answers = {**self._answers_on(entry.code), **entry.answers}
                return replace(self, answers=answers, by_code={**self.by_code, entry.code: answers})
            case Response() | PartMarks():
                return replace(self, elsewhere=self.elsewhere | {record.id})
            case Retraction():
                return replace(self, elsewhere=self.elsewhere.difference(entry.responses))
            case Saved():
                return replace(self, progress=self.progress.after(entry), typed={**self.typed, **entry.typed})
            case Appeal():
                return replace(self, appeals={**self.appeals, record.id: AppealThread(entry.part, entry.reason)})
            case AppealAnswer() if entry.appeal in self.appeals:
                answered = self.appeals[entry.appeal]._replace(reply=entry.reply)
                return replace(self, appeals={**self.appeals, entry.appeal: answered})
        return replace(self, progress=self.progress.after(entry))


def site_response(seat: Seat, answers: dict[str, str]) -> Response:
    return Response(answers, source="the class site", origin=SITE, code=seat.code, student=seat.student.id)


def saving(seat: Seat, answers: dict[str, str], typed: dict[str, float], at: float) -> list[Entry]:
    """The entries that make answers typed on the site count."""
    return [site_response(seat, answers), Saved(at, typed, student=seat.student.id)]
