"""The notes that open a revision sheet: as much of each topic's file in _notes/ as its questions need."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from regquiz.authoring.bank import Bank, Family
from regquiz.authoring.drawing import Drawer
from regquiz.model.paper import Question
from regquiz.resources import QUESTION_BANK
from regquiz.study.dealing import topic_rank

_GROUNDWORK = "objective"  # its notes open every sheet, since they set the notation for the rest
# A heading may end with the ids that its section is for, and "topic/" for a whole topic's. LaTeX has no space there.
_NEEDED_BY = re.compile(r"(?<=\S) +\{([\w/ -]+)\}[ \t]*$")


@dataclass(frozen=True)
class _Excerpt(Family):
    """A topic's notes, cut down for a sheet that asks these families."""

    asked: tuple[Family, ...] = ()

    @property
    def body(self) -> str:
        topic, sections = self.id.lower(), [_split(text) for text in re.split(r"(?m)^(?=### )", super().body)]
        own = {family.id for family in self.asked if family.topic.lower() == topic}
        # There is no telling what a family needs if its own topic's notes never name it.
        needs_all = bool(own.difference(*(names for names, _ in sections)))
        wanted = {*(family.id for family in self.asked), *(f"{family.topic.lower()}/" for family in self.asked)}
        is_open = bool(own) or topic == _GROUNDWORK
        return "".join(text for names, text in sections if needs_all or (names & wanted if names else is_open))


def _split(section: str) -> tuple[set[str], str]:
    """Whom a section is for, and its text without their names."""
    heading, line_break, rest = section.partition("\n")
    if named := heading.startswith("### ") and _NEEDED_BY.search(heading):
        return set(named[1].split()), heading[: named.start()] + line_break + rest
    return set(), section


def notes_for(bank: Bank, asked: Sequence[Family], seed: str) -> list[Question]:
    """In teaching order. A later bank's notes on a topic replace an earlier one's."""
    paths = [(path, root) for root in (QUESTION_BANK, *bank.folders) for path in sorted(root.glob("_notes/*.md"))]
    files = [_Excerpt(path, root, bank.convention, tuple(asked)) for path, root in paths]
    by_topic = {file.id.lower(): file for file in files}
    needed = [by_topic[topic] for topic in sorted(by_topic, key=topic_rank) if by_topic[topic].body.strip()]
    return [Drawer(file, all_stem=True).study(seed).question for file in needed]
