"""From the recogniser's frames to a number and its rivals. Nothing here knows the key.

A reading's *cost* is minus the logarithm of its likelihood, averaged over several views of the same ink. The cheapest
reading is taken, and the other cheap ones are its rivals. The limits below were set by measuring on handwriting;
docs/scanning.md says how.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from regquiz.scanning.recogniser import ALPHABET, Frames
from regquiz.store.rivals import Rivals

_NUMBER = re.compile(r"-?(\d+\.?\d*|\.\d+)(/-?\d+(\.\d+)?)?")
# From each character to its column in `Frames.chances`. A space stands for nothing, which is column 0.
_COLUMNS = bytes.maketrans(f" {ALPHABET}".encode(), bytes(range(1 + len(ALPHABET))))
_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")
# Costs that are added to a reading for its form alone.
_FORM_COSTS = (
    (re.compile(r"[^.]*$"), 1.5),  # no point: the recogniser overlooks points more often than it invents them
    (re.compile(r"-?0\d"), 4.0),  # a leading zero
    (re.compile(r".*\.$|-?\."), 3.0),  # a point at either end
)
# And for each of these characters, which the recogniser sees too seldom (negative) or too often (positive).
_CHARACTER_COSTS = {".": -1.0, "/": -3.0, "0": -0.7, "1": -0.7, "2": -0.5, "4": -1.5, "7": 1.0}

# How much more than the best reading a rival may cost.
_CLOSE = 0.25
_CLOSE_SIGN = 2.0  # a minus sign may have run into the first digit
_REMOTE = 6.5
_REMOTE_SIGN = 5.0  # a minus sign is seldom missed in any other way, and seldom imagined
_IF_UNCLEAR = 7.0  # the limits grow by up to this much as the best reading gets less clear
# What each character may really be, however sure the recogniser is: some hands write them no differently.
_MISTAKEN_FOR = {
    "0": "6",
    "1": "0247/",
    "2": "37",
    "3": "79",
    "4": "17",
    "5": "39",
    "6": "04",
    "7": "12",
    "8": "02",
    "9": "47",
}
_ILLEGIBLE = 1.8  # if even the best reading costs more, the ink might be any number
_ABSURD = 24.0  # a reading that costs more is not kept at all
_MOST_RIVALS = 80
_LEADERS = 5  # so many of the best readings have their own neighbours tried too


def decode(views: Sequence[Frames]) -> Rivals | None:
    """None if nothing like a number is written."""
    seeds = {_likeliest_path(view) for view in views}
    costs = _costs(views, {text for seed in seeds for text in _neighbours(seed)})
    if not costs:
        return None
    leaders = sorted(costs, key=costs.__getitem__)[:_LEADERS]
    further = {
        text for leader in leaders if costs[leader] < costs[leaders[0]] + _REMOTE for text in _neighbours(leader)
    }
    costs |= _costs(views, further - costs.keys())
    best = min(costs, key=costs.__getitem__)

    foreign = float(np.mean([view.foreign.max() for view in views]))
    misfit = max(0.0, costs[best] - _prior_cost(best))
    unclear = _IF_UNCLEAR * min(1.0, np.sqrt(misfit + foreign / 4))
    limit = costs[best] + _REMOTE + _IF_UNCLEAR
    others = sorted((text for text in costs if costs[text] < limit and text != best), key=costs.__getitem__)
    close = [text for text in others if costs[text] - costs[best] < _close_limit(best, text, unclear)]
    remote = [text for text in others if costs[text] - costs[best] < _remote_limit(best, text, unclear)]
    remote = [*remote[:_MOST_RIVALS], *unseen_rivals(best)]
    remote = [text for text in dict.fromkeys(remote) if text not in close]
    return Rivals(best, tuple(close), tuple(remote), illegible=misfit > _ILLEGIBLE)


def _close_limit(best: str, rival: str, unclear: float) -> float:
    return _CLOSE_SIGN + unclear / 2 if rival == f"-{best}" else _CLOSE


def _remote_limit(best: str, rival: str, unclear: float) -> float:
    if best.removeprefix("-") == rival.removeprefix("-"):
        return _REMOTE_SIGN + unclear / 2
    return _REMOTE + unclear


def unseen_rivals(text: str) -> list[str]:
    """What else the ink may be, however sure the recogniser is."""
    # Two 1s can run together, and a point beside them is then lost as well.
    doubled = [f"{text[:at]}1{text[at:]}" for at, character in enumerate(text) if character == "1"]
    repointed = [other for each in (text, *doubled) for other in _with_other_points(each)]
    return list(filter(_NUMBER.fullmatch, [*repointed, *_with_like_characters(text), *doubled]))


def _with_like_characters(text: str) -> Iterator[str]:
    """The text with a character changed to a look-alike: once, or throughout, since a hand writes it the same way."""
    for at, character in enumerate(text):
        for other in _MISTAKEN_FOR.get(character, ""):
            yield text[:at] + other + text[at + 1 :]
            yield text.replace(character, other)


def _with_other_points(text: str) -> list[str]:
    """A point that touches a digit leaves no trace, and one before three digits may be a thousands comma."""
    if _THOUSANDS.fullmatch(text):
        return [text.replace(".", "")]
    if not text.removeprefix("-").isdecimal():
        return []
    return [f"{text[:at]}.{text[at:]}" for at in range(1, len(text)) if text[at - 1] != "-"]


def _likeliest_path(view: Frames) -> str:
    return "".join(ALPHABET[column - 1] for column, _ in groupby(view.chances.argmax(axis=1)) if column)


def _neighbours(text: str) -> Iterator[str]:
    """The numbers that are at most one character added, dropped or changed away."""
    for at in range(len(text) + 1):
        for character in ("", *ALPHABET):
            for rest in (text[at:], text[at + 1 :]):
                if _NUMBER.fullmatch(neighbour := text[:at] + character + rest):
                    yield neighbour


def _prior_cost(text: str) -> float:
    by_form = sum(cost for form, cost in _FORM_COSTS if form.match(text))
    return by_form + sum(cost * text.count(character) for character, cost in _CHARACTER_COSTS.items())


def _costs(views: Sequence[Frames], texts: set[str]) -> dict[str, float]:
    if not (ordered := sorted(texts)):
        return {}
    costs = -np.log(likelihoods([view.chances for view in views], ordered) + 1e-40).mean(axis=0)
    return {
        text: cost + _prior_cost(text) for text, cost in zip(ordered, costs.tolist(), strict=True) if cost < _ABSURD
    }


def likelihoods(views: Sequence[NDArray[np.float64]], texts: Sequence[str]) -> NDArray[np.float64]:
    """Of each text in each view, summed over every way of laying it along the frames.

    This is the forward pass of connectionist temporal classification (CTC), run for all the texts at once.
    """
    # Each text's states are its characters, with a gap before, between and after them.
    longest = max(map(len, texts))
    spelt = "".join(text.ljust(longest) for text in texts).encode().translate(_COLUMNS)
    states = np.zeros((2 * longest + 1, len(texts)), np.intp)
    states[1::2] = np.frombuffer(spelt, np.uint8).reshape(len(texts), longest).T
    # A path may skip the gap between two characters only if they differ.
    needs_no_gap = states[2:] != states[:-2]
    ends, columns = np.array([2 * len(text) for text in texts]), np.arange(len(texts))
    totals = []
    for chances in views:
        reached = np.zeros(states.shape)
        reached[0] = 1
        for frame in chances:
            arriving = reached.copy()
            arriving[1:] += reached[:-1]
            arriving[2:] += np.where(needs_no_gap, reached[:-2], 0)
            reached = arriving * frame[states]
        totals.append(reached[ends, columns] + reached[ends - 1, columns])
    return np.array(totals)
