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
        self.stranded: dict[str, str] = {}  # the table of each part that was marked while they had another paper
        self._standing: dict[tuple[str, str], dict[int, Decision]] = defaultdict(dict)  # by box and text, then by id
        self._part_marks: dict[str, tuple[int, PartMarks]] = {}
        self._said: dict[tuple[str, str], PartMarks] = {}  # what each table last said about each part
        gone = retracted(entries)
        for record in (each for each in entries if each.id not in gone):
            entry = record.entry
            if isinstance(entry, Decision) and entry.paper == paper:
                self._decide(record.id, entry)
            elif isinstance(entry, PartMarks) and entry.paper == paper:
                self._take_row(record.id, entry)
            elif isinstance(entry, PartMarks) and entry.gives_marks:
                self.stranded[entry.part] = entry.origin
            elif isinstance(entry, Pick):
                self.stranded = {}

    def _decide(self, entry_id: int, decision: Decision) -> None:
        """It replaces the decisions that its author had seen, and stands beside any others."""
        about = decision.box, same_words(decision.typed)
        # Somebody who signs their decisions may change their own mind without having seen the latest sheet.
        unseen = {
            at: each
            for at, each in self._standing[about].items()
            if at > decision.seen and not (decision.marker and decision.marker == each.marker)
        }
        self._standing[about] = unseen | {entry_id: decision}

    def _take_row(self, entry_id: int, row: PartMarks) -> None:
        """As with answers, a row of a table of marks is new only if its table said something else last time."""
        before = self._said.get((row.origin, row.part)) or self._said.get((row.copy_of, row.part))
        if row.origin:
            self._said[row.origin, row.part] = row
        self.stranded = {
            part: table for part, table in self.stranded.items() if part != row.part and table != row.origin
        }
        if before and _content(before) == _content(row):
            return
        given_at, earlier = self.marks_for(row.part)
        if earlier and row.comment and not row.gives_marks:  # a comment by itself leaves the marks alone
            self._part_marks[row.part] = given_at, replace(earlier, comment=row.comment)
        else:
            self._part_marks[row.part] = entry_id, row

    def __bool__(self) -> bool:
        """Whether a person has decided anything at all."""
        return bool(self._standing or self._part_marks)

    @property
    def has_part_marks(self) -> bool:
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
