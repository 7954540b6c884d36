"""What the class site adds to an exam's ledger, other than answers and times."""

from typing import Literal

from regquiz.store.ledger import Entry

SITE = "classroom"  # the `origin` of a response that was typed on the site
Solutions = Literal["when all have sat", "shown", "held"]


class Release(Entry, frozen=True, tag="release"):
    """What students may see of their results. The latest one stands."""

    marks: bool = False
    solutions: Solutions = "when all have sat"
    appeals: bool = True


class Appeal(Entry, frozen=True, tag="appeal"):
    """A student asks for a part, given by its id, to be looked at again."""

    part: str
    reason: str


class AppealAnswer(Entry, frozen=True, tag="appeal answer"):
    """The reply that the student sees. `appeal` is the id of its entry. Any new mark is an entry of its own."""

    appeal: int
    reply: str
