"""Marking choices, selections, orderings and matchings."""

from collections.abc import Sequence
from fractions import Fraction

from regquiz.marking.follow_through import Earlier, awaiting, followed
from regquiz.marking.mark import FULL, NOTHING, BoxMark, Mark, named
from regquiz.marking.reading import read_options, set_aside
from regquiz.model.keys import ChoiceKey, OptionKey, SelectionKey
from regquiz.model.paper import Part
from regquiz.parsing import DecimalMark, Unreadable, is_blank

# With fewer options than this, a random selection is one slip from the key too often to pay for it.
SLIP_NEEDS_OPTIONS = 5
SLIP_CREDIT = Fraction(1, 2)


def selection_credit(answer: Sequence[int], given: Sequence[int], options: int) -> tuple[Fraction, str]:
    """Full credit for the key, half for one slip, and nothing for ticking all or none."""
    slips = len(set(answer) ^ set(given))
    if not slips:
        return FULL, "Matches the key."
    if len(given) in (0, options):
        return NOTHING, "Ticking all or none earns nothing unless that is the key."
    if slips == 1 and options >= SLIP_NEEDS_OPTIONS:
        return SLIP_CREDIT, "One option is wrongly ticked or left out: half marks."
    return NOTHING, f"{slips} of {options} options wrongly ticked or left out."


def mark_options(part: Part, key: OptionKey, texts: Sequence[str], decimal: DecimalMark, earlier: Earlier) -> Mark:
    boxes: list[BoxMark] = []
    given: tuple[int, ...] = ()
    for index, text in enumerate(texts):
        if is_blank(text):
            boxes.append(set_aside(text))
            continue
        try:
            reading = read_options(key, text, decimal)
        except Unreadable as problem:
            earlier.record_unread(part.name, len(key.options))
            boxes.append(set_aside(text, problem))
            continue
        given += reading.value
        answer = key.answer[index : index + 1] if len(texts) > 1 else key.answer
        box = BoxMark(text, "wrong", NOTHING, reading.text, "Does not match the key.", reading.value)
        boxes.append(_mark_box(key, answer, box, reading.value, earlier))

    mark = Mark(tuple(boxes), part.marks)
    if any(box.verdict in ("blank", "review") for box in boxes):
        return mark
    if isinstance(key, SelectionKey):
        ticks = [int(position in given) for position in range(len(key.options))]
        earlier.record(part.name, ticks, trivial=len(set(ticks)) == 1)
    else:
        earlier.record(part.name, given)
    if mark.verdict == "correct":
        return mark
    for mistake in part.mistakes:
        if mistake.values == given:
            why = named(mistake)
            raised = tuple(
                box if box.verdict == "correct" else box.earning(max(box.credit, mistake.credit), f"{box.reason} {why}")
                for box in boxes
            )
            return Mark(raised, part.marks, mistake.name, mistake.feedback)
    return Mark(
        mark.boxes, part.marks, feedback=key.options[given[0]].explanation if isinstance(key, ChoiceKey) else ""
    )


def _mark_box(
    key: OptionKey, answer: tuple[int, ...], box: BoxMark, given: tuple[int, ...], earlier: Earlier
) -> BoxMark:
    if isinstance(key, SelectionKey):
        return _mark_selection(key, box, given, earlier)
    if given == answer:
        return box.earning(FULL, "Matches the key.")
    if isinstance(key, ChoiceKey) and (carried := earlier.carry(key.rule)):
        if not carried.values:
            return box.in_review(awaiting(carried.source))
        if given[0] == carried.values[0]:
            return box.earning(FULL, followed(carried.source))
    return box


def _mark_selection(key: SelectionKey, box: BoxMark, given: tuple[int, ...], earlier: Earlier) -> BoxMark:
    box = box.earning(*selection_credit(key.answer, given, len(key.options)))
    carried = earlier.carry(*key.rules) if box.credit < 1 else None
    if carried is None:
        return box
    if not carried.values:
        return box.in_review(awaiting(carried.source))
    follows = given == tuple(at for at, value in enumerate(carried.values) if value > 0)
    return box.earning(FULL, followed(carried.source)) if follows and 0 < len(given) < len(key.options) else box
