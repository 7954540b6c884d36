"""Putting a course's symbols into a finished question, in place of the λ, w and n that it was written with.

All letters change at once, and one that would clash moves to a letter that the question does not use. So two
quantities never share a symbol, and the mathematics is untouched.
"""

import dataclasses
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from regquiz.authoring.plots import Plot
from regquiz.kinds import FormulaKey, Mistake
from regquiz.model.paper import Question
from regquiz.parsing import Node, symbol
from regquiz.parsing.names import GREEK, name_key
from regquiz.render.markup import SPANS

T = TypeVar("T")

_NAME_OF = {letter: name for name, letter in GREEK.items()}
_SPARE_GREEK = ("gamma", "kappa", "nu", "xi", "psi", "zeta", "omega", "mu", "delta", "eta", "chi")
_SPARE_LATIN = "qkruvhgdlt"
# The fields of a question, at any depth, that hold Markdown; and those of a plot that hold plain text.
_MARKDOWN = {
    "title",
    "stem",
    "prompt",
    "hint",
    "solution",
    "feedback",
    "text",
    "explanation",
    "corner",
    "rows",
    "columns",
}
_LABELS = ("title", "label", "text")

_SPAN = re.compile(SPANS, re.DOTALL)
_IN_MATHS = re.compile(
    r"\\(?:text\w*|mathrm|operatorname|begin|end)\s*\{[^{}]*\}"
    r"|(?<![A-Za-z])(?=[a-z]*[aeiou])[a-z]{3,}"  # a word, as in x_{new}
    r"|\\(?P<command>[A-Za-z]+)|\\.|(?P<letter>[A-Za-zα-ω])"
)
_IN_PROSE = re.compile(r"(?<![α-ω])[α-ω](?![α-ω])|(?<![\w'’/.&-])(?<!\]\()[A-Za-z](?![A-Za-z0-9_'’/-])")
_STEM = re.compile(rf"({'|'.join(GREEK)}|[A-Za-z])((?:\d*|[ijk]|min|max)(?:hat|bar|tilde)?)")


@dataclasses.dataclass(frozen=True)
class Renaming:
    """`moves` has each symbol's new name. `columns` are a data file's names, which prose must go on quoting."""

    moves: tuple[tuple[str, str], ...] = ()
    columns: frozenset[str] = frozenset()

    def question(self, question: Question) -> Question:
        return self._within(question) if self.moves else question

    def plot(self, plot: Plot) -> Plot:
        if not self.moves:
            return plot
        layers = [self._labelled(layer) for layer in plot.layers]
        return dataclasses.replace(
            self._labelled(plot), layers=layers, x=self._labelled(plot.x), y=self._labelled(plot.y)
        )

    def prose(self, text: str) -> str:
        """Plain text, in which a symbol is a Greek letter or a Latin one that stands alone."""

        def moved(match: re.Match[str]) -> str:
            name = None if match[0] in self.columns else dict(self.moves).get(_NAME_OF.get(match[0], match[0]))
            return GREEK.get(name, name) if name else match[0]

        return _IN_PROSE.sub(moved, text)

    def maths(self, latex: str) -> str:
        def moved(match: re.Match[str]) -> str:
            name = dict(self.moves).get(_name_in_maths(match))
            if not name:
                return match[0]
            # A command and a letter must not run together.
            if name in GREEK:
                return f"\\{name} " if latex[match.end() : match.end() + 1].isalpha() else f"\\{name}"
            return f" {name}" if match["command"] and latex[match.start() - 1 : match.start()].isalpha() else name

        return _IN_MATHS.sub(moved, latex)

    def typed(self, name: str) -> str:
        """A symbol of a formula, such as w1."""
        parts = _STEM.fullmatch(name_key(name))
        return dict(self.moves)[parts[1]] + parts[2] if parts and parts[1] in dict(self.moves) else name

    def _formula(self, node: Node) -> Node:
        if node.op == "symbol":
            return symbol(self.typed(node.text))
        return replace(node, args=tuple(map(self._formula, node.args)))

    def _labelled(self, piece: T) -> T:
        labels = {name: self.prose(getattr(piece, name)) for name in _LABELS if hasattr(piece, name)}
        return dataclasses.replace(piece, **labels)  # type: ignore[type-var]

    def _within(self, value: Any, field: str = "") -> Any:
        if isinstance(value, str):
            return _markdown(self, value) if field in _MARKDOWN else value
        if isinstance(value, tuple):
            return tuple(self._within(each, field) for each in value)
        if isinstance(value, Node):  # any other tree is a follow-through rule, whose symbols are parts
            return self._formula(value) if field == "formula" else value
        if not isinstance(value, msgspec.Struct):
            return value
        fields = {name: self._within(getattr(value, name), name) for name in value.__struct_fields__}
        if isinstance(value, FormulaKey):
            fields["latex"] = self.maths(value.latex)
            fields["domains"] = {self.typed(name): domain for name, domain in value.domains.items()}
        if isinstance(value, Mistake):  # instructors type its name
            fields["name"] = value.name.replace("lambda", dict(self.moves).get("lambda", "lambda"))
        return replace(value, **fields)


def renaming_for(question: Question, symbols: Mapping[str, str], plots: Iterable[Plot] = ()) -> Renaming:
    """`symbols` gives the course's name for each of the bank's that differs."""
    if not symbols:
        return Renaming()
    used = set(_symbols_in(question, plots))
    moves = {written: printed for written, printed in symbols.items() if written in used}
    taken = used | set(symbols.values())
    for clash in sorted(used.intersection(moves.values()) - moves.keys()):
        spares: Collection[str] = _SPARE_GREEK if clash in GREEK else [*_SPARE_LATIN, *_SPARE_GREEK]
        moves[clash] = next(spare for spare in spares if spare not in taken)
        taken.add(moves[clash])
    return Renaming(tuple(moves.items()), frozenset(question.data.partition("\n")[0].strip().split(",")))


def _symbols_in(question: Question, plots: Iterable[Plot]) -> Iterator[str]:
    pieces = [piece for plot in plots for piece in (plot, plot.x, plot.y, *plot.layers)]
    for text in (question.title, *question.texts(), *(getattr(each, name, "") for each in pieces for name in _LABELS)):
        yield from _symbols_in_text(text)
    for part in question.parts:
        if isinstance(part.key, FormulaKey):
            yield from (parts[1] for name in part.key.domains if (parts := _STEM.fullmatch(name_key(name))))


@lru_cache(maxsize=4096)
def _symbols_in_text(text: str) -> frozenset[str]:
    found: set[str] = set()

    def in_prose(prose: str) -> str:
        found.update(_NAME_OF.get(letter, letter) for letter in _IN_PROSE.findall(prose))
        return prose

    def in_maths(latex: str) -> str:
        found.update(map(_name_in_maths, _IN_MATHS.finditer(latex)))
        return latex

    _rewritten(text, in_prose, in_maths)
    return frozenset(found)


def _name_in_maths(match: re.Match[str]) -> str:
    if match["command"]:
        return match["command"] if match["command"] in GREEK else ""
    return _NAME_OF.get(match["letter"], match["letter"]) or ""


@lru_cache(maxsize=4096)
def _markdown(renaming: Renaming, text: str) -> str:
    return _rewritten(text, renaming.prose, renaming.maths)


def _rewritten(text: str, prose: Callable[[str], str], maths: Callable[[str], str]) -> str:
    """Code is left as it is, since its names belong to a program or a data file."""
    pieces, done = [], 0
    for span in _SPAN.finditer(text):
        fence = {"inline": "$", "display": "$$"}.get(span.lastgroup or "")
        pieces += [prose(text[done : span.start()]), fence + maths(span[0].strip("$")) + fence if fence else span[0]]
        done = span.end()
    return "".join([*pieces, prose(text[done:])])
