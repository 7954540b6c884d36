"""A revision sheet or Q&A document once its questions are drawn, and where it may be written."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from regquiz.errors import RegquizError
from regquiz.model.paper import Question
from regquiz.render import views
from regquiz.render.documents import lay_out, suffix_of
from regquiz.store.outputs import Output

MOST_QUESTIONS = 200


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
