"""Which of people's decisions about one student's answers stand, and which clash."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from regquiz.store.entries import Award, Decision, PartMarks, Pick, retracted
from regquiz.store.ledger import Entry, Recorded


@dataclass(frozen=True)
class DecisionState:
    """The state of one answer. A new decision on it gives `latest` as what it has `seen`."""

    decision: Decision | None = None
    clashing: Sequence[Decision] = ()
    latest: int = 0


_UNDECIDED = DecisionState()


class Decisions:
    """A decision is about the text that its author saw, on the paper that was sat. Any other needs a new one."""

    def __init__(self, entries: Sequence[Recorded[Entry]], paper: str) -> None:
        self._standing: dict[tuple[str, str], dict[int, Decision]] = defaultdict(dict)
        self._part_marks: dict[str, tuple[int, PartMarks]] = {}
        said: dict[tuple[str, str], PartMarks] = {}
        self.stranded: dict[str, str] = {}  # the table of each part that was marked while they had another paper
        gone = retracted(entries)
        for record in (each for each in entries if each.id not in gone):
            entry = record.entry
            if isinstance(entry, Decision) and entry.paper == paper:
                about = entry.box, same_words(entry.typed)
                # Somebody who signs their decisions may change their own mind without having seen the latest sheet.
                unseen = {
                    at: each
                    for at, each in self._standing[about].items()
                    if at > entry.seen and not (entry.marker and entry.marker == each.marker)
                }
                self._standing[about] = unseen | {record.id: entry}
            elif isinstance(entry, PartMarks) and entry.paper == paper:
                # As with answers, a table's row is new only if the table said something else last time.
                before = said.get((entry.origin, entry.part)) or said.get((entry.copy_of, entry.part))
                if not (entry.origin and before and _content(before) == _content(entry)):
                    self._give(record.id, entry)
                said[entry.origin, entry.part] = entry
                self.stranded = {
                    part: table for part, table in self.stranded.items() if part != entry.part and table != entry.origin
                }
            elif isinstance(entry, PartMarks) and entry.gives_marks:
                self.stranded[entry.part] = entry.origin
            elif isinstance(entry, Pick):
                self.stranded = {}

    def _give(self, entry_id: int, entry: PartMarks) -> None:
        given_at, earlier = self.marks_for(entry.part)
        if earlier and entry.comment and not entry.gives_marks:  # a comment by itself leaves the marks alone
            entry_id, entry = given_at, replace(earlier, comment=entry.comment)
        self._part_marks[entry.part] = entry_id, entry

    def __bool__(self) -> bool:
        return bool(self._standing or self._part_marks)

    @property
    def give_marks(self) -> bool:
        return any(marks.gives_marks for _, marks in self._part_marks.values())

    def about(self, box: str, typed: str) -> DecisionState:
        found = self._standing.get((box, same_words(typed)))
        if not found:
            return _UNDECIDED
        decisions = list(found.values())
        settling = [each for each in decisions if each.read_as or each.gives_marks]
        if len({(each.read_as, each.credit, each.points) for each in settling}) > 1:
            return DecisionState(None, settling, max(found))
        comment = " ".join(dict.fromkeys(each.comment for each in decisions if each.comment))
        notes = {heading: text for each in decisions for heading, text in each.notes.items()}
        return DecisionState(replace((settling or decisions)[-1], comment=comment, notes=notes), (), max(found))

    def marks_for(self, part_id: str) -> tuple[int, PartMarks | None]:
        """The latest marks given for the whole part, with their entry's id."""
        return self._part_marks.get(part_id, (0, None))


def same_words(typed: str) -> str:
    return " ".join(typed.split())


def _content(award: Award) -> object:
    return award.credit, award.points, award.comment, award.marker
