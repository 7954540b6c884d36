"""Find a question's labels in a typed text, however they are spelled."""

import re
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache

from regquiz.parsing.cleaning import clean
from regquiz.parsing.names import name_key
from regquiz.parsing.reading import DecimalMark, Unreadable, quoted
from regquiz.parsing.scalars import number_chain, read_number

Element = int | str  # one item of an answer: the position of a label, or else a word or a sign

_ATOM = re.compile(r"(?:[^\W\d_][\u0300-\u036f]*)+|\d+(?:\.\d+)?|\.{2,}|[-=]+>|[^\s_{}'\"]|\n")
_CONNECTIVE = re.compile(
    r"([;&\n→]|[-=]*>|<(?!-)|(?<!\d),|,(?!\d)|\b(?:and|then|to|only|all|except|but|options?)\b)", re.IGNORECASE
)


def exact_items(text: str, labels: Sequence[str]) -> list[int] | None:
    """The labels of a text that is nothing but labels joined by "; ", as the answer form sends them."""
    pieces = text.split("; ")
    positions = {label: at for at, label in enumerate(labels)}
    longest = 1 + max((label.count("; ") for label in labels), default=0)
    # ways[end] has the ways to read the first `end` pieces. Two are enough to show that the text is ambiguous.
    ways: dict[int, list[tuple[int, ...]]] = {0: [()]}
    for end in range(1, len(pieces) + 1):
        ways[end] = [
            (*way, positions[label])
            for start in range(max(0, end - longest), end)
            if (label := "; ".join(pieces[start:end])) in positions
            for way in ways[start]
        ][:2]
    if len(ways[len(pieces)]) > 1:
        raise Unreadable("the options' own semicolons let this be read in two ways")
    return next(map(list, ways[len(pieces)]), None)


def _atoms(text: str) -> list[str]:
    return _ATOM.findall(text)


def _folded(atoms: Sequence[str]) -> tuple[str, ...]:
    return tuple(name_key(atom.lower()) for atom in atoms)


class Labels:
    """A question's labels, indexed by their spellings and, where they are numbers, by their values."""

    def __init__(self, labels: Sequence[str]) -> None:
        self.labels = labels
        self.values: dict[Fraction, set[int]] = {}
        self.spellings: dict[tuple[str, ...], dict[int, list[str]]] = {}
        for at, label in enumerate(labels):
            with suppress(Unreadable):
                self._add(at, label)
        self.longest = max(map(len, self.spellings), default=0)
        self.lettered = all(len(label) == 1 and label.isalpha() for label in labels)
        # Bare 1 and 3 stand for x1 and x3 only where index and position agree.
        stems = {label.removesuffix(str(at)) if label.endswith(str(at)) else None for at, label in enumerate(labels, 1)}
        self.numbered = len(stems) == 1 and None not in stems and not self.values

    def _add(self, at: int, label: str) -> None:
        # A label such as 0.1 or λ = 0.1 is known by its value. "2-3" and "5 folds" are known by their spelling.
        if re.match(r"\$?(?:\\?[^\W\d]+ ?= ?)?[-−+]?(?:\.?\d|\\frac)", label):
            with suppress(Unreadable):
                if not re.search(r"\d-\d|\s[^\W\d]{2}", label):
                    self.values.setdefault(read_number(label).value[0], set()).add(at)
                    return
        atoms = _atoms(clean(label))
        words = [atom for atom in atoms if atom not in ("-", ".")]
        spellings = [atoms]
        if all(word.isalpha() for word in words) and len(words) > 1:  # floor area, floor-area, floor.area, FloorArea
            spellings += [words, ["".join(words)], *(_atoms(sign.join(words)) for sign in "-.")]
        for spelling in filter(None, spellings):
            self.spellings.setdefault(_folded(spelling), {}).setdefault(at, atoms)

    def items(self, text: str, decimal: DecimalMark) -> list[Element]:
        """A cleaned text as labels and, in between, its other words and signs."""
        if not self.values:
            return self._named(text)
        if text[0] + text[-1] in ("()", "[]", "{}") and not re.search(r"^.[^(\[{]*[)\]}].", text):
            text = text[1:-1]  # one pair of brackets round the whole list
        # A named set, as in λ ∈ {0.1, 1}.
        text = re.sub(r"^[^\W\d]\w{0,8} ?[=∈] ?[({\[](.*[,;].*)[)}\]]$", r"\1", text)
        return [item for piece in _CONNECTIVE.split(text) for item in self._valued(piece.strip(" \t'\""), decimal)]

    def _named(self, text: str) -> list[Element]:
        """Takes the longest label that is spelled at each place."""
        atoms = _atoms(text)
        folded = _folded(atoms)
        items: list[Element] = []
        at = 0
        while at < len(atoms):
            for end in range(min(len(atoms), at + self.longest), at, -1):
                if found := self.spellings.get(folded[at:end]):
                    exact = [position for position, spelling in found.items() if spelling == atoms[at:end]]
                    items.append(_only(exact or list(found), "".join(atoms[at:end])))
                    at = end
                    break
            else:
                items.append(atoms[at])
                at += 1
        return items

    def _valued(self, piece: str, decimal: DecimalMark) -> list[Element]:
        """A stretch between connectives: one number, or several parted by spaces or bare commas."""
        named = self._named(piece)
        if not re.search(r"\d", piece) or all(isinstance(item, int) for item in named):
            return self._by_value([piece], decimal) or named
        whole = self._by_value([piece], decimal) or self._by_value(piece.split(), decimal)
        parted = self._by_value(re.split(r"[,\s]+", piece), decimal) if "," in piece else []
        rival = whole or self._by_value([piece], "point") or self._by_value([piece], "comma")
        if parted and rival and parted != rival:
            raise Unreadable(f"{quoted(piece)} could be one option or several: put a semicolon between options")
        if whole or parted:
            return whole or parted
        number_chain(piece, decimal)  # its reason, if it has one, is the more useful
        raise Unreadable(f"{quoted(piece)} is not one of the options {', '.join(self.labels)}")

    def _by_value(self, pieces: list[str], decimal: DecimalMark) -> list[Element]:
        items: list[Element] = []
        for piece in pieces:
            try:
                first, *rest = number_chain(_unbracketed(piece), decimal)
            except Unreadable:
                return []
            if first not in self.values or any(value != first for value in rest):
                return []
            items.append(_only(list(self.values[first]), piece))
        return items


def _unbracketed(piece: str) -> str:
    """People put brackets round an option, as in (b), so here (0.1) is not a negative number."""
    found = re.fullmatch(r"\(([^()]+)\)", piece)
    return found[1].strip() if found else piece


def _only(positions: list[int], typed: str) -> int:
    if len(positions) > 1:
        raise Unreadable(f"{quoted(typed)} fits more than one option: copy the option exactly")
    return positions[0]


@lru_cache(maxsize=256)
def indexed(labels: tuple[str, ...]) -> Labels:
    return Labels(labels)
