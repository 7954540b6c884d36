"""What one student has done in one exam, as the class site needs to know it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from regquiz.course.entries import SITE, Appeal, AppealAnswer
from regquiz.grading.deadlines import PROGRESS_KINDS, Progress, Saved
from regquiz.store.entries import PartMarks, Response, Retraction
from regquiz.store.ledger import Entry, Recorded

WORK_KINDS = (*PROGRESS_KINDS, Response, PartMarks, Retraction, Appeal, AppealAnswer)


class AppealThread(NamedTuple):
    part: str
    reason: str
    reply: str | None = None


@dataclass(frozen=True)
class Work:
    """`answers` holds only what was typed on the site, so the form never shows an answer from a file of the staff's."""

    progress: Progress = field(default_factory=Progress)
    answers: Mapping[str, str] = field(default_factory=dict)
    typed: Mapping[str, float] = field(default_factory=dict)  # when each box was
    elsewhere: frozenset[int] = frozenset()  # the entries that came from a file, a scan or a marker
    appeals: Mapping[int, AppealThread] = field(default_factory=dict)  # by entry

    @property
    def appeals_waiting(self) -> int:
        return sum(each.reply is None for each in self.appeals.values())

    def after(self, record: Recorded[Entry]) -> "Work":
        match entry := record.entry:
            case Response() if entry.origin == SITE:
                return replace(self, answers={**self.answers, **entry.answers})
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


def site_response(student: str, answers: dict[str, str]) -> Response:
    return Response(answers, source="the class site", origin=SITE, student=student)


def saving(student: str, answers: dict[str, str], typed: dict[str, float], at: float) -> list[Entry]:
    """The entries that make answers typed on the site count."""
    return [site_response(student, answers), Saved(at, typed, student=student)]
