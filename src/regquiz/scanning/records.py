"""What the ledger holds about scanned pages."""

from typing import Literal

from msgspec.structs import replace

from regquiz.frozen import Frozen
from regquiz.model.layout import PageCode
from regquiz.store.ledger import Entry
from regquiz.store.rivals import Rivals

# These words are stored, so they must never change.
Doubt = Literal[
    "crossed out",
    "two answers",
    "stacked",
    "not a number",
    "outside",
    "working only",
    "entry missing",
    "faint",
    "unclear tick",
    "for a person",
    "obscured",
    "scans differ",
    "page missing",
]
Fault = Literal["unreadable", "foreign", "blank", "set aside"]

REASONS: dict[Doubt, str] = {
    "crossed out": "Something is crossed out.",
    "two answers": "There may be two answers.",
    "stacked": "It may be a stacked fraction or a power, or be on two lines.",
    "not a number": "It is not a plain number.",
    "outside": "There is ink outside the box.",
    "working only": "The box is empty, but there is working.",
    "entry missing": "Only some of its entries are filled in.",
    "faint": "The mark is faint or small.",
    "unclear tick": "A tick may have been taken back.",
    "for a person": "Formulas, orderings and prose are read by a person.",
    "obscured": "The scan does not show this box clearly.",
    "scans differ": "Two scans of its page differ.",
    "page missing": "Its page has not been scanned.",
}


class CellReading(Frozen, frozen=True):
    """A box, or one `entry` of a vector. With a `doubt`, the reading is only a proposal."""

    box: str
    reading: Rivals
    doubt: Doubt | None = None
    entry: int | None = None


class FiledPage(Entry, frozen=True, tag="scanned page", forbid_unknown_fields=False):
    """A stored ScannedPage, opened without its readings. They take nearly all the room, and lists of pages need none.

    A page that was placed has a `code`. It has a `student` too, unless it is of an unnamed version and nobody has yet
    said whose `script` it is. A page with a `fault` does not count.
    """

    id: str  # the same whenever the same file is given again; it names the page's image
    source: str  # for people: the file, and the page in it
    code: PageCode | None = None
    paper: str = ""
    by_hand: bool = False  # a person, and not its code, said which page it is
    script: str = ""
    is_straight: bool = False  # its image lies exactly over the printed page
    fault: Fault | None = None

    @property
    def is_unplaced(self) -> bool:
        """Whether a person has yet to say which page it is, or to set it aside."""
        return self.fault in ("unreadable", "foreign")

    def counts_on(self, paper: str) -> bool:
        return not self.fault and self.paper == paper

    def is_page(self, layout_id: str, number: int) -> bool:
        return self.code is not None and (self.code.layout, self.code.page) == (layout_id, number)


class ScannedPage(FiledPage, frozen=True, tag="scanned page", forbid_unknown_fields=True):
    """One side of one sheet. A later entry with the same `id` takes its place."""

    cells: tuple[CellReading, ...] = ()
    worked: tuple[str, ...] = ()  # the parts, or questions, whose space for working has ink in it

    def set_aside(self) -> "ScannedPage":
        return replace(self, fault="set aside", cells=())
