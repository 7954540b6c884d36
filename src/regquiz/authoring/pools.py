"""Parts written wholly in Markdown: options sampled from a pool, and written answers with a rubric.

- [x] A true statement.           - [Ridge] An item to match.         - [1] The first step.
  > Its explanation.
- [ ] @zeros A false statement. At most one item tagged @zeros is shown.

A pool is dealt into two halves, one for exams and one for revision, so that revision cannot show an exam's items.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from string import ascii_uppercase
from typing import Literal, NamedTuple

from numpy.random import Generator

from regquiz.authoring.fairness import require
from regquiz.authoring.source import PoolKind, PoolSettings
from regquiz.decimals import exact
from regquiz.kinds import ChoiceKey, Criterion, Key, MatchingKey, Option, OrderingKey, SelectionKey, WrittenKey
from regquiz.kinds.options import printed_length
from regquiz.model.paper import Part

Half = Literal["exam", "revision"]

SHOWN_BY_DEFAULT = 5
SPARE_IN_A_HALF = 2  # items beyond those shown, without which a half's variants would be too much alike
MATCHING_OPTIONS = 5  # at least this many, where the pool has spare answers
_LENGTH_TRIES = 20

_ITEM = re.compile(r"\[(?P<mark>(?:\$[^$]*\$|[^\]$])*)\] +(?:@(?P<tag>[\w-]+) +)?(?P<text>.+)", re.DOTALL)
_WRITTEN_MARK = re.compile(r"^[-*] \[(<<.*?>>|.*?)\]", re.MULTILINE)


class PoolItem(NamedTuple):
    mark: str
    tag: str | None
    text: str
    explanation: str


@lru_cache(maxsize=512)
def read_items(text: str) -> tuple[PoolItem, ...]:
    before, *entries = re.split(r"^[-*] (?=\[)", text, flags=re.MULTILINE)
    if before.strip() or not entries:
        raise ValueError("write only items here, each starting with '- [ ]', '- [x]' or '- [label]'")
    return tuple(map(_read_item, entries))


@lru_cache(maxsize=4096)
def _read_item(entry: str) -> PoolItem:
    statement, *explanation = re.split(r"\n[ \t]*> ?", entry.strip())
    match = _ITEM.fullmatch(" ".join(statement.split()).replace("[]", "[ ]", 1))
    if not match:
        raise ValueError(f"the item {statement!r} needs a mark in brackets, then its text")
    mark = match["mark"].strip()
    return PoolItem("x" if mark == "X" else mark, match["tag"], match["text"], " ".join(explanation))


def written_part(name: str, rubric: str, settings: PoolSettings) -> Part:
    criteria = tuple(Criterion(Fraction(item.mark), item.text) for item in read_items(rubric))
    return Part(name, exact(settings.marks or sum(point.weight for point in criteria)), WrittenKey(criteria))


def pool_part(name: str, pool: str, source: str, settings: PoolSettings, half: Half, rng: Generator) -> Part:
    """`pool` is this variant's rendering of `source`."""
    whole = read_items(pool)
    kind = settings.kind or _kind(whole)
    count = len(whole) if kind == "ordering" or not settings.shuffle else min(SHOWN_BY_DEFAULT, len(whole))
    count = settings.show or count
    if count > len(whole) or count < 2:
        raise ValueError(f"the pool has {len(whole)} items, too few to show {max(count, 2)}")
    items = _on_offer(pool, source, kind, count)[half]
    mixed = [items[position] for position in rng.permutation(len(items))]
    key: Key
    if kind == "matching":
        key = _matching(mixed, count, settings.shuffle, whole, rng)
    elif kind == "ordering":
        steps = mixed[:count]
        order = sorted(range(count), key=lambda position: int(steps[position].mark))
        key = OrderingKey(options=_options(steps), answer=tuple(order))
    else:
        shown = _choice(items, count, rng) if kind == "choice" else _ticked_and_not(mixed, count, kind, rng)
        shown = [shown[at] for at in rng.permutation(count)] if settings.shuffle else sorted(shown, key=items.index)
        ticked = tuple(position for position, item in enumerate(shown) if item.mark)
        key = (ChoiceKey if kind == "choice" else SelectionKey)(options=_options(shown), answer=ticked)
    return Part(name, exact(settings.marks or (1 if kind == "choice" else 2)), key)


@lru_cache(maxsize=512)
def _on_offer(pool: str, source: str, kind: PoolKind, count: int) -> Mapping[Half, Sequence[PoolItem]]:
    """Each half's items. A pool that is too small to split serves both whole."""
    whole = read_items(pool)
    halves = deal(whole, source, kind)
    return halves if all(_stands_alone(each, count, kind) for each in halves.values()) else dict.fromkeys(halves, whole)


def deal(items: Sequence[PoolItem], source: str, kind: PoolKind) -> dict[Half, list[PoolItem]]:
    """The items with each mark go to the two halves in turn, and those with one tag stay together.

    An item's half depends only on the items above it, so it is the same in every variant and after more are added.
    """
    marks = _written_marks(source)
    if len(marks) != len(items):  # a loop or a condition made the items
        marks = [item.mark for item in items]
    halves: dict[Half, list[PoolItem]] = {"exam": [], "revision": []}
    exam_lead: Counter[str] = Counter()  # by mark, how many more items the exam's half has than revision's
    by_tag: dict[str | None, Half] = {}
    for item, written in zip(items, marks, strict=True):
        mark = "" if kind == "ordering" else written
        lead = exam_lead[mark] or exam_lead.total()
        half = by_tag.get(item.tag) or ("revision" if lead > 0 else "exam")
        if item.tag:
            by_tag[item.tag] = half
        exam_lead[mark] += 1 if half == "exam" else -1
        halves[half].append(item)
    return halves


def _written_marks(source: str) -> list[str]:
    """As the author typed them, since a mark that follows the numbers must not move its item between halves."""
    return [mark.strip().lower() for mark in _WRITTEN_MARK.findall(source)]


def _stands_alone(items: Sequence[PoolItem], count: int, kind: PoolKind) -> bool:
    """Whether these items alone make enough different variants."""

    def at_once(some: Sequence[PoolItem]) -> int:
        """How many can be shown together, since only one item with each tag may be."""
        return len({item.tag or item.text for item in some})

    if at_once(items) < count or len(items) < count + SPARE_IN_A_HALF:
        return False
    if kind in ("matching", "ordering"):
        return len({item.mark for item in items}) > 1
    true, false = at_once([item for item in items if item.mark]), at_once([item for item in items if not item.mark])
    return true >= 1 and false >= count if kind == "choice" else min(true, false) >= max(2, count // 2)


def _kind(items: Sequence[PoolItem]) -> PoolKind:
    marks = [item.mark for item in items]
    if set(marks) <= {"x", ""}:
        return "choice" if marks.count("x") == 1 else "selection"
    return "ordering" if all(mark.isdigit() for mark in marks) else "matching"


def _options(items: Sequence[PoolItem]) -> tuple[Option, ...]:
    return tuple(Option(ascii_uppercase[at], item.text, item.explanation) for at, item in enumerate(items))


def _clash(item: PoolItem, other: PoolItem) -> bool:
    return item.tag == other.tag if item.tag else item == other


def _take(candidates: Sequence[PoolItem], count: int, taken: list[PoolItem]) -> None:
    """Add the first `count` candidates that are new and share no tag with an item already taken."""
    wanted = len(taken) + count
    for item in candidates:
        if len(taken) == wanted:
            break
        if not any(_clash(item, other) for other in taken):
            taken.append(item)
    require(len(taken) == wanted, "the pool has too few items with different tags")


def _ticked_and_not(items: Sequence[PoolItem], count: int, kind: PoolKind, rng: Generator) -> list[PoolItem]:
    if strays := {item.mark for item in items} - {"x", ""}:
        raise ValueError(f"mark each option [x] or [ ], not {sorted(strays)}")
    true, false = [item for item in items if item.mark], [item for item in items if not item.mark]
    fewest, most = max(0, count - len(false)), min(count, len(true))
    if kind == "choice":
        if not fewest <= 1 <= most:
            raise ValueError(f"a choice of {count} needs one [x] item and {count - 1} [ ] items")
        ticked = 1
    else:
        # Every mixed count is equally likely, so the number of ticks is no clue.
        counts = range(max(fewest, 1), min(most, count - 1) + 1) or range(fewest, most + 1)
        ticked = counts[rng.integers(len(counts))]
    taken: list[PoolItem] = []
    _take(true, ticked, taken)
    _take(false, count - ticked, taken)
    return taken


def _choice(items: Sequence[PoolItem], count: int, rng: Generator) -> list[PoolItem]:
    """The right option's rank in length is drawn first, so that "the longest one" is no better than a guess."""
    rank = rng.integers(count)
    for _ in range(_LENGTH_TRIES if count < len(items) else 1):
        right, *wrong = _ticked_and_not([items[at] for at in rng.permutation(len(items))], count, "choice", rng)
        if sum(printed_length(item.text) < printed_length(right.text) for item in wrong) == rank:
            break
    return [right, *wrong]


def _matching(
    items: Sequence[PoolItem], count: int, shuffle: bool, written: Sequence[PoolItem], rng: Generator
) -> MatchingKey:
    marks = list(dict.fromkeys(item.mark for item in written))
    taken: list[PoolItem] = []
    left = list(items)
    for _ in range(count):
        # The answer is drawn before the item, so that a label with many items is not the best guess.
        open_marks = sorted({item.mark for item in left}, key=marks.index)
        require(open_marks, "the pool has too few items with different tags")
        wanted = open_marks[rng.integers(len(open_marks))]
        taken.append(next(item for item in left if item.mark == wanted))
        left = [item for item in left if not _clash(taken[-1], item)]
    used = {item.mark for item in taken}
    require(len(used) > 1, "every item has the same match")
    spare = [marks[at] for at in rng.permutation(len(marks)) if marks[at] not in used]
    offered = used | set(spare[: max(count, MATCHING_OPTIONS) - len(used)])
    order = rng.permutation(len(marks)) if shuffle else range(len(marks))
    answers = [marks[at] for at in order if marks[at] in offered]
    taken = [taken[at] for at in rng.permutation(count)]
    return MatchingKey(
        tuple(Option(str(number), item.text, item.explanation) for number, item in enumerate(taken, 1)),
        options=tuple(Option(ascii_uppercase[at], text) for at, text in enumerate(answers)),
        answer=tuple(answers.index(item.mark) for item in taken),
    )
