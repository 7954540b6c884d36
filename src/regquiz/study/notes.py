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
# A heading may end with the ids of the families that need its section, as in "### Paths {read-paths lasso/}", where
# "lasso/" stands for a whole topic. The space before the brace tells this from LaTeX.
_NEEDED_BY = re.compile(r"(?<=\S) +\{([\w/ -]+)\}[ \t]*$")


@dataclass(frozen=True)
class _Excerpt(Family):
    """A topic's notes, cut down for a sheet that asks these families."""

    asked: tuple[Family, ...] = ()

    @property
    def body(self) -> str:
        topic = self.id.lower()
        sections = [_split(text) for text in re.split(r"(?m)^(?=### )", super().body)]
        asked_in_topic = {family.id for family in self.asked if family.topic.lower() == topic}
        named = {name for names, _ in sections for name in names}
        if asked_in_topic - named:  # There is no telling what a family needs if its topic's notes never name it.
            return "".join(text for _, text in sections)
        wanted = {name for family in self.asked for name in (family.id, f"{family.topic.lower()}/")}
        keeps_general_sections = bool(asked_in_topic) or topic == _GROUNDWORK
        return "".join(text for names, text in sections if (names & wanted if names else keeps_general_sections))


def _split(section: str) -> tuple[set[str], str]:
    """The families that need a section, and its text without their ids. A general section names none."""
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
