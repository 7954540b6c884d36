"""What can be amended in an exam, gathered from all its papers, and whose marks an amendment would change."""

import time
from collections import Counter
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import NamedTuple

from regquiz.course.assessment import Assessment
from regquiz.grading.amendments import Action, Amendment, Withdrawal
from regquiz.grading.questions import MarkedPart
from regquiz.grading.script import Script, mark_script
from regquiz.model.numbering import Numbering
from regquiz.model.paper import Part
from regquiz.store.ledger import Entry, Intake, Ledger, Recorded, now
from regquiz.store.totals import Total


@dataclass
class Target:
    """A part, or a whole question. `parts` has it as it is on each paper."""

    name: str
    title: str
    is_whole: bool
    numbers: set[str] = field(default_factory=set)
    parts: list[Part] = field(default_factory=list)

    @property
    def label(self) -> str:
        number, *others = self.numbers
        what = "all of it" if self.is_whole else self.parts[0].name.replace("_", " ")
        return f"{'' if others else number} {self.title} ({what})".strip()

    @property
    def actions(self) -> list[Action]:
        tolerant: list[Action] = ["widen"] if any(part.key.takes_tolerance for part in self.parts) else []
        if self.is_whole:
            return [*tolerant, "credit", "drop"]
        own: list[Action] = ["rubric"] if self.parts[0].key.needs_marker else ["accept", "rekey"]
        return [*own, *tolerant, "credit", "drop", "override"]

    @property
    def mistakes(self) -> dict[str, str]:
        """What staff see each as, by its name."""
        titles = {each.name: each.title or each.name.replace("_", " ") for part in self.parts for each in part.mistakes}
        return dict(sorted(titles.items()))

    @property
    def options(self) -> list[str]:
        return sorted({each.words for part in self.parts for each in part.key.to_match or part.key.offered})

    @property
    def points(self) -> dict[str, Fraction]:
        """With the values that they were built with."""
        return {text: value for part in self.parts for value, text in part.mark_scheme()}


def targets(exam: Assessment) -> dict[str, Target]:
    """By name, in the order of the papers."""
    found: dict[str, Target] = {}
    for seat in {seat.paper: seat for seat in exam.sitting.exam.seats}.values():
        paper = exam.copy(seat).paper
        numbers = Numbering(paper).numbers
        for question in paper.questions:
            whole = [question.label] if len(question.parts) > 1 else []
            for part in question.parts:
                for name in (*whole, question.part_id(part)):
                    target = found.setdefault(name, Target(name, question.title, name == question.label))
                    target.numbers.add(numbers[name])
                    target.parts.append(part)
    return found


class Outcomes(NamedTuple):
    """How many students have each verdict on one part, and made each of its named mistakes."""

    verdicts: Counter[str]
    mistakes: Counter[str]


def outcomes(exam: Assessment, target: Target) -> Outcomes:
    scripts = (exam.script(each) for each in exam.standings(time.time()) if each.has_finished)
    marks = [each.parts[target.name].mark for each in scripts if target.name in each.parts]
    return Outcomes(Counter(mark.verdict for mark in marks), Counter(mark.mistake for mark in marks))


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
        if amendment.covers(standing.seat) and (before := exam.script(standing)).total.marks is not None:
            file = exam.sitting.file(standing.seat)
            file = replace(file, entries=[*file.entries, tried])
            after = mark_script(exam.copy(standing.seat), file, moment, before.answers)
            if (parts := _changed_parts(before, after)) or before.total != after.total:
                reopens = bool({each.box for each in after.queries} - {each.box for each in before.queries})
                found.append(StudentChange(before.total, after.total, parts, reopens))
    return sorted(found, key=lambda change: change.gain)


def _changed_parts(before: Script, after: Script) -> list[MarkedPart]:
    def outcome(part: MarkedPart) -> object:
        return part.marks, part.out_of, part.mark.verdict == "review"

    return [part for name, part in after.parts.items() if outcome(part) != outcome(before.parts[name])]


def last_amended(ledger: Ledger) -> Recorded[Entry] | None:
    """A preview holds good only while this is what it was."""
    return next(iter(ledger.read(Amendment, Withdrawal)[-1:]), None)
