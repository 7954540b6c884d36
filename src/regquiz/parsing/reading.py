"""What every reader returns or raises, and the limits that they share."""

from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

DecimalMark = Literal["auto", "point", "comma"]

MAX_CHARACTERS = 2000
MAX_VECTOR_CHARACTERS = 20_000
MAX_TOKENS = 400
MAX_DEPTH = 30
MAX_EXPONENT = 1000

T = TypeVar("T", covariant=True)


class Unreadable(Exception):
    """The text has no single safe reading. str() gives a reason that a student or a marker can act on."""


@dataclass(frozen=True)
class Reading(Generic[T]):
    """A value, with how it was read in plain text and in LaTeX."""

    value: T
    text: str
    latex: str


def quoted(text: str) -> str:
    """A short excerpt of an answer, for a reason."""
    text = " ".join(text.split())
    return f"“{text if len(text) <= 40 else text[:39] + '…'}”"
