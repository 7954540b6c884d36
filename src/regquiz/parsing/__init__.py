"""Reading typed answers. No reader sees the key, and no text is ever run as code."""

from importlib import import_module
from typing import TYPE_CHECKING

from regquiz.parsing.cleaning import is_blank
from regquiz.parsing.comparing import Counterexample, counterexample
from regquiz.parsing.printing import to_latex, to_text
from regquiz.parsing.reading import DecimalMark, Reading, Unreadable
from regquiz.parsing.sampling import Domain
from regquiz.parsing.tree import Node, Undefined, constant, evaluate, symbol, symbols_in

if TYPE_CHECKING:
    from regquiz.parsing.options import read_choice, read_selection, read_sequence
    from regquiz.parsing.scalars import read_formula, read_number
    from regquiz.parsing.vectors import read_vector

__all__ = [
    "Counterexample",
    "DecimalMark",
    "Domain",
    "Node",
    "Reading",
    "Undefined",
    "Unreadable",
    "constant",
    "counterexample",
    "evaluate",
    "is_blank",
    "read_choice",
    "read_formula",
    "read_number",
    "read_selection",
    "read_sequence",
    "read_vector",
    "symbol",
    "symbols_in",
    "to_latex",
    "to_text",
]

# The readers compile many patterns, and most commands read no answer. So each is imported when it is first used.
_READERS = {
    "read_choice": "options",
    "read_selection": "options",
    "read_sequence": "options",
    "read_formula": "scalars",
    "read_number": "scalars",
    "read_vector": "vectors",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _READERS:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"{__name__}.{_READERS[name]}"), name)
        return globals()[name]
