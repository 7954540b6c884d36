"""Reading typed answers. Nothing here sees the key, and no text is ever run as code."""

from regquiz.notation.tree import Node, Undefined, constant, evaluate, symbol, symbols_in

__all__ = ["Node", "Undefined", "constant", "evaluate", "symbol", "symbols_in"]
