"""Dealing out questions for a study document: evenly over the topics, and never the same one twice."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from regquiz.authoring.bank import Family
from regquiz.authoring.drawing import Drawer, generator
from regquiz.errors import RegquizError
from regquiz.model.paper import Question
from regquiz.render import views
from regquiz.render.documents import lay_out, suffix_of
from regquiz.store.outputs import Output

MOST_QUESTIONS = 200
_REPEATS = 60  # in a row, after which a family is taken to have nothing new
_TEACHING_ORDER = ("objective", "ridge", "lasso", "units", "choosing", "bias-variance", "other-models")


@dataclass(frozen=True)
class Booklet:
    """A study document. `notes` are questions with no parts. `wanted` is more than it holds if the bank ran out."""

    form: Literal["sheet", "qa"]
    seed: str
    questions: Sequence[Question]
    wanted: int
    notes: Sequence[Question] = ()
    advice: Sequence[str] = ()  # for whoever made it, and not printed in it

    @property
    def shortfall(self) -> str:
        held = len(self.questions)
        if held == self.wanted:
            return ""
        return f"The bank gave only {held} of the {self.wanted} different questions asked for."

    def render(self, suffix: str) -> bytes:
        if self.form == "sheet":
            return lay_out(views.revision_sheet(self.notes, self.questions, self.seed, self.shortfall), suffix)
        return lay_out(views.questions_and_answers(self.questions, self.seed, self.shortfall), suffix)

    def save(self, output: Output) -> None:
        """As HTML, Markdown or PDF, by the extension."""
        output.write(self.render(suffix_of(output.path)))


def document_output(path: str | Path, purpose: str, force: bool, *, solutions: bool = True) -> Output:
    """Where a study document goes. A wrong extension or place is refused now, before any question is drawn."""
    suffix_of(Path(path))
    return Output(Path(path), purpose, force, for_students=not solutions)


def require_count(count: int) -> None:
    if not 1 <= count <= MOST_QUESTIONS:
        raise RegquizError(f"the count must be from 1 to {MOST_QUESTIONS}, not {count}.")


def topic_rank(topic: str) -> tuple[int, str]:
    """Sorts the bundled topics as they are taught, and an instructor's own after them."""
    return (_TEACHING_ORDER.index(topic) if topic in _TEACHING_ORDER else len(_TEACHING_ORDER)), topic


class Dealer:
    def __init__(self, purpose: str, seed: str) -> None:
        self._purpose, self._seed = purpose, seed
        self._drawers: dict[str, Drawer] = {}
        self._seen: set[str] = set()
        self._spent: set[str] = set()
        self._draws: Counter[str] = Counter()
        self._uses: Counter[str] = Counter()
        self._topics: Counter[str] = Counter()

    def drawer(self, family: Family) -> Drawer:
        if family.id not in self._drawers:
            self._drawers[family.id] = Drawer(family)
        return self._drawers[family.id]

    def shuffled(self, families: Iterable[Family]) -> list[Family]:
        return sorted(families, key=lambda family: generator(self._purpose, self._seed, family.id).random())

    def deal(self, families: Sequence[Family], suits: Callable[[Family], bool] = lambda _: True) -> Question | None:
        """From the least used family, and among those the least used topic. Ties go to the earlier in `families`."""
        for family in sorted(families, key=lambda each: (self._uses[each.id], self._topics[each.topic])):
            if family.id not in self._spent and suits(family) and (question := self._unseen(family)):
                self._uses[family.id] += 1
                self._topics[family.topic] += 1
                return question
        return None

    def _unseen(self, family: Family) -> Question | None:
        # A repeat needs a label of its own, since that names its data file.
        label = f"{family.id}_{self._uses[family.id] + 1}" if self._uses[family.id] else family.id
        for _ in range(_REPEATS):
            seed = f"{self._seed}/{self._draws[family.id]}" if self._draws[family.id] else self._seed
            self._draws[family.id] += 1
            question = self.drawer(family).study(seed, label=label).question
            if question.fingerprint() not in self._seen:
                self._seen.add(question.fingerprint())
                return question
        self._spent.add(family.id)
        return None
