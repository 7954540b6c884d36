"""The class's answers to one part, in the order in which they are marked."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from regquiz.store.entries import Decision
from regquiz.web.classroom.marking.answers import AnswerToMark

_COMMENTS_WITH_KEYS = 9  # the first that are offered have a keyboard shortcut each
_MOST_COMMENTS = 200


class PartHeading(NamedTuple):
    """What a part is called on one paper."""

    number: str
    title: str
    is_written: bool


@dataclass(frozen=True)
class Pile:
    """Each of its `groups` holds identical answers that have been decided alike so far, and takes one decision."""

    part: str
    heading: PartHeading
    groups: Sequence[Sequence[AnswerToMark]]

    @classmethod
    def of(cls, part: str, heading: PartHeading, answers: Iterable[AnswerToMark]) -> "Pile":
        groups: dict[object, list[AnswerToMark]] = defaultdict(list)
        for answer in sorted(answers, key=lambda each: each.place):
            groups[answer.likeness].append(answer)
        return cls(part, heading, list(groups.values()))

    @property
    def name(self) -> str:
        number, title, _ = self.heading
        return f"{number} {title}" if number else f"{title} ({self.part})"

    @property
    def counts(self) -> Counter[str]:
        """Of answers, by their state."""
        return Counter(answer.state for group in self.groups for answer in group)

    @property
    def to_decide(self) -> int:
        return sum(group[0].state != "marked" for group in self.groups)

    def position(self, answer: AnswerToMark) -> int:
        return next(at for at, group in enumerate(self.groups) if any(each.token == answer.token for each in group))

    def next_waiting(self, after: AnswerToMark | None, held: Collection[str]) -> AnswerToMark | None:
        """The first after that one, and then from the top, whose meaning is not `held` by another marker."""
        free = [group[0] for group in self.groups if group[0].state != "marked" and group[0].meaning not in held]
        later = [each for each in free if after and each.place > after.place]
        return next(iter(later or free), None)

    def neighbour(self, answer: AnswerToMark, step: int, marker: str, held: Collection[str]) -> AnswerToMark | None:
        """The next answer if `step` is 1, or the one before if it is -1.

        Colleagues' answers are passed over, unless this answer is one of theirs and their marking is being checked.
        """
        at = self.position(answer)
        beyond = self.groups[at + 1 :] if step > 0 else reversed(self.groups[:at])
        for first, *_ in beyond:
            is_free = first.state != "marked" and first.meaning not in held
            if is_free or (first.state == "marked" and first.marker in (marker, answer.marker, "")):
                return first
        return None

    def precedent(self, answer: AnswerToMark) -> Decision | None:
        """What an identical answer was given, if all such were given the same."""
        decided = [first for first, *_ in self.groups if first.meaning == answer.meaning and first.state == "marked"]
        if len(decided) != 1 or answer.state != "waiting" or answer.seen:
            return None
        (earlier,) = decided
        is_reading = earlier.decision and earlier.decision.read_as  # which fits any key, as marks do not
        return earlier.decision if is_reading or earlier.key == answer.key else None

    def comments(self, variant: str) -> list[str]:
        """The lines of the comments made under this rubric, the commonest first.

        Those with a shortcut are in the order of their first use, so that a line's shortcut seldom changes.
        """
        decided = sorted(
            (first.seen, first.decision.comment)
            for first, *_ in self.groups
            if first.decision and first.variant == variant
        )
        uses = Counter(line for _, comment in decided for line in comment.splitlines() if line.strip())
        ranked = [line for line, _ in uses.most_common(_MOST_COMMENTS)]
        return [line for line in uses if line in ranked[:_COMMENTS_WITH_KEYS]] + ranked[_COMMENTS_WITH_KEYS:]
