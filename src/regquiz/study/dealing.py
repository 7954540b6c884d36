"""Dealing out questions for a study document: evenly over the topics, and never the same one twice."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from regquiz.authoring.bank import Family
from regquiz.authoring.drawing import Drawer, generator
from regquiz.model.paper import Question

_MOST_REPEATS = 60  # After so many repeated variants in a row, a family is taken to have nothing new.
_TEACHING_ORDER = ("objective", "ridge", "lasso", "units", "choosing", "bias-variance", "other-models")


def topic_rank(topic: str) -> tuple[int, str]:
    """Sorts the bundled topics as they are taught, and an instructor's own after them."""
    return (_TEACHING_ORDER.index(topic) if topic in _TEACHING_ORDER else len(_TEACHING_ORDER)), topic


class Dealer:
    """Remembers what it has dealt. `purpose` and `seed` decide the order of the families."""

    def __init__(self, purpose: str, seed: str) -> None:
        self._purpose, self._seed = purpose, seed
        self._drawers: dict[str, Drawer] = {}
        self._fingerprints: set[str] = set()  # of the questions dealt
        self._exhausted: set[str] = set()  # families with nothing new to give
        self._drawn_by_family: Counter[str] = Counter()  # including the repeats that were discarded
        self._dealt_by_family: Counter[str] = Counter()
        self._dealt_by_topic: Counter[str] = Counter()

    def drawer(self, family: Family) -> Drawer:
        if family.id not in self._drawers:
            self._drawers[family.id] = Drawer(family)
        return self._drawers[family.id]

    def shuffled(self, families: Iterable[Family]) -> list[Family]:
        return sorted(families, key=lambda family: generator(self._purpose, self._seed, family.id).random())

    def deal(self, families: Sequence[Family], suits: Callable[[Family], bool] = lambda _: True) -> Question | None:
        """From the least used family, and among those the least used topic. Ties go to the earlier in `families`."""
        for family in sorted(families, key=self._times_dealt):
            if family.id not in self._exhausted and suits(family) and (question := self._new_variant(family)):
                self._dealt_by_family[family.id] += 1
                self._dealt_by_topic[family.topic] += 1
                return question
        return None

    def _times_dealt(self, family: Family) -> tuple[int, int]:
        return self._dealt_by_family[family.id], self._dealt_by_topic[family.topic]

    def _new_variant(self, family: Family) -> Question | None:
        # A family's second question needs a label of its own, since that names its data file.
        dealt = self._dealt_by_family[family.id]
        label = f"{family.id}_{dealt + 1}" if dealt else family.id
        for _ in range(_MOST_REPEATS):
            drawn = self._drawn_by_family[family.id]
            self._drawn_by_family[family.id] += 1
            question = self.drawer(family).study(f"{self._seed}/{drawn}" if drawn else self._seed, label=label).question
            fingerprint = question.fingerprint()
            if fingerprint not in self._fingerprints:
                self._fingerprints.add(fingerprint)
                return question
        self._exhausted.add(family.id)
        return None
