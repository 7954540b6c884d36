"""The ways of typing a list of labels that a platform should accept. Platforms only compare text."""

import operator
from collections.abc import Callable, Iterator, Sequence
from itertools import permutations, product

from regquiz.exports.lms.tasks import Alternative, ListAnswer
from regquiz.kinds import NONE_OF_THESE, NOTHING

# Takes every label, and the answers that earn credit or feedback, with the key first.
Speller = Callable[[Sequence[str], Sequence[ListAnswer]], list[Alternative]]

_SEPARATORS = (", ", ",", " ", "; ", ";")
_MOST_MIXED = 7  # labels: each one more doubles the spellings


def spelled_out(labels: Sequence[str], answers: Sequence[ListAnswer]) -> list[Alternative]:
    """Every spelling in full. In the key, each comma may or may not have a space after it."""
    key = answers[0]
    *firsts, last = [labels[at] for at in key.positions] or [NONE_OF_THESE]
    gaps = product((", ", ","), repeat=len(firsts)) if len(firsts) < _MOST_MIXED else ()
    mixed = [_spelled("".join(map(operator.add, firsts, each)) + last, key) for each in gaps]
    return _distinct([*_evenly(labels, answers, _SEPARATORS), *mixed])


def with_wildcards(labels: Sequence[str], answers: Sequence[ListAnswer]) -> list[Alternative]:
    """For Moodle, where a star stands for any text and the first pattern that fits counts.

    A star could hide more labels, so patterns that earn nothing come first and catch those.
    """
    pairs = list(permutations([label.lower() for label in labels], 2))
    uses_every_label = all(len(each.positions) == len(labels) for each in answers)
    if uses_every_label and not any(a in b for a, b in pairs):
        return [*_evenly(labels, answers[:1], [", "]), *_any_separators(labels, answers)]
    if any(b.endswith(a) for a, b in pairs):  # a star before 1 would let 11 pass for it
        return spelled_out(labels, answers)
    evenly = _evenly(labels, answers[:1], [", "]) + _evenly(labels, answers, [" ", "; ", ";"])
    return _distinct([*evenly, *_any_spaces(labels, answers)])


def _any_separators(labels: Sequence[str], answers: Sequence[ListAnswer]) -> Iterator[Alternative]:
    """Every answer has every label, so only a repeated one could hide."""
    yield from (Alternative(f"*{label}*{label}*", NOTHING) for label in labels)
    yield from (_spelled("*" + "*".join(labels[at] for at in each.positions) + "*", each) for each in answers)


def _any_spaces(labels: Sequence[str], answers: Sequence[ListAnswer]) -> Iterator[Alternative]:
    """A label that is not followed by a comma is refused, and so is one comma too many."""
    yield from (Alternative(f"*{label} *", NOTHING) for label in labels)
    yield Alternative("*;*", NOTHING)
    for length in sorted({len(each.positions) for each in answers} - {0, 1}, reverse=True):
        yield Alternative("*" + ",*" * length, NOTHING)
        for each in (each for each in answers if len(each.positions) == length):
            yield _spelled(",*".join(labels[at] for at in each.positions), each)


def _evenly(labels: Sequence[str], answers: Sequence[ListAnswer], separators: Sequence[str]) -> list[Alternative]:
    """Each answer with one separator throughout. Single letters may also be run together."""
    if all(len(label) == 1 for label in labels):
        separators = [*separators, ""]
    return [
        _spelled(separator.join(labels[at] for at in each.positions) or NONE_OF_THESE, each)
        for each in answers
        for separator in separators
    ]


def _distinct(spellings: Sequence[Alternative]) -> list[Alternative]:
    """A platform stops at the first spelling that fits, so a repeat would never be reached."""
    first: dict[str, Alternative] = {}
    for each in spellings:
        first.setdefault(each.text, each)
    return list(first.values())


def _spelled(text: str, answer: ListAnswer) -> Alternative:
    return Alternative(text, answer.credit, answer.feedback)
