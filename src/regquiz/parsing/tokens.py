"""Cut cleaned text into numerals, symbols, functions and signs."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from regquiz.parsing.names import FUNCTIONS, NAME, name_key
from regquiz.parsing.numerals import NUMERAL
from regquiz.parsing.reading import MAX_TOKENS, Unreadable, quoted


class Token(NamedTuple):
    kind: Literal["numeral", "symbol", "constant", "function", "sign", "end"]
    text: str
    spaced: bool = False  # whether white space comes before it


_TOKEN = re.compile(
    rf"(?P<space>\s*)(?:(?P<numeral>{NUMERAL})|(?P<function>√|(?:sqrt|ln)(?=\d))|(?P<name>{NAME})"
    r"|(?P<sign>\*\*|[_^](?:\{\+\}|\+(?![\d.]))|[-+*·/^()\[\]{}|,;%])|(?P<other>\\?\S\w*))"
)
_LIBRARY = re.compile(r"\b(?:np|numpy|math|sp|sympy|torch)\.(?=[A-Za-z])")
_CONVERSION = re.compile(r"\b(?:(?:float|int)(?:16|32|64)?|double|array|tensor)(?=\()")
_X_BEFORE_TEN = re.compile(r"(?<=[\d.]) ?[xXх] ?(?=10 ?(?:\^|\*\*|[-+]))")
_X_BETWEEN = re.compile(r"(?<=\d)(?<!\b0)[xX](?=\d)|(?<=[\w)}]) [xX] (?=[\w({.]|-\d)")
_LIKE_TIMES = re.compile(r"(?:^|\d)[xX]\d*$")  # with a symbol such as x1, the x of w1x1 is no times sign
_RAISED_POINT = re.compile(r"(?<![\d.,^])\d+·(?!10 ?(?:\^|\*\*))\d+(?![\d.,])")
_SEVERAL_ARGUMENTS = re.compile(r"(?:max|min|imum|pow|power|fraction|rational) ?[({\[]", re.IGNORECASE)
_CONSTANTS = {"pi": "pi", "Pi": "pi", "PI": "pi", "e": "e", "E": "e"}
_LONGEST_NAME = 40


def tokenize(text: str, symbols: Sequence[str]) -> list[Token]:
    known = _spellings(tuple(symbols))
    text = _CONVERSION.sub("", _LIBRARY.sub("", text))
    if not any(map(_LIKE_TIMES.search, known)):
        text = _X_BETWEEN.sub("*", _X_BEFORE_TEN.sub("*", text))
    if raised := _RAISED_POINT.search(text):
        raise Unreadable(f"{quoted(raised[0])} could be a decimal or a product: use a point or *")
    tokens: list[Token] = []
    for match in _TOKEN.finditer(_with_arguments_apart(text)):
        spaced = bool(match["space"])
        if match["numeral"]:
            tokens.append(Token("numeral", match["numeral"], spaced))
        elif match["function"]:
            tokens.append(Token("function", match["function"].replace("√", "sqrt"), spaced))
        elif sign := match["sign"]:
            sign = "_+" if len(sign) > 1 and "+" in sign else {"**": "^", "·": "*"}.get(sign, sign)
            tokens.append(Token("sign", sign, spaced))
        elif match["name"]:
            first, *rest = _names(match["name"], known, powered="^" in text)
            tokens += [Token(first.kind, first.text, spaced), *rest]
        else:
            raise Unreadable(f"{quoted(match['other'] or match[0])} cannot be read as mathematics")
        if len(tokens) > MAX_TOKENS:
            raise Unreadable(f"the answer has more than {MAX_TOKENS} numbers, symbols and signs")
    return [*tokens, Token("end", "")]


def _with_arguments_apart(text: str) -> str:
    """Put a space after the comma of max(0,1-z), which could otherwise be taken for a decimal comma."""
    if not re.search(r"\d,\d", text):
        return text
    calls = {call.end() - 1 for call in _SEVERAL_ARGUMENTS.finditer(text)}
    open_brackets: list[tuple[int, list[int]]] = []
    characters = list(text)
    for at, character in enumerate(text):
        if character in "([{":
            open_brackets.append((at, []))
        elif character in ",;" and open_brackets:
            open_brackets[-1][1].append(at)
        elif character in ")]}" and open_brackets:
            start, marks = open_brackets.pop()
            if start not in calls or any(text[mark] == ";" for mark in marks):
                continue
            if len(marks) == 1:
                characters[marks[0]] = ", "
            elif any(text[mark - 1].isdecimal() and text[mark + 1].isdecimal() for mark in marks):
                raise Unreadable("a comma could be a decimal mark or part two arguments: put a space after it")
    return "".join(characters)


@lru_cache(maxsize=256)
def _spellings(symbols: tuple[str, ...]) -> dict[str, str]:
    """Each symbol under its own name, and under its key where no other symbol shares that."""
    keys = [name_key(name) for name in symbols]
    unique = {key: name for key, name in zip(keys, symbols, strict=True) if keys.count(key) == 1}
    return unique | {name: name for name in symbols}


def _name(text: str, known: dict[str, str]) -> Token | None:
    if text in known:
        return Token("symbol", known[text])
    key = name_key(text)
    if key in known:
        return Token("symbol", known[key])
    if key.lower() in FUNCTIONS:
        return Token("function", FUNCTIONS[key.lower()])
    return Token("constant", _CONSTANTS[key]) if key in _CONSTANTS else None


def _names(run: str, known: dict[str, str], powered: bool) -> list[Token]:
    """A run of letters as one name or, failing that, as the one product of names that spells it."""
    whole = _name(run, known)
    if whole and whole.kind != "constant":
        return [whole]
    other_case = {name for key, name in known.items() if key.lower() == name_key(run).lower()}
    if run in "ΣΠ":  # a sum or a product, not σ or π
        other_case = set()
    if whole:
        if other_case:
            raise Unreadable(f"{quoted(run)} could be a constant or the symbol {min(other_case)}: check its case")
        return [whole]
    products = _products(run, known) if len(run) <= _LONGEST_NAME and run.lower() not in ("nan", "and") else []
    # A word that merely ends in e is no product; "we^2" or "λe^{-t}" is.
    euler = Token("constant", "e")
    products = [p for p in products if euler not in p[:-1] and (powered or p[-1] != euler)]
    if len(products) + len(other_case) > 1:
        raise Unreadable(f"{quoted(run)} can be split into symbols in more than one way: write * between them")
    if products or other_case:
        return products[0] if products else [Token("symbol", other_case.pop())]
    if not known:
        raise Unreadable(f"{quoted(run)} is not part of a number")
    raise Unreadable(f"{quoted(run)} is not one of the symbols {', '.join(dict.fromkeys(known.values()))}")


def _products(run: str, known: dict[str, str]) -> list[list[Token]]:
    """Up to two ways to spell the run with the fewest names."""
    ways: dict[int, list[list[Token]]] = {len(run): [[]]}
    for start in reversed(range(len(run))):
        if (
            not run[start].isalpha()
            or run[start - 1 : start] == "_"
            or run.count("{", 0, start) > run.count("}", 0, start)
        ):
            continue
        found = [
            [token, *rest] for end, rests in ways.items() if (token := _name(run[start:end], known)) for rest in rests
        ]
        if found:
            fewest = min(map(len, found))
            ways[start] = [way for way in found if len(way) == fewest][:2]
    return ways.get(0, [])
