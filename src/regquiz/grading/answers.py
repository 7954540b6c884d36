"""The answers that count for one student, from everything that has come in for them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from regquiz.collect.records import Notice
from regquiz.grading.irregularities import Irregularities, unassigned
from regquiz.grading.replay import Replay
from regquiz.grading.submissions import Chosen, Submission
from regquiz.model.exam import Copy, Seat
from regquiz.store.entries import PartMarks, Pick, Response, Trial, retracted
from regquiz.store.ledger import Entry, Recorded
from regquiz.store.rivals import Rivals

_AWAITED = "It has not been scanned or typed in yet."


@dataclass(frozen=True)
class StudentFile:
    """All that one student's marks depend on, beside their paper.

    `entries` are theirs and the whole exam's, oldest first. `other_papers` has a seat for each code that is not theirs.
    """

    seat: Seat
    entries: Sequence[Recorded[Entry]] = ()
    other_papers: Mapping[str, Seat] = field(default_factory=dict)

    @property
    def has_answers(self) -> bool:
        """A trial's row for a spare is nobody's."""
        has_trial = not self.seat.is_spare and any(isinstance(each.entry, Trial) for each in self.entries)
        gone = retracted(self.entries)
        has_marks = any(isinstance(each.entry, PartMarks) and each.id not in gone for each in self.entries)
        return has_trial or has_marks or bool(unretracted(self.entries))


@dataclass
class Answers:
    """By box name. `doubts` keep the total provisional. A student who is not `present` has handed nothing in."""

    texts: dict[str, str] = field(default_factory=dict)
    present: bool = True
    is_trial: bool = False
    unsure: dict[str, str] = field(default_factory=dict)  # why each of these scanned boxes must wait for a person
    alternatives: dict[str, tuple[Rivals, ...]] = field(default_factory=dict)  # what else its cells might say
    set_by: dict[str, int] = field(default_factory=dict)  # the id of the entry that last set each box
    submissions: list[Submission] = field(default_factory=list)
    program_results: list[Submission] = field(default_factory=list)
    doubts: list[Notice] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    unverified: Chosen | None = None  # a choice among submissions that bear nothing but a typed id


def unretracted(entries: Sequence[Recorded[Entry]]) -> list[Recorded[Response]]:
    gone = retracted(entries)
    return [
        Recorded(each.id, each.entry, each.intake)
        for each in entries
        if isinstance(each.entry, Response) and each.id not in gone
    ]


def count_answers(copy: Copy, file: StudentFile) -> Answers:
    responses = {each.id: each for each in unretracted(file.entries)}
    replay = Replay(copy, file.other_papers)
    for record in file.entries:
        if record.id in responses:
            replay.receive(responses[record.id])
        elif isinstance(record.entry, Pick):
            replay.pick(record.id, record.entry)
        elif isinstance(record.entry, Trial):
            replay.try_out(record.entry)
    boxes, found = replay.boxes, Irregularities(replay, copy, file.other_papers)
    if file.seat.is_spare and file.has_answers:
        found.doubts.append(unassigned(file.seat))
    return Answers(
        texts=boxes.texts,
        present=replay.present,
        is_trial=replay.is_trial,
        unsure=boxes.unsure | dict.fromkeys(sorted(replay.awaited - boxes.texts.keys()), _AWAITED),
        alternatives=boxes.alternatives,
        set_by=boxes.set_by,
        submissions=replay.submissions,
        program_results=replay.results.files,
        doubts=found.doubts,
        notices=found.notices,
        unverified=found.unverified,
    )
