"""The parts and questions of an exam that can be amended, gathered from all its papers."""

import time
from collections import Counter
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from regquiz.course.assessment import Assessment, Standing
from regquiz.grading.amendments import Action
from regquiz.model.paper import Part


@dataclass
class Target:
    """A part, or a whole question. Its variants differ, so the fields after `example` pool those of every paper."""

    name: str
    title: str
    is_whole: bool
    example: Part  # as it is on the first paper that has it
    numbers: set[str] = field(default_factory=set)
    takes_tolerance: bool = False
    mistakes: dict[str, str] = field(default_factory=dict)  # the wording of each, by its name
    options: set[str] = field(default_factory=set)
    points: dict[str, Fraction] = field(default_factory=dict)  # the rubric's, with the values that they were built with

    def add(self, part: Part, number: str) -> None:
        self.numbers.add(number)
        self.takes_tolerance = self.takes_tolerance or part.key.takes_tolerance
        if not self.is_whole:
            self.mistakes |= {each.name: each.title or each.name.replace("_", " ") for each in part.mistakes}
            self.options |= {each.words for each in part.key.to_match or part.key.offered}
            self.points |= {text: value for value, text in part.mark_scheme()}

    @property
    def label(self) -> str:
        """It has no number if the papers number it differently."""
        number, *others = self.numbers
        what = "all of it" if self.is_whole else self.example.name.replace("_", " ")
        return f"{self.title} ({what})" if others else f"{number} {self.title} ({what})"

    @property
    def actions(self) -> list[Action]:
        widening: list[Action] = ["widen"] if self.takes_tolerance else []
        if self.is_whole:
            return [*widening, "credit", "drop"]
        own: list[Action] = ["rubric"] if self.example.key.needs_marker else ["accept", "rekey"]
        return [*own, *widening, "credit", "drop", "override"]


@lru_cache(maxsize=16)
def targets(exam: Assessment) -> dict[str, Target]:
    """By name, in the order of the papers. They never change: an exam that is built again is a new Assessment."""
    found: dict[str, Target] = {}
    one_seat_for_each_paper = {seat.paper: seat for seat in exam.sitting.exam.seats}.values()
    for copy in map(exam.copy, one_seat_for_each_paper):
        numbers = copy.numbers
        for question in copy.paper.questions:
            whole = [question.label] if len(question.parts) > 1 else []
            for part in question.parts:
                for name in (*whole, question.part_id(part)):
                    if name not in found:
                        found[name] = Target(name, question.title, name == question.label, part)
                    found[name].add(part, numbers[name])
    return found


class PartTally(NamedTuple):
    """How many students have each verdict on one part, and made each of its named mistakes."""

    verdicts: Counter[str]
    mistakes: Counter[str]


def tally(exam: Assessment, target: Target) -> PartTally:
    scripts = (exam.summary(verdicts, each) for each in exam.standings(time.time()) if each.has_finished)
    found = [each[target.name] for each in scripts if target.name in each]
    return PartTally(Counter(verdict for verdict, _ in found), Counter(mistake for _, mistake in found))


def verdicts(exam: Assessment, standing: Standing) -> dict[str, tuple[str, str]]:
    """One student's verdict on each part, with the name of any mistake that they made in it."""
    return {name: (part.mark.verdict, part.mark.mistake) for name, part in exam.script(standing).parts.items()}
