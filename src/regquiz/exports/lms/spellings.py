"""The ways of typing a list of labels that a platform should accept. Platforms only compare text."""

from collections.abc import Callable, Iterator, Sequence
from itertools import permutations, product

from regquiz.exports.lms.tasks import Alternative, Listing
from regquiz.kinds import NONE_OF_THESE, NOTHING

# Takes every label, and the answers that earn credit or feedback, with the key first.
Speller = Callable[[Sequence[str], Sequence[Listing]], list[Alternative]]

_SEPARATORS = (", ", ",", " ", "; ", ";")
_MOST_MIXED = 7  # labels: each one more doubles the spellings


def spelled_out(labels: Sequence[str], listings: Sequence[Listing]) -> list[Alternative]:
    """In the key, each comma may or may not have a space after it."""
    key = listings[0]
    *firsts, last = [labels[at] for at in key.positions] or [NONE_OF_THESE]
    gaps = product((", ", ","), repeat=len(firsts)) if len(firsts) < _MOST_MIXED else ()
    mixed = [_spelled("".join(map(str.__add__, firsts, each)) + last, key) for each in gaps]
    return list(dict.fromkeys([*_evenly(labels, listings, _SEPARATORS), *mixed]))


def with_wildcards(labels: Sequence[str], listings: Sequence[Listing]) -> list[Alternative]:
    """For Moodle, where a star stands for any text and the first pattern that fits counts.

    A star could hide more labels, so patterns that earn nothing come first and catch those.
    """
    pairs = list(permutations([label.lower() for label in labels], 2))
    if all(len(each.positions) == len(labels) for each in listings) and not any(a in b for a, b in pairs):
        return [*_evenly(labels, listings[:1], [", "]), *_any_separators(labels, listings)]
    if any(b.endswith(a) for a, b in pairs):
        return spelled_out(labels, listings)
    evenly = _evenly(labels, listings[:1], [", "]) + _evenly(labels, listings, [" ", "; ", ";"])
    return list(dict.fromkeys([*evenly, *_any_spaces(labels, listings)]))


def _any_separators(labels: Sequence[str], listings: Sequence[Listing]) -> Iterator[Alternative]:
    """Every answer has every label, so only a repeated one could hide."""
    yield from (Alternative(f"*{label}*{label}*", NOTHING) for label in labels)
    yield from (_spelled("*" + "*".join(labels[at] for at in each.positions) + "*", each) for each in listings)


def _any_spaces(labels: Sequence[str], listings: Sequence[Listing]) -> Iterator[Alternative]:
    """A label that is not followed by a comma is refused, and so is one comma too many."""
    yield from (Alternative(f"*{label} *", NOTHING) for label in labels)
    yield Alternative("*;*", NOTHING)
    for length in sorted({len(each.positions) for each in listings} - {0, 1}, reverse=True):
        yield Alternative("*" + ",*" * length, NOTHING)
        for each in (each for each in listings if len(each.positions) == length):
            yield _spelled(",*".join(labels[at] for at in each.positions), each)


def _evenly(labels: Sequence[str], listings: Sequence[Listing], separators: Sequence[str]) -> list[Alternative]:
    if all(len(label) == 1 for label in labels):
        separators = [*separators, ""]
    return [
        _spelled(separator.join(labels[at] for at in each.positions) or NONE_OF_THESE, each)
        for each in listings
        for separator in separators
    ]


def _spelled(text: str, listing: Listing) -> Alternative:
    return Alternative(text, listing.credit, listing.feedback)
