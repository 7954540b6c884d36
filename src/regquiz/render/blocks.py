"""What a view of a document is made of. Each format's `blocks` template has a layout for every class here.

Texts are Markdown, except for titles, labels and marks, which are plain.
"""

from collections.abc import Mapping, Sequence
from typing import ClassVar, NamedTuple

from msgspec import Struct

from regquiz.kinds import AnswerGrid
from regquiz.model.paper import Part, Question


class Block(Struct, frozen=True):
    layout: ClassVar[str]

    def __init_subclass__(cls) -> None:
        cls.layout = cls.__name__


Blocks = Sequence[Block]


class Document(NamedTuple):
    """`about` goes under the title, and `foot` on the left and right of each page. All three are plain text."""

    title: str
    about: str
    foot: tuple[str, str]
    blocks: Blocks


class Link(NamedTuple):
    text: str
    anchor: str


class ListItem(NamedTuple):
    """An item of a list, perhaps with the marks that it earns and notes on awarding them."""

    text: str
    marks: str = ""
    notes: Sequence[str] = ()


# Blocks that hold others.


class Division(Block, frozen=True):
    """One of a document's main parts. On a screen, one `at_back` gives way to the Folded blocks that repeat it."""

    title: str
    blocks: Blocks
    anchor: str = ""
    new_page: bool = False
    at_back: bool = False


class Section(Block, frozen=True):
    """Something about one question, which has the figures that its blocks show."""

    question: Question
    title: str
    marks: str
    blocks: Blocks
    anchor: str = ""


class Frame(Block, frozen=True):
    """A question's stem and prompts, with `bodies` under them by part name, and `after` at the end."""

    question: Question
    number: int | None
    bodies: Mapping[str, Blocks]
    after: Blocks = ()
    anchor: str = ""
    to_write_on: bool = False


class Panel(Block, frozen=True):
    """Answers, set off from the question."""

    blocks: Blocks


class Folded(Block, frozen=True):
    """On a screen it opens on request. Elsewhere it is left out, unless it is `printed`."""

    label: str
    blocks: Blocks
    printed: bool = False


# Blocks of text.


class Contents(Block, frozen=True):
    """Only on a screen: rows of links, each perhaps with a label."""

    rows: Sequence[tuple[str, Sequence[Link]]]


class Heading(Block, frozen=True):
    title: str


class Label(Block, frozen=True):
    """Names what follows it, without being a heading of the document."""

    label: str


class Prose(Block, frozen=True):
    text: str


class SmallPrint(Block, frozen=True):
    """One paragraph in smaller type."""

    text: str


class Hint(Block, frozen=True):
    question: Question
    label: str
    text: str


class Bullets(Block, frozen=True):
    lines: Sequence[ListItem]


class Scheme(Block, frozen=True):
    """Lines with their marks in a column."""

    header: tuple[str, str]
    lines: Sequence[ListItem]


class AnswerLine(Block, frozen=True):
    """`accepted` is plain text. It `leads` when working follows, which must then start on the same page."""

    label: str
    text: str
    accepted: str
    leads: bool = False


class AnswerTable(Block, frozen=True):
    grid: AnswerGrid


class Options(Block, frozen=True):
    """A part's options and items, with nothing to fill in."""

    part: Part


class AnswerBoxes(Block, frozen=True):
    """A part's answer boxes. A format that has none shows `instead`."""

    part: Part
    instead: Blocks
    room_to_work: bool
