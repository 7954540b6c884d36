"""What each platform's writer provides: how it asks each thing, and how it writes items and files."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, partial
from typing import IO, ClassVar, NamedTuple

from jinja2 import Environment

from regquiz.decimals import to_places
from regquiz.errors import RegquizError
from regquiz.exports.lms import decoys
from regquiz.exports.lms.bands import plain
from regquiz.exports.lms.numbers import NumberTasks
from regquiz.exports.lms.options import OptionTasks, SelectionTasks, option_text
from regquiz.exports.lms.pages import LmsPage
from regquiz.exports.lms.tasks import Change, Form, QuizItem, Task
from regquiz.kinds import FormulaKey, TableKey, VectorKey
from regquiz.model.exam import Settings
from regquiz.model.paper import Part, Question
from regquiz.render.templates import fill, new_environment

_NOT_XML = [chr(code) for code in (*range(0x20), 0xFFFE, 0xFFFF) if chr(code) not in "\t\n\r"]


ItemXml = tuple[str, dict[str, bytes]]  # an item's XML, and the files that go beside it


class ItemPlace(NamedTuple):
    """An item's place in the quiz. Groups count from 0, and a group's variants from 1."""

    group: int
    variant: int


class WrittenItem(NamedTuple):
    """An item as its template wrote it. `files` go beside it in a package."""

    group: int
    identifier: str
    xml: bytes
    files: dict[str, bytes]


@dataclass(frozen=True)
class Group:
    """A place in the quiz. The platform deals each student one of its items."""

    title: str
    marks: Fraction


@dataclass(frozen=True)
class Quiz:
    """`identifier` differs between builds, so that importing one never mixes with or overwrites another."""

    identifier: str
    settings: Settings
    groups: Sequence[Group]
    templates: tuple[str, ...] = ()

    @property
    def marks(self) -> Fraction:
        return sum((group.marks for group in self.groups), Fraction(0))


class Writer(ABC):
    name: ClassVar[str]  # the platform's, for messages
    suffix: ClassVar[str]  # of the file that it writes
    folder: ClassVar[str]  # of its templates
    page: ClassVar[type[LmsPage]]
    number_tasks: ClassVar[type[NumberTasks]] = NumberTasks

    # Asking. Where there are several forms, the closest to the paper comes first, and the last always works.

    def choice(self, options: OptionTasks) -> Task:
        return options.choices()

    def matching(self, options: OptionTasks) -> Task:
        task = options.choices(options.key.how_to_answer(), labels_only=True)
        if any(mistake.credit for mistake in options.part.mistakes):
            return task.noting("each item of a named mistake earns its part marks alone, whatever the other items are")
        return task

    def formula(self, part: Part, key: FormulaKey, seed: str) -> Task:
        return decoys.formula_choice(part, key, seed, self.name)

    @abstractmethod
    def table(self, numbers: NumberTasks, key: TableKey) -> Task: ...

    @abstractmethod
    def vector_forms(self, numbers: NumberTasks, key: VectorKey) -> list[Form]: ...

    @abstractmethod
    def ordering(self, options: OptionTasks) -> Task: ...

    @abstractmethod
    def selection_forms(self, options: SelectionTasks) -> list[Form]: ...

    @abstractmethod
    def items(self, question: Question, tasks: Sequence[Task]) -> list[QuizItem]:
        """Gathers one variant's tasks into what the platform draws as questions."""

    # Differences from the papers, apart from those that the tasks note.

    def item_changes(self, items: Sequence[QuizItem]) -> Iterable[Change]:
        return ()

    def settings_changes(self, settings: Settings) -> Iterable[Change]:
        return ()

    def _split(self, items: Sequence[QuizItem], reason: str) -> Iterator[Change]:
        """The change to report if one question has become several items."""
        if len(items) > 1:
            text = (
                f"is {len(items)} {self.name} questions, since {reason}. Each is drawn separately, so it repeats its"
                " own variant's data and earlier parts. Allow for the extra time."
            )
            yield Change(text, items[0].question.label)

    # Writing.

    def write_items(self, quiz: Quiz, items: Sequence[QuizItem], first_group: int, variant: int) -> list[WrittenItem]:
        """One variant's items, which go to consecutive groups."""
        question, written = items[0].question, []
        environment, page = _environment(type(self), quiz.templates), self.page(question)
        for group, item in enumerate(items, first_group):
            identifier = f"{quiz.identifier}_q{group + 1}_v{variant}"
            title = " ".join(filter(None, [question.label, item.name, f"v{variant:03}"]))
            render = partial(
                fill, environment, f"{self.folder}/item.xml", item=item, identifier=identifier, title=title
            )
            try:
                xml, files = self._item_xml(item, ItemPlace(group, variant), page, render)
                written.append(WrittenItem(group, identifier, _checked(xml), files))
            except RegquizError as error:
                raise RegquizError(f"{question.label}: {error}") from None
        return written

    @abstractmethod
    def write_quiz(self, quiz: Quiz, items: Iterable[WrittenItem], stream: IO[bytes], scratch: IO[bytes]) -> None:
        """Write the whole file to `stream`. The items may come in any order, and can wait in `scratch`."""

    def _item_xml(self, item: QuizItem, place: ItemPlace, page: LmsPage, render: Callable[..., str]) -> ItemXml:
        """`render` fills the item's template. All of a variant's items share `page`, and so its files."""
        return render(page=page), page.files

    @classmethod
    def filters(cls) -> dict[str, Callable[..., object]]:
        """The filters that its templates use, beyond those of every template."""
        return {"option_text": option_text, "plain": plain, "points": _points, "points_per_mark": lambda item: 1}

    def _document(self, quiz: Quiz, name: str, **context: object) -> Iterator[bytes]:
        """A template that concerns the whole quiz, in pieces, since it may list every item."""
        template = _environment(type(self), quiz.templates).get_template(f"{self.folder}/{name}")
        stream = template.stream(quiz=quiz, **context)
        stream.enable_buffering(20)
        return map(_checked, stream)


def _checked(xml: str) -> bytes:
    """Encoded, unless it has a character that XML forbids."""
    if found := [xml.index(character) for character in _NOT_XML if character in xml]:
        near = xml[max(0, found[0] - 20) : found[0] + 21]
        raise RegquizError(
            f"XML cannot hold the control character in {near!r}. Remove it: a lone backslash in a Python or TOML"
            " string is the usual cause."
        )
    return xml.encode()


def _points(marks: Fraction) -> str:
    return str(marks) if marks.denominator == 1 else to_places(marks, 10).rstrip("0").rstrip(".")


@cache
def _environment(writer: type[Writer], folders: tuple[str, ...]) -> Environment:
    environment = new_environment(writer.__name__, folders, autoescape=True)
    environment.filters.update(writer.filters())
    return environment
