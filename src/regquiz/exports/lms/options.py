"""Choices, matchings, selections and orderings as a platform's boxes."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from string import ascii_uppercase

from regquiz.exports.lms.spellings import Speller
from regquiz.exports.lms.tasks import Alternative, ChoiceBox, Listing, Task, TextBox, TickBox
from regquiz.kinds import FULL, NONE_OF_THESE, NOTHING, Mistake, Option, OptionKey
from regquiz.kinds.selection import SLIP_NEEDS_OPTIONS, selection_credit
from regquiz.model.paper import Part
from regquiz.render.markup import FIGURE

MOST_TICKS = 10  # right, and likewise wrong
NONE_OPTION = "None of these"


def option_text(option: Option) -> str:
    """A label is plain text, so anything in it that Markdown would read is escaped."""
    label = re.sub(r"([\\`*_$\[\]#])", r"\\\1", option.label)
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

    def listings(self) -> list[Listing]:
        """The key, and then the named mistakes."""
        feedback = {self.key.answer: ""} | {positions(each): each.feedback for each in self.part.mistakes}
        return [Listing(given, self.credit(given), text) for given, text in feedback.items()]

    def credit(self, given: tuple[int, ...]) -> Fraction:
        """What it earns on paper."""
        named = [each.credit for each in self.part.mistakes if each.values == given]
        return max([FULL if given == self.key.answer else NOTHING, *named])

    def _typed(self, instruction: str, platform: str, spell: Speller) -> Task:
        """Labels in one box, which any platform can mark as a whole."""
        options = self.key.options
        labels = [option.label for option in options]
        if len({label.lower() for label in labels} - {NONE_OF_THESE}) < len(labels) or not all(
            re.fullmatch(r"[A-Za-z0-9.-]+", label) for label in labels
        ):
            labels = [ascii_uppercase[at % 26] * (1 + at // 26) for at in range(len(options))]
            options = tuple(Option(label, option_text(each)) for label, each in zip(labels, options, strict=True))
        box = TextBox(tuple(spell(labels, self.listings())), len(", ".join(labels)))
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
            named = [each for each in self.part.mistakes if each.values[box] == at != self.key.answer[box]]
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
        """`wrong_tick` gives the credit, below zero, for ticking a wrong option."""
        right, count = self.right_ticks, len(self.key.options)
        if max(len(right), count + 1 - len(right)) > MOST_TICKS:
            return None

        def credit(at: int) -> Fraction:
            return Fraction(1, len(right)) if at in right else wrong_tick(at)

        for given in map(positions, self.part.mistakes):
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

    def listings(self) -> list[Listing]:
        """Slips that earn credit come last."""
        named = super().listings()
        slips = [tuple(sorted({*self.key.answer} ^ {at})) for at in range(len(self.key.options))]
        unnamed = [slip for slip in slips if all(each.positions != slip for each in named)]
        return named + [Listing(slip, self.credit(slip)) for slip in unnamed if self.credit(slip)]

    def credit(self, given: tuple[int, ...]) -> Fraction:
        return max(super().credit(given), selection_credit(self.key.answer, given, len(self.key.options))[0])


def positions(mistake: Mistake) -> tuple[int, ...]:
    return tuple(map(int, mistake.values))
