"""Read a choice, a selection or a sequence of a question's labels."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TypeVar

from regquiz.parsing.cleaning import clean, refuse_non_answers
from regquiz.parsing.labels import Element, Labels, exact_items, indexed
from regquiz.parsing.own_words import by_words
from regquiz.parsing.printing import text_latex
from regquiz.parsing.reading import MAX_CHARACTERS, DecimalMark, Reading, Unreadable, quoted
from regquiz.parsing.scalars import SMALL_NUMBERS, read_number

T = TypeVar("T")

_NOUN = r"(?:options?|answers?|choices?|letters?|statements?|features?|predictors?|variables?|coefficients?|columns?)"
_FILLER = re.compile(rf"{_NOUN}|the|is|are|only|just|both|and|also|plus|[,;&()\[\]\n]", re.IGNORECASE)
_THESE = rf"(?: of (?:them|these|those|the above|the {_NOUN})| (?:the )?{_NOUN})?"
_NONE = re.compile(
    rf"(?:none|neither){_THESE}|no {_NOUN}|nothing|(?:the )?(?:empty|null) set|empty|∅|ø|(?:set|c|list)?\( ?\)"
    r"|\{ ?\}|\[ ?\]|(?:character|integer)\(0\)",
    re.IGNORECASE,
)
_ALL = re.compile(rf"(?:all|every(?: ?one|thing)?){_THESE}", re.IGNORECASE)
_ALL_COUNTED = re.compile(rf"all (\w+){_THESE}", re.IGNORECASE)
_EXCEPT = re.compile(rf"{_ALL.pattern},? (?:except(?: for)?|but(?: not)?|apart from|other than|excluding):? ", re.I)
_PREAMBLE = re.compile(r"^(?:(?:(?:the |my |final )?answers?|ans|selected|order|ranking) ?[:=]|=)\s?", re.I)
_R_COUNT = re.compile(r"(?:^|\s)(?:#[#>] )?\[(\d{1,4})\](?:\s|(?=\"))")
_FROM_PYTHON = re.compile(r"(?:\b(?:array|\w*Index|tensor)\(\[|^\[(?=[\d\s,]*\]$))([\d\s,]+)\]")
_SET_NAME = re.compile(r"^[^\W\d_] ?= ?(?=[{\[(])")
_CONSTRUCTOR = re.compile(r"^(?:c(?=\(.+\)$)|(?:np\.)?array(?=\()|set(?=\(.+\))|Index(?=\())|, dtype=[^()]+(?=\)$)")
_THROUGH = ("-", "to", "through", "thru", "..", "...")
_ONWARDS = re.compile(r"then|first|next|last|finally|followed|by|before|[-=]*>|[→-]", re.IGNORECASE)
_GIVEN_TWICE = "an option is given twice: one of them may be a slip for another"
_PAIRING = (":", "=", ".", "-", "→", "->", "=>")


def read_choice(
    text: str, labels: Sequence[str], decimal: DecimalMark = "auto", words: Sequence[str] = ()
) -> Reading[int]:
    """The position of the one option given. `words` are what the paper prints beside each label."""
    if text in labels:
        return _reading(labels.index(text), text)
    positions = _by_labels_or_words(text, labels, words, lambda: [_chosen(text, labels, decimal)], most=1)
    return _reading(positions[0], labels[positions[0]])


def _by_labels_or_words(
    text: str,
    labels: Sequence[str],
    words: Sequence[str],
    by_labels: Callable[[], list[int]],
    any_order: bool = False,
    most: int = 0,
) -> list[int]:
    """Reads the text as labels, and as options' own words. If both readings succeed, they must agree.

    An option whose words are "both" or "none of these" is such a case.
    """
    worded = by_words(text, tuple(labels), tuple(words), most or len(labels)) if any(words) else []
    try:
        labelled = by_labels()
    except Unreadable:
        if worded:
            return worded
        raise
    if worded and worded != labelled and not (any_order and sorted(worded) == labelled):
        raise Unreadable(f"{quoted(text)} could be an option's own words, or name other options: give the labels")
    return labelled


def _chosen(text: str, labels: Sequence[str], decimal: DecimalMark) -> int:
    known = indexed(tuple(labels))
    if known.values:  # one option is wanted, so the comma of 0,1 parts nothing
        with suppress(Unreadable):
            value, *rest = set(read_number(text, decimal).value)
            if not rest and len(known.values.get(value, ())) == 1:
                (position,) = known.values[value]
                return position
    chosen = set(_positions(_items(_prepared(text), known, decimal), known, text))
    if len(chosen) > 1:
        raise Unreadable("more than one option is given where one is wanted")
    return chosen.pop()


def read_selection(
    text: str, labels: Sequence[str], decimal: DecimalMark = "auto", words: Sequence[str] = ()
) -> Reading[frozenset[int]]:
    """The positions of the labels given; "none" is the empty set."""
    if text == "none" and text in labels:
        raise Unreadable("“none” could be the option of that name or no option at all")
    given = [] if text == "none" else _exact(text, labels)
    if given is None:
        given = _by_labels_or_words(
            text, labels, words, lambda: sorted(_selected(text, indexed(tuple(labels)), decimal)), any_order=True
        )
        if len(set(given)) < len(given):
            raise Unreadable(_GIVEN_TWICE)
    chosen = frozenset(given)
    return _reading(chosen, "; ".join(labels[at] for at in sorted(chosen)) or "none")


def read_sequence(
    text: str, labels: Sequence[str], length: int, decimal: DecimalMark = "auto", words: Sequence[str] = ()
) -> Reading[tuple[int, ...]]:
    """The positions of `length` labels in the order given, or by their numbers in "1-B 2-A". Labels may repeat."""
    order = _exact(text, labels)
    if order is None:
        order = _by_labels_or_words(
            text, labels, words, lambda: _ordered(text, indexed(tuple(labels)), length, decimal)
        )
    if len(order) != length:
        raise Unreadable(f"{length} labels are wanted, but the answer has {len(order)}")
    return _reading(tuple(order), "; ".join(labels[at] for at in order))


def _ordered(text: str, known: Labels, length: int, decimal: DecimalMark) -> list[int]:
    items = _items(_prepared(text), known, decimal, any_letters=True)
    if "<" in items:
        raise Unreadable("“<” leaves it unclear which end comes first: list them with commas, in the order asked")
    onwards = [item for item in items if isinstance(item, int) or not _ONWARDS.fullmatch(item)]
    order = _by_number(items, length) or _positions(onwards, known, text)
    _check_order_words(items)
    return order


def _check_order_words(items: list[Element]) -> None:
    """In "A, C, B first" the words overrule the order of writing."""
    for at, item in enumerate(items):
        word = str(item).lower()
        if (word == "first" and at > 1) or (word in ("last", "finally") and at < len(items) - 2):
            raise Unreadable(f"{quoted(word)} is out of place: list them in the order asked")


def _reading(value: T, text: str) -> Reading[T]:
    return Reading(value, text, text_latex(text))


def _exact(text: str, labels: Sequence[str]) -> list[int] | None:
    fits = len(text) <= MAX_CHARACTERS + sum(len(label) + 2 for label in labels)
    return exact_items(text, labels) if fits else None


def _prepared(text: str) -> str:
    text = _without_r_counts(_SET_NAME.sub("", _PREAMBLE.sub("", clean(text))))
    if not text:
        raise Unreadable("there is no answer to read")
    return text


def _without_r_counts(text: str) -> str:
    """R begins each line of a printout with the number of its first entry, in square brackets."""
    before, *rest = _R_COUNT.split(text)
    entries: list[str] = []
    for count, line in zip(rest[::2], rest[1::2], strict=True):
        if int(count) != len(entries) + 1 or "[" in line or not line.strip():
            return text
        entries += re.findall(r'"[^"]*"|\S+', line)
    return " ".join(entries) if entries and not before else text


def _check_numbers(text: str, known: Labels) -> None:
    """Refuse a printout whose bare numbers cannot safely be taken for x1, x2 and so on."""
    if (printed := _FROM_PYTHON.search(text)) and str(len(known.labels)) not in re.findall(r"\d+", printed[1]):
        raise Unreadable(f"Python counts from 0, so {quoted(text)} could be one out: give the options' names")
    if re.search(r"\[\d+\]\s*\d|\[1\]\s*\"", text):
        raise Unreadable("the numbers in square brackets could be options, or count the entries of a printout")


def _selected(typed: str, known: Labels, decimal: DecimalMark) -> set[int]:
    text = _prepared(typed)
    everything = set(range(len(known.labels)))
    word = text.strip("(){}[]") or text
    if not any(word.lower() == label.lower() for label in known.labels):
        if _NONE.fullmatch(text) or _NONE.fullmatch(word):
            return set()
        if _ALL.fullmatch(text) or (text.lower() == "both" and len(everything) == 2):
            return everything
    counted = _ALL_COUNTED.fullmatch(text)
    if counted and SMALL_NUMBERS.get(counted[1].lower(), counted[1]) == str(len(everything)):
        return everything
    excepted = _EXCEPT.match(text)
    items = _items(text[excepted.end() :] if excepted else text, known, decimal)
    positions = _positions(_with_ranges(items, known), known, typed)
    if len(set(positions)) < len(positions):
        raise Unreadable(_GIVEN_TWICE)
    return everything - set(positions) if excepted else set(positions)


def _items(text: str, known: Labels, decimal: DecimalMark, any_letters: bool = False) -> list[Element]:
    """Labels and the signs that matter between them, with "ACD" spelled out."""
    if known.numbered:
        _check_numbers(text, known)
    if known.lettered:
        text = re.sub(r"(?<=[A-Za-z])\.\s", " ", text)
    try:
        found = known.items(_CONSTRUCTOR.sub("", text) or text, decimal)
    except Unreadable:
        refuse_non_answers(text)
        raise
    letters = {label.lower(): at for at, label in enumerate(known.labels)} if known.lettered else {}
    items: list[Element] = []
    for item in found:
        if isinstance(item, int):
            items.append(item)
        elif _FILLER.fullmatch(item):
            continue
        elif len(letters) == len(known.labels) and set(item.lower()) <= set(letters):
            # "bad" and "face" are words; "acd" and "DCA" are not.
            spelled = any_letters or item.isupper() or len(item) == 2 or sorted(item.lower()) == list(item.lower())
            items += [letters[letter] for letter in item.lower()] if spelled else [item]
        else:
            items.append(item)
    return items


def _position(item: Element, known: Labels) -> Element:
    numbers = [str(number) for number in range(1, len(known.labels) + 1)]
    return int(item) - 1 if known.numbered and item in numbers else item


def _positions(items: list[Element], known: Labels, typed: str) -> list[int]:
    positions = []
    for item in items:
        position = _position(item, known)
        if isinstance(position, str):
            refuse_non_answers(clean(typed))
            raise Unreadable(f"{quoted(typed)} holds something other than the options {', '.join(known.labels)}")
        positions.append(position)
    if not positions:
        raise Unreadable(f"{quoted(typed)} names none of the options {', '.join(known.labels)}")
    return positions


def _with_ranges(items: list[Element], known: Labels) -> list[Element]:
    """Fill in "x1-x3" and "A to C", for labels that have an order of their own, and drop the + of "x1 + x3"."""
    items = [_position(item, known) for item in items if item != "+"]
    if not (known.numbered or (known.lettered and list(known.labels) == sorted(known.labels))):
        return items
    filled: list[Element] = []
    for at, item in enumerate(items):
        first, last = (items[at - 1], items[at + 1]) if 0 < at < len(items) - 1 else ("", "")
        chained = any(sign in _THROUGH for sign in items[at + 2 : at + 3])  # A-C-D is a list, not two ranges
        if item in _THROUGH and isinstance(first, int) and isinstance(last, int) and first < last and not chained:
            filled += range(first + 1, last)
        else:
            filled.append(item)
    return filled


def _by_number(items: list[Element], length: int) -> list[int]:
    """The labels of "2-A 1-B" in the order of their numbers, or nothing if the text is not of that form."""
    items = [item for item in items if item not in _PAIRING]
    numbers = [str(number) for number in range(1, length + 1)]
    for places, labels in ((items[::2], items[1::2]), (items[1::2], items[::2])):
        pairs = {place: label for place, label in zip(places, labels, strict=False) if isinstance(label, int)}
        if len(items) == 2 * length and set(pairs) == set(numbers):
            return [pairs[number] for number in numbers]
    return []
