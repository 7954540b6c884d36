"""Whose marks an amendment would change."""

import time
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from regquiz.course.assessment import Assessment
from regquiz.grading.amendments import Amendment, Withdrawal
from regquiz.grading.questions import MarkedPart
from regquiz.grading.script import Script, mark_script
from regquiz.store.ledger import Entry, Intake, Ledger, Recorded, now
from regquiz.store.totals import Total


class StudentChange(NamedTuple):
    """One student's marks before and after. `parts` are those that change, as they would be."""

    before: Total
    after: Total
    parts: list[MarkedPart]
    reopens: bool  # an answer that was settled would wait for a marker

    @property
    def gain(self) -> Fraction:
        return (self.after.marks or Fraction(0)) - (self.before.marks or Fraction(0))


def changes(exam: Assessment, entry: Amendment | Withdrawal, amendment: Amendment) -> list[StudentChange]:
    """If `entry`, which makes or withdraws `amendment`, were stored. Those who would lose most come first."""
    ledger, moment = exam.sitting.ledger, time.time()
    tried = Recorded(ledger.next_id(), entry, Intake(ledger.latest() + 1, "staff", "preview", "", now()))
    found = []
    for standing in exam.standings(moment):
        if not amendment.covers(standing.seat):
            continue
        before = exam.script(standing)
        if before.total.marks is None:
            continue
        file = exam.sitting.file(standing.seat)
        file = replace(file, entries=[*file.entries, tried])
        after = mark_script(exam.copy(standing.seat), file, moment, earlier=before)
        if (parts := _changed_parts(before, after)) or before.total != after.total:
            reopens = bool({each.box for each in after.queries} - {each.box for each in before.queries})
            found.append(StudentChange(before.total, after.total, parts, reopens))
    return sorted(found, key=lambda change: change.gain)


def _changed_parts(before: Script, after: Script) -> list[MarkedPart]:
    def outcome(part: MarkedPart) -> object:
        return part.marks, part.out_of, part.mark.verdict == "review"

    return [part for name, part in after.parts.items() if outcome(part) != outcome(before.parts[name])]


def last_amended(ledger: Ledger) -> Recorded[Entry] | None:
    """The latest amendment or withdrawal. A preview is out of date once there is a later one."""
    records = ledger.read(Amendment, Withdrawal)
    return records[-1] if records else None
