"""From a frozen question to a platform's items. Each kind of answer is given its forms here, and nowhere else.

A form is one way to ask a part, and gives a task. A part's forms are tried in order, and the first that the platform
would mark as regquiz does is taken. The last always works.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import assert_never

from regquiz.exports.lms import bands
from regquiz.exports.lms.options import OptionTasks, SelectionTasks
from regquiz.exports.lms.tasks import Change, EssayBox, Form, QuizItem, Task
from regquiz.exports.lms.writer import Writer
from regquiz.kinds import (
    ChoiceKey,
    CodeKey,
    FormulaKey,
    MatchingKey,
    NumberKey,
    OrderingKey,
    SelectionKey,
    TableKey,
    VectorKey,
    WrittenKey,
)
from regquiz.model.paper import Part, Question

_NO_FOLLOW_THROUGH = "no follow-through: it is marked against the key, whatever was answered before"


def forms_to_skip(question: Question, writer: Writer) -> tuple[int, ...]:
    """For each part, how many of its forms fail for this variant before one works."""
    if not any(isinstance(part.key, VectorKey | SelectionKey) for part in question.parts):
        return (0,) * len(question.parts)  # other kinds have one form
    return tuple(map(_first_that_works, _forms(question, writer)))


def adapt(question: Question, writer: Writer, skipped: Sequence[int] = ()) -> list[QuizItem]:
    """`skipped` says how many of each part's forms to pass over, because they fail for some other variant."""
    by_part = _forms(question, writer)
    if skipped:
        by_part = [forms[count:] for forms, count in zip(by_part, skipped, strict=True)]
    tasks = [next(task for form in forms if (task := form())) for forms in by_part]
    return writer.items(question, tasks)


def changes(items: Sequence[QuizItem], writer: Writer) -> Iterator[Change]:
    """How these items of one variant differ from the paper."""
    question = items[0].question
    for task in (task for item in items for task in item.tasks):
        texts = (*task.changes, _NO_FOLLOW_THROUGH) if task.part.key.carry_rules else task.changes
        yield from (Change(f"{text}.", question.label, question.letter(task.part.name)) for text in texts)
    yield from writer.item_changes(items)


def _first_that_works(forms: Sequence[Form]) -> int:
    last = len(forms) - 1
    return next((at for at in range(last) if forms[at]()), last)


def _forms(question: Question, writer: Writer) -> list[list[Form]]:
    margins, seed = bands.margins(question), question.fingerprint()
    return [_part_forms(part, margins.get(part.name, ()), writer, seed + part.name) for part in question.parts]


def _part_forms(part: Part, margins: Sequence[Fraction], writer: Writer, seed: str) -> list[Form]:
    key = part.key
    match key:
        case NumberKey():
            return [lambda: writer.number_tasks(part, key, margins, seed).single(key)]
        case TableKey():
            return [lambda: writer.table(writer.number_tasks(part, key, margins, seed), key)]
        case CodeKey():
            forms = writer.vector_forms(writer.number_tasks(part, key, margins, seed), key)
            return [partial(_from_starter, form, key) for form in forms]
        case VectorKey():
            return writer.vector_forms(writer.number_tasks(part, key, margins, seed), key)
        case ChoiceKey():
            return [lambda: writer.choice(OptionTasks(part, key))]
        case MatchingKey():
            return [lambda: writer.matching(OptionTasks(part, key))]
        case OrderingKey():
            return [lambda: writer.ordering(OptionTasks(part, key))]
        case SelectionKey():
            return writer.selection_forms(SelectionTasks(part, key))
        case FormulaKey():
            return [lambda: writer.formula(part, key, seed)]
        case WrittenKey():
            return [lambda: Task(part, key.how_to_answer(), (EssayBox(),))]
        case _:
            assert_never(key)


def _from_starter(form: Form, key: CodeKey) -> Task | None:
    if not (task := form()):
        return None
    instruction = f"Write `{key.call.signature}` in the starter, and run its last cell. {task.instruction}"
    change = "the student answers from the numbers that the starter prints; their code is not collected"
    return replace(task, instruction=instruction).noting(change)
