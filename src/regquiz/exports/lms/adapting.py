"""From a frozen question to the items that one platform can ask and mark. All three formats start here."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial

from regquiz.exports.lms import bands, decoys
from regquiz.exports.lms.numbers import Numbers
from regquiz.exports.lms.options import Options
from regquiz.exports.lms.tasks import EssayBox, Item, Platform, Task
from regquiz.kinds import (
    ChoiceKey,
    FormulaKey,
    MatchingKey,
    NumberKey,
    NumericKey,
    OrderingKey,
    SelectionKey,
    TableKey,
    VectorKey,
    WrittenKey,
)
from regquiz.model.paper import Part, Question

# One way to ask a part. It gives None if the platform would then mark a named mistake otherwise than regquiz.
Form = Callable[[], Task | None]
_NO_FOLLOW_THROUGH = "no follow-through: it is marked against the key, whatever was answered before"


def first_forms(question: Question, platform: Platform) -> tuple[int, ...]:
    """For each part, how many of its forms this variant rules out. All variants should then skip as many as any."""
    return tuple(
        next((at for at, form in enumerate(forms[:-1]) if form()), len(forms) - 1)
        for forms in _forms(question, platform)
    )


def adapt(question: Question, platform: Platform, skipped: Sequence[int] = ()) -> list[Item]:
    tasks = [
        next(task for form in forms[skipped[at] if skipped else 0 :] if (task := form()))
        for at, forms in enumerate(_forms(question, platform))
    ]
    if platform.own_rules:
        return [Item(question, tuple(tasks), question.marks)]
    if not platform.several_boxes:
        return [item for task in tasks for item in _item_per_box(question, task)]
    # Moodle's cloze has no essay field.
    essays = [item for task in tasks if task.part.kind == "written" for item in _item_per_box(question, task)]
    marked = tuple(task for task in tasks if task.part.kind != "written")
    marks = sum((task.part.marks for task in marked), Fraction(0))
    return [Item(question, marked, marks), *essays] if marked else essays


def changes(items: Sequence[Item], platform: Platform) -> list[str]:
    """How these items of one variant differ from the paper."""
    question = items[0].question
    found = [
        f"{question.label} ({question.letter(task.part.name)}): {change}."
        for item in items
        for task in item.tasks
        for change in (*task.changes, *[_NO_FOLLOW_THROUGH] * bool(task.part.shown_options and task.part.rules))
    ]
    if items[1:]:
        reason = "written answers need their own" if platform.several_boxes else "each holds one answer"
        found.append(
            f"{question.label}: is {len(items)} {platform.name} questions, since {reason}. Each is drawn separately,"
            " so it repeats its own variant's data and earlier parts. Allow for the extra time."
        )
    return found


def _item_per_box(question: Question, task: Task) -> list[Item]:
    name, count = f"({question.letter(task.part.name)})", len(task.boxes)
    return [
        Item(
            question,
            (replace(task, boxes=(box,), captions=task.captions[at : at + 1]),),
            task.part.marks / count,
            f"{name} {at + 1} of {count}" if count > 1 else name,
        )
        for at, box in enumerate(task.boxes)
    ]


def _forms(question: Question, platform: Platform) -> list[list[Form]]:
    margins, seed = bands.margins(question), question.fingerprint()
    return [_part_forms(part, margins.get(part.name, ()), platform, seed + part.name) for part in question.parts]


def _part_forms(part: Part, margins: Sequence[Fraction], platform: Platform, seed: str) -> list[Form]:
    """The closest to the paper comes first, and the last always works."""
    key = part.key
    if isinstance(key, NumericKey):
        numbers = Numbers(part, key, margins, platform, seed)
    match key:
        case NumberKey():
            return [numbers.single]
        case TableKey():
            return [partial(numbers.cells, key)]
        case VectorKey() if platform.own_rules:
            return [partial(numbers.whole, key)]
        case VectorKey():
            forms: list[Form] = [partial(numbers.every_entry, key)] if platform.several_boxes else []
            return [*forms, partial(numbers.one_entry, key), partial(decoys.vector_choice, part, key, platform, seed)]
        case ChoiceKey():
            return [Options(part, key, platform).choice]
        case MatchingKey():
            return [partial(Options(part, key, platform).matching, key)]
        case SelectionKey() | OrderingKey() if platform.own_rules:
            return [Options(part, key, platform).whole]
        case SelectionKey():
            return [Options(part, key, platform).ticks, Options(part, key, platform).typed]
        case OrderingKey():
            return [Options(part, key, platform).typed]
        case FormulaKey():
            return [partial(decoys.formula_choice, part, key, platform, seed)]
        case WrittenKey():
            return [lambda: Task(part, part.key.how_to_answer(), (EssayBox(),))]
