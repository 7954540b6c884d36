"""One student's entries in the ledger, in words: the history that an appeal needs."""

from collections import defaultdict
from collections.abc import Iterator

from regquiz.collect.records import filled
from regquiz.decimals import to_text
from regquiz.grading.amendments import Amendment, Withdrawal
from regquiz.grading.sitting import Sitting
from regquiz.model.exam import Seat
from regquiz.model.numbering import Numbering
from regquiz.store.entries import Assignment, Award, Decision, PartMarks, Pick, Response, Retraction
from regquiz.store.ledger import Entry

_KINDS = (Response, Retraction, Pick, Assignment, Decision, PartMarks, Amendment, Withdrawal)
_LONGEST = 200


def describe_entries(sitting: Sitting, seat: Seat) -> dict[int, list[str]]:
    """By the number of their intake, withdrawn ones included."""
    numbering = Numbering(sitting.copy(seat).paper)
    lines: dict[int, list[str]] = defaultdict(list)
    for name in (*sitting.filing_names(seat), ""):
        for record in sitting.ledger.read(*_KINDS, student=name, withdrawn=True):
            lines[record.intake.number] += _lines(record.id, record.entry, numbering)
    return lines


def _lines(entry_id: int, entry: Entry, numbering: Numbering) -> Iterator[str]:
    number = numbering.number
    match entry:
        case Response():
            yield f"number {entry_id}: {entry.source} {entry.time}".rstrip()
            given = filled(entry) if entry.in_table or entry.whole else entry.answers
            yield from (f"  {number(box)}: {text[:_LONGEST]!r}" for box, text in given.items())
        case Retraction():
            yield f"no longer counting number {', '.join(map(str, entry.responses))}"
        case Pick():
            yield f"picked number {entry.response}" if entry.response else "accepted as it stands"
        case Assignment():
            yield f"has the paper {entry.paper}"
        case Decision():
            reading = f"read as {entry.read_as!r}" if entry.read_as else _award(entry)
            yield f"{number(entry.box)}: {entry.typed[:_LONGEST]!r} {reading}{_signed(entry)}"
        case PartMarks():
            yield f"{number(entry.part)}: {_award(entry)}{_signed(entry)}"
        case Amendment():
            yield f"{number(entry.part)}: {entry.note()}"
        case Withdrawal():
            yield f"an amendment is withdrawn ({entry.reason})."


def _award(award: Award) -> str:
    if award.points:
        return "earns " + " + ".join(f"{to_text(100 * share)}%" for share in award.points) + " of the rubric's points"
    return "is given no marks yet" if award.credit is None else f"earns {to_text(100 * award.credit)}%"


def _signed(award: Award) -> str:
    return (f", by {award.marker}" if award.marker else "") + (f": {award.comment!r}" if award.comment else "")
