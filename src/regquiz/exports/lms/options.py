"""Choices, matchings, selections and orderings as a platform's boxes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from string import ascii_uppercase

from regquiz.exports.lms.tasks import (
    Alternative,
    ChoiceBox,
    ListBox,
    Platform,
    Response,
    Task,
    TextBox,
    TickBox,
    no_part_marks,
)
from regquiz.kinds import FULL, NONE_OF_THESE, NOTHING, MatchingKey, Option, OptionKey, SelectionKey
from regquiz.kinds.selection import SLIP_NEEDS_OPTIONS, selection_credit
from regquiz.model.paper import Part
from regquiz.render.markup import FIGURE

MOST_TICKS = 10  # right, and likewise wrong
NONE_OPTION = "None of these"
_SEPARATORS = (", ", ",", " ", "; ", ";")


def option_text(option: Option) -> str:
    """A label is plain text, so anything in it that Markdown would read is escaped."""
    label = re.sub(r"([\\`*_$\[\]#])", r"\\\1", option.label)
    gap = "\n\n" if option.text.startswith(("```", "|", "- ")) else " "
    return f"**{label}.**{gap}{option.text}" if option.text else label


@dataclass(frozen=True)
class Options:
    """A part with options on one platform. Of the ways to ask it, those that would change a mark return None."""

    part: Part
    key: OptionKey
    platform: Platform

    def choice(self) -> Task:
        texts, listed = self._texts()
        return Task(self.part, "Choose one.", (self._one_of(texts, 0),), listed=listed, changes=self._lost_credit())

    def matching(self, key: MatchingKey) -> Task:
        texts, listed = self._texts(labels_only=self.platform.several_boxes)
        boxes = tuple(self._one_of(texts, at) for at in range(len(key.items)))
        changes = self._lost_credit()
        if self.platform.part_marks and any(mistake.credit for mistake in self.part.mistakes):
            changes += ("each item of a named mistake earns its part marks alone, whatever the other items are",)
        instruction = (
            self.part.key.how_to_answer()
            if self.platform.several_boxes
            else "Only one item is wanted here. Choose the option that matches it."
        )
        captions = tuple(map(option_text, key.items))
        return Task(self.part, instruction, boxes, captions, listed=listed, changes=changes)

    def whole(self) -> Task:
        """Ticked or dragged into order, and marked as on paper."""
        texts, responses = [option_text(option) for option in self.key.options], self._responses()
        if isinstance(self.key, SelectionKey):
            ticked = [Response(each.positions or (len(texts),), each.credit, each.feedback) for each in responses]
            return Task(self.part, self.part.key.how_to_answer(), (ListBox((*texts, NONE_OPTION), tuple(ticked)),))
        length = len(self.key.answer)
        instruction = f"Put {'them' if length == len(texts) else f'{length} of them'} in order."
        return Task(self.part, instruction, (ListBox(tuple(texts), tuple(responses), length),))

    def ticks(self) -> Task | None:
        """With "None of these" there is always a right option and a wrong one."""
        key, count = self.key, len(self.key.options)
        right = key.answer or (count,)
        if max(len(right), count + 1 - len(right)) > MOST_TICKS:
            return None
        share = Fraction(1, len(right))

        def credit(at: int) -> Fraction:
            if at in right or not self.platform.part_marks:
                return share if at in right else -share
            return selection_credit(key.answer, (*key.answer, at), count)[0] - 1 if key.answer and at < count else -FULL

        for mistake in self.part.mistakes:
            given = _positions(mistake.values)
            if max(NOTHING, sum(map(credit, given or (count,)))) != self._credit(given):
                return None
        texts, listed = self._texts()
        explanations = [option.explanation for option in key.options] + [""]
        box = TickBox(
            tuple(Alternative(text, credit(at), explanations[at]) for at, text in enumerate([*texts, NONE_OPTION]))
        )
        ours = "half marks for one slip" if count >= SLIP_NEEDS_OPTIONS else "all or nothing"
        change = f"each right tick earns its share and each wrong one loses marks, where regquiz gives {ours}"
        instruction = "Tick all that apply. Each right tick earns a share of the marks, and each wrong one loses some."
        return Task(self.part, instruction, (box,), listed=listed, changes=(change,))

    def typed(self) -> Task:
        """Labels in one box, which any platform can mark as a whole."""
        options, selection = self.key.options, isinstance(self.key, SelectionKey)
        labels = [option.label for option in options]
        if len({label.lower() for label in labels} - {NONE_OF_THESE}) < len(labels) or not all(
            re.fullmatch(r"[A-Za-z0-9.-]+", label) for label in labels
        ):
            labels = [ascii_uppercase[at % 26] * (1 + at // 26) for at in range(len(options))]
            options = tuple(Option(label, option_text(each)) for label, each in zip(labels, options, strict=True))
        separators = _SEPARATORS + ("",) * all(len(label) == 1 for label in labels)
        spellings = {
            separator.join(labels[at] for at in each.positions) or NONE_OF_THESE: each
            for each in self._responses()
            if self.platform.part_marks or each.credit == 1
            for separator in separators
        }
        alternatives = tuple(Alternative(text, each.credit, each.feedback) for text, each in spellings.items())
        box = TextBox(alternatives, len(", ".join(labels)))
        instruction = f"Type {len(self.key.answer)} labels in order, separated by commas, and nothing else."
        changes: tuple[str, ...] = (
            f"the labels are typed in one box, so that {self.platform.name} marks them as a whole",
        )
        if not selection:
            return Task(self.part, instruction, (box,), listed=options, changes=changes + self._lost_credit())
        instruction = (
            "Type the labels of all that apply, **in the order listed**, separated by commas, and nothing else."
            f" If none applies, type `{NONE_OF_THESE}`."
        )
        slips = len(options) >= SLIP_NEEDS_OPTIONS
        instruction += " One slip earns half marks." if slips and self.platform.part_marks else " All must be right."
        lost = (f"one slip earns no part marks, which {self.platform.name} cannot give",)
        changes += lost * (slips and not self.platform.part_marks) + self._lost_credit()
        return Task(self.part, instruction, (box,), listed=options, changes=changes)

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
            credit = max((each.credit for each in named if self.platform.part_marks), default=NOTHING)
            feedback = named[0].feedback if named else self.key.options[at].explanation
            alternatives.append(Alternative(text, FULL if at == self.key.answer[box] else credit, feedback))
        return ChoiceBox(tuple(alternatives))

    def _responses(self) -> list[Response]:
        """The key, the named mistakes, and anything else that earns credit."""
        feedback = {self.key.answer: ""} | {_positions(each.values): each.feedback for each in self.part.mistakes}
        if isinstance(self.key, SelectionKey):
            slips = [tuple(sorted({*self.key.answer} ^ {at})) for at in range(len(self.key.options))]
            feedback |= {slip: "" for slip in slips if slip not in feedback and self._credit(slip)}
        return [Response(given, self._credit(given), text) for given, text in feedback.items()]

    def _credit(self, given: tuple[int, ...]) -> Fraction:
        credit = FULL if given == self.key.answer else NOTHING
        if isinstance(self.key, SelectionKey):
            credit = selection_credit(self.key.answer, given, len(self.key.options))[0]
        return max([credit, *(each.credit for each in self.part.mistakes if each.values == given)])

    def _lost_credit(self) -> tuple[str, ...]:
        names = [each.name for each in self.part.mistakes if self._credit(_positions(each.values))]
        return no_part_marks(self.platform, names)


def _positions(values: Sequence[Fraction]) -> tuple[int, ...]:
    return tuple(map(int, values))
