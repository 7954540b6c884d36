"""What every format says about a part, worked out from its key. Results are Markdown unless said otherwise."""

from fractions import Fraction
from functools import lru_cache

from regquiz import parsing
from regquiz.decimals import to_text
from regquiz.marking.options import SLIP_NEEDS_OPTIONS
from regquiz.model import printing
from regquiz.model.keys import (
    ChoiceKey,
    FormulaKey,
    MatchingKey,
    Mistake,
    NumberKey,
    NumericKey,
    OptionKey,
    OrderingKey,
    SelectionKey,
    TableKey,
    Tolerance,
    VectorKey,
    WrittenKey,
)
from regquiz.model.paper import Part
from regquiz.parsing import DecimalMark

VERDICTS = {
    "correct": "Correct",
    "partial": "Partly right",
    "wrong": "Not right",
    "blank": "No answer",
    "review": "Awaiting a marker",
}


def marks_phrase(marks: Fraction) -> str:
    return f"{printing.marks_text(marks)} mark{'' if marks == 1 else 's'}"


def how_to_write_numbers(decimal: DecimalMark) -> str:
    """Plain text."""
    example = "a decimal comma, as in 0,25" if decimal == "comma" else "a decimal point, as in 0.25"
    return (
        f"Write numbers with {example}, and no thousands separators. Exact values and fractions such as 3/7 are"
        " always accepted. Keep at least four significant figures in your working."
    )


@lru_cache(maxsize=256)
def precision(tolerance: Tolerance) -> str:
    unit, digits = tolerance.precision()
    if unit == "exact":
        return "exactly"
    if not digits:
        return "to the nearest whole number or better"
    noun = "significant figure" if unit == "figures" else "decimal place"
    return f"to at least {digits} {noun}{'' if digits == 1 else 's'}"


def how_to_answer(part: Part) -> str:
    """Printed on the paper, so it may use the key's kind, shape and tolerance but never its value."""
    key = part.key
    match key:
        case NumberKey():
            return "Give a whole number." if key.integer else f"Give your answer {precision(key.tolerance)}."
        case TableKey():
            return f"Give each entry {precision(key.tolerance)}."
        case VectorKey(shape=(length,)):
            return f"Give the {length} entries in order, as in (a; b; …), each {precision(key.tolerance)}."
        case VectorKey():
            size = " × ".join(map(str, key.shape))
            return f"Give the {size} matrix row by row, as in ((a; b); (c; d)), each entry {precision(key.tolerance)}."
        case ChoiceKey():
            return "Choose one."
        case SelectionKey():
            rule = "One slip earns half marks." if len(key.options) >= SLIP_NEEDS_OPTIONS else "All must be right."
            return f"Tick all that apply. {rule}"
        case OrderingKey():
            return f"List {len(key.answer)} labels in order, separated by commas."
        case MatchingKey():
            return "Choose one option for each numbered item."
        case FormulaKey():
            symbols = ", ".join(map(_symbol, key.domains))
            return f"Give a formula, using only: {symbols}. Any equivalent form is accepted."
        case WrittenKey():
            return "Answer in your own words."


def _symbol(name: str) -> str:
    latex = parsing.to_latex(parsing.symbol(name))
    return f"${latex}$" if latex == name else f"${latex}$ (typed `{name}`)"


def box_label(part: Part, position: int) -> str:
    """Which cell of a table, or which item of a matching, a box is."""
    if isinstance(part.key, TableKey):
        row, column = divmod(position, len(part.key.columns))
        return f"{part.key.rows[row]}, {part.key.columns[column]}"
    return f"Item {position + 1}"


def answer(part: Part, mistake: Mistake | None = None) -> str:
    """The right answer in one line, or else that mistake's."""
    key = part.key
    if isinstance(key, NumericKey):
        return f"${printing.numbers_latex(key, mistake.values if mistake else key.values)}$"
    if isinstance(key, FormulaKey):
        return f"${parsing.to_latex(mistake.formula) if mistake and mistake.formula else key.latex}$"
    if isinstance(key, WrittenKey):
        return ""
    labels = [key.options[int(position)].label for position in (mistake.values if mistake else key.answer)]
    if isinstance(key, MatchingKey):
        return ", ".join(f"{item.label} → {label}" for item, label in zip(key.items, labels, strict=True))
    return ", ".join(labels) or "None of these"


def accepted(part: Part) -> str:
    """The accepted range, as plain text. Empty where only the key itself will do."""
    key = part.key
    if not isinstance(key, NumericKey) or key.tolerance == Tolerance():
        return ""
    if isinstance(key, NumberKey):
        low, high = printing.accepted_range(key.values[0], key.tolerance)
        return f"Accepted: {low} to {high}.".replace("-", "−")
    absolute, relative = key.tolerance.absolute, key.tolerance.relative
    margins = [f"±{to_text(absolute)}"] * bool(absolute) + [f"±{to_text(100 * relative)}%"] * bool(relative)
    return f"Accepted: each entry within {' or '.join(margins)}."


def explanations(part: Part) -> list[str]:
    """A line for each option or item that the bank explains."""
    key = part.key
    if not isinstance(key, OptionKey):
        return []
    if isinstance(key, MatchingKey):
        matches = [key.options[position] for position in key.answer]
        lines = [(item, f"{item.label} → {match.label}.") for item, match in zip(key.items, matches, strict=True)]
    elif isinstance(key, OrderingKey):
        lines = [(key.options[position], f"{key.options[position].label}.") for position in key.answer]
    else:
        lines = [(each, f"{each.label}: {'yes' if at in key.answer else 'no'}.") for at, each in enumerate(key.options)]
    return [f"**{lead}** {option.explanation}" for option, lead in lines if option.explanation]


def mark_scheme(part: Part) -> list[tuple[Fraction, str]]:
    """Each point of a written part's rubric, with its share of the part's marks."""
    rubric = part.key.rubric if isinstance(part.key, WrittenKey) else ()
    total = sum(criterion.weight for criterion in rubric)
    return [(part.marks * criterion.weight / total, criterion.text) for criterion in rubric]


def mistake_line(part: Part, mistake: Mistake) -> str:
    """What the mistake gives, and its feedback. A table's cells are listed row by row."""
    earns = f" (earns {to_text(100 * mistake.credit)}%)" if mistake.credit else ""
    key = part.key
    if not isinstance(key, TableKey):
        return f"**{answer(part, mistake)}**{earns}: {mistake.feedback}"
    cells = [printing.shown(value, key.tolerance).replace("-", "−") for value in mistake.values]
    width = len(key.columns)
    rows = [", ".join(cells[start : start + width]) for start in range(0, len(cells), width)]
    return f"**{('; ' if width > 1 else ', ').join(rows)}**{earns}: {mistake.feedback}"
