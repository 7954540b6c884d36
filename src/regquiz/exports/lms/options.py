"""Choices, matchings, selections and orderings as a platform's boxes."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from string import ascii_uppercase

from regquiz.exports.lms.spellings import Speller
from regquiz.exports.lms.tasks import Alternative, ChoiceBox, ListAnswer, Task, TextBox, TickBox
from regquiz.kinds import FULL, NONE_OF_THESE, NOTHING, Mistake, Option, OptionKey
from regquiz.kinds.selection import SLIP_NEEDS_OPTIONS, selection_credit
from regquiz.model.paper import Part
from regquiz.render.markup import FIGURE

MOST_TICKS = 10  # right, and likewise wrong
NONE_OPTION = "None of these"
_ESCAPED = {ord(sign): f"\\{sign}" for sign in "\\`*_$[]#"}
_TYPEABLE = re.compile(r"[A-Za-z0-9.-]+")


def option_text(option: Option) -> str:
    """A label is plain text, so anything in it that Markdown would read is escaped."""
    label = option.label.translate(_ESCAPED)
    gap = "\n\n" if option.text.startswith(("```", "|", "- ")) else " "
    return f"**{label}.**{gap}{option.text}" if option.text else label


@dataclass(frozen=True)
class OptionTasks:
    """Ways to ask a part that has options, and the pieces from which a writer makes its own."""

    part: Part
    key: OptionKey

    def choices(self, instruction: str = "Choose one.", *, labels_only: bool = False) -> Task:
        """A choice of one option for each of the part's boxes."""
        texts, listed = self._texts(labels_only)
        boxes = tuple(self._one_of(texts, at) for at in range(self.part.box_count))
        return Task(self.part, instruction, boxes, tuple(map(option_text, self.key.to_match)), listed=listed)

    def typed_in_order(self, platform: str, spell: Speller) -> Task:
        instruction = f"Type {len(self.key.answer)} labels in order, separated by commas, and nothing else."
        return self._typed(instruction, platform, spell)

    def answers(self) -> list[ListAnswer]:
        """The key, and then the named mistakes."""
        feedback = {self.key.answer: ""} | {given: each.feedback for given, each in self._mistakes}
        return [ListAnswer(given, self.credit(given), text) for given, text in feedback.items()]

    def credit(self, given: tuple[int, ...]) -> Fraction:
        """What it earns on paper."""
        named = [each.credit for answer, each in self._mistakes if answer == given]
        return max([FULL if given == self.key.answer else NOTHING, *named])

    @cached_property
    def _mistakes(self) -> list[tuple[tuple[int, ...], Mistake]]:
        return [(positions(each), each) for each in self.part.mistakes]

    def _typed(self, instruction: str, platform: str, spell: Speller) -> Task:
        """Labels in one box, which any platform can mark as a whole."""
        options = self.key.options
        labels = [option.label for option in options]
        are_distinct = len({label.lower() for label in labels} - {NONE_OF_THESE}) == len(labels)
        if not (are_distinct and all(map(_TYPEABLE.fullmatch, labels))):  # then they are lettered A to Z, AA, BB, ...
            labels = [ascii_uppercase[at % 26] * (1 + at // 26) for at in range(len(options))]
            options = tuple(Option(label, option_text(each)) for label, each in zip(labels, options, strict=True))
        box = TextBox(tuple(spell(labels, self.answers())), len(", ".join(labels)))
        change = f"the labels are typed in one box, so that {platform} marks them as a whole"
        return Task(self.part, instruction, (box,), listed=options, changes=(change,))

    def _texts(self, labels_only: bool = False) -> tuple[list[str], tuple[Option, ...]]:
        """What goes beside each button, and what is listed above. Moodle shows no figure inside a field."""
        options = self.key.options
        if any(option.text and (labels_only or FIGURE.search(option.text)) for option in options):
            return [option_text(Option(option.label)) for option in options], options
        return [option_text(option) for option in options], ()

    def _one_of(self, texts: Sequence[str], box: int) -> ChoiceBox:
        alternatives = []
        for at, text in enumerate(texts):
            named = [each for given, each in self._mistakes if given[box] == at != self.key.answer[box]]
            credit = max((each.credit for each in named), default=NOTHING)
            feedback = named[0].feedback if named else self.key.options[at].explanation
            alternatives.append(Alternative(text, FULL if at == self.key.answer[box] else credit, feedback))
        return ChoiceBox(tuple(alternatives))


class SelectionTasks(OptionTasks):
    @property
    def forgives_a_slip(self) -> bool:
        return len(self.key.options) >= SLIP_NEEDS_OPTIONS

    @property
    def right_ticks(self) -> tuple[int, ...]:
        """With "None of these" as the last option, there is always a right one and a wrong one."""
        return self.key.answer or (len(self.key.options),)

    def ticks(self, wrong_tick: Callable[[int], Fraction]) -> Task | None:
        """Tick boxes, or None if they would mark a named mistake otherwise than regquiz does.

        `wrong_tick` gives the credit, below zero, for ticking a wrong option. "None of these" is added as the last.
        """
        right, count = self.right_ticks, len(self.key.options)
        if max(len(right), count + 1 - len(right)) > MOST_TICKS:
            return None

        share = Fraction(1, len(right))

        def credit(at: int) -> Fraction:
            return share if at in right else wrong_tick(at)

        for given, _ in self._mistakes:
            if max(NOTHING, sum(map(credit, given or (count,)))) != self.credit(given):
                return None
        texts, listed = self._texts()
        explanations = [option.explanation for option in self.key.options] + [""]
        box = TickBox(
            tuple(Alternative(text, credit(at), explanations[at]) for at, text in enumerate([*texts, NONE_OPTION]))
        )
        ours = "half marks for one slip" if self.forgives_a_slip else "all or nothing"
        change = f"each right tick earns its share and each wrong one loses marks, where regquiz gives {ours}"
        instruction = "Tick all that apply. Each right tick earns a share of the marks, and each wrong one loses some."
        return Task(self.part, instruction, (box,), listed=listed, changes=(change,))

    def typed(self, platform: str, scoring: str, spell: Speller) -> Task:
        """`scoring` tells the student how it is marked."""
        instruction = (
            "Type the labels of all that apply, **in the order listed**, separated by commas, and nothing else."
            f" If none applies, type `{NONE_OF_THESE}`. {scoring}"
        )
        return self._typed(instruction, platform, spell)

    def answers(self) -> list[ListAnswer]:
        """Slips that earn credit come last."""
        named = super().answers()
        slips = [tuple(sorted({*self.key.answer} ^ {at})) for at in range(len(self.key.options))]
        unnamed = [slip for slip in slips if all(each.positions != slip for each in named)]
        return named + [ListAnswer(slip, credit) for slip in unnamed if (credit := self.credit(slip))]

    def credit(self, given: tuple[int, ...]) -> Fraction:
        return max(super().credit(given), selection_credit(self.key.answer, given, len(self.key.options))[0])


def positions(mistake: Mistake) -> tuple[int, ...]:
    """The options that the mistake chooses."""
    return tuple(map(int, mistake.values))
