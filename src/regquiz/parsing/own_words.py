"""Find options that are given in their own words, as forms export them and as people copy them."""

import re
from collections import defaultdict
from contextlib import suppress
from functools import lru_cache

from regquiz.parsing.cleaning import clean
from regquiz.parsing.reading import Unreadable, quoted

_BETWEEN = re.compile(r"\.?(?: ?[;\n] ?|,? (?:and|then|>|->|→) |, |(?<!\d),|,(?!\d))|\.?$")
_EMPHASIS = re.compile(r"(?<![\w*])(\*{1,2})(?=\w)([^*]+)\1(?![\w*])")


def by_words(text: str, labels: tuple[str, ...], words: tuple[str, ...], most: int) -> list[int]:
    """Up to `most` positions, in order, if the text is only options' whole words, each perhaps after its label."""
    try:
        typed = _plain(text)
    except Unreadable:
        return []
    spellings = _spellings(labels, words)
    longest = 2 * max(map(len, spellings), default=0)  # with a space after every sign
    # By where the next option would start: the ways to read the text so far. Two are enough to show ambiguity.
    ways: dict[int, list[list[int]]] = {0: [[]]}
    for gap in _BETWEEN.finditer(typed):
        ways = {start: each for start, each in ways.items() if gap.start() - start <= longest}
        found = [
            [*way, position]
            for start, earlier in ways.items()
            for position in spellings.get(_squeezed(typed[start : gap.start()]), ())
            for way in earlier
            if len(way) < most
        ]
        if found:
            ways[gap.end()] = found[:2]
    whole = ways.get(len(typed), [])
    if len(whole) > 1:
        raise Unreadable(f"{quoted(text)} fits the options' words in more than one way: give the labels")
    return whole[0] if whole else []


@lru_cache(maxsize=256)
def _spellings(labels: tuple[str, ...], words: tuple[str, ...]) -> dict[str, set[int]]:
    spellings = defaultdict(set)
    places = [str(place) for place in range(1, len(labels) + 1)]
    for at, (label, own) in enumerate(zip(labels, words, strict=True)):
        with suppress(Unreadable):
            plain, name = _squeezed(_plain(own)), _squeezed(_plain(label))
            for before in ("", f"{name}.", f"{name})", f"({name})", f"{name}:", f"{name} "):
                spellings[_squeezed(before + plain)].add(at)
            if plain in places:  # "2" may as well mean the second option
                spellings[plain].add(places.index(plain))
    return spellings


def _plain(text: str) -> str:
    return _EMPHASIS.sub(r"\2", clean(text.replace("`", ""))).lower()


def _squeezed(text: str) -> str:
    """Spaces matter only between letters and digits."""
    return re.sub(r"(?<!\w) | (?!\w)", "", text)
