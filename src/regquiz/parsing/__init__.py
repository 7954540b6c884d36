"""Reading typed answers. No reader sees the key, and no text is ever run as code."""

from regquiz.parsing.cleaning import is_blank
from regquiz.parsing.comparing import Counterexample, counterexample
from regquiz.parsing.options import read_choice, read_selection, read_sequence
from regquiz.parsing.printing import to_latex, to_text
from regquiz.parsing.reading import DecimalMark, Reading, Unreadable
from regquiz.parsing.sampling import Domain
from regquiz.parsing.scalars import read_formula, read_number
from regquiz.parsing.tree import Node, Undefined, constant, evaluate, symbol, symbols_in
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
