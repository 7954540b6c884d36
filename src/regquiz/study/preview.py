"""Looking at the bank: one variant with its solution, or a gallery of every family."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from regquiz.authoring.bank import Bank
from regquiz.authoring.conventions import GivenConvention
from regquiz.authoring.drawing import Drawer, seed_or_new
from regquiz.errors import RegquizError
from regquiz.exams.own_data import read_dataset
from regquiz.kinds import Mark
from regquiz.model import codec
from regquiz.model.marking import mark_question, right_answers
from regquiz.model.paper import Question
from regquiz.render import html, markdown, views
from regquiz.render.blocks import Document
from regquiz.render.documents import lay_out, suffix_of
from regquiz.study.booklet import document_output


@dataclass(frozen=True)
class Preview:
    """One variant. It prints as Markdown, and displays itself in Jupyter."""

    question: Question
    seed: str
    solutions: bool = True

    @property
    def answers(self) -> dict[str, str]:
        """The right answer for each box."""
        return right_answers(self.question)

    def mark(self, **typed: object) -> dict[str, Mark]:
        """Mark answers given by part name, with a list for a part that has several boxes."""
        parts = {part.name: part for part in self.question.parts}
        answers: dict[str, str] = {}
        for name, text in typed.items():
            texts = [str(each) for each in text] if isinstance(text, list | tuple) else [str(text)]
            if name not in parts or len(texts) != parts[name].box_count:
                wanted = ", ".join(f"{part.name} ({part.box_count})" for part in parts.values())
                raise RegquizError(f"{name!r} does not fit. The parts, with their numbers of boxes, are: {wanted}.")
            answers |= zip(self.question.boxes(parts[name]), texts, strict=True)
        return dict(zip(parts, mark_question(self.question, answers), strict=True))

    def save(self, path: str | Path, *, force: bool = False) -> None:
        """As HTML, Markdown or PDF, by the extension."""
        output = document_output(path, "preview", force, solutions=self.solutions)
        output.write(lay_out(self._document, suffix_of(output.path)))

    def json(self) -> str:
        fields = {name: getattr(self.question, name) for name in self.question.__struct_fields__}
        return codec.encode(fields | {"seed": self.seed, "answers": self.answers}).decode()

    def __str__(self) -> str:
        return markdown.render("markdown/document.md", embed_figures=False, document=self._document)

    def __repr__(self) -> str:
        return f"<Preview of {self.question.id}, seed {self.seed}>"

    def _repr_html_(self) -> str:
        page = html.render("html/document.html", document=self._document)
        return html.render("html/notebook.html", title=self.question.title, page=page)

    @property
    def _document(self) -> Document:
        return views.preview(self.question.id, [self.question], self.seed, self.solutions)


def show(
    question_id: str,
    seed: str | int | None = None,
    *,
    banks: Iterable[str | Path] = (),
    convention: GivenConvention = "default",
    solutions: bool = True,
    data: str | Path | None = None,
    target: str = "",
    exam: bool = False,
) -> Preview:
    """One variant of a family. `data` and `target` try a data question on a table of your own.

    Pooled options come from revision's half, or with `exam` from the half that exams use.
    """
    drawer = Drawer(Bank(banks, convention)[question_id], read_dataset(Path(data), target)[0] if data else None)
    if data and not drawer.takes_data:
        raise RegquizError(f"{question_id} makes its own numbers and cannot use a data file.")
    seed = seed_or_new(seed)
    return Preview(drawer.study(seed, half="exam" if exam else "revision").question, seed, solutions)


def gallery(
    out: str | Path,
    *,
    topics: Iterable[str] = (),
    seed: str | int | None = None,
    banks: Iterable[str | Path] = (),
    convention: GivenConvention = "default",
    solutions: bool = True,
    exam: bool = False,
    force: bool = False,
) -> str:
    """Write one variant of every family. `exam` is as for `show`. Returns the seed."""
    output, seed = document_output(out, "gallery", force, solutions=solutions), seed_or_new(seed)
    families = Bank(banks, convention).in_topics(topics)
    questions = [Drawer(family).study(seed, half="exam" if exam else "revision").question for family in families]
    output.write(lay_out(views.preview("Question gallery", questions, seed, solutions), suffix_of(output.path)))
    return seed
