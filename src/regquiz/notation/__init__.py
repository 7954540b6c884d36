"""Reading typed answers. No reader sees the key, and no text is ever run as code."""

from regquiz.notation.cleaning import is_blank
from regquiz.notation.comparing import Counterexample, counterexample
from regquiz.notation.options import read_choice, read_selection, read_sequence
from regquiz.notation.printing import to_latex, to_text
from regquiz.notation.reading import DecimalMark, Reading, Unreadable
from regquiz.notation.sampling import Domain
from regquiz.notation.scalars import read_formula, read_number
from regquiz.notation.tree import Node, Undefined, constant, evaluate, symbol, symbols_in
from regquiz.notation.vectors import read_vector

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
