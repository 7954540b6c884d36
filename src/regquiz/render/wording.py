"""What documents say about marks and parts, beyond what each kind says. Results are Markdown unless said otherwise."""

from fractions import Fraction

from regquiz import parsing
from regquiz.decimals import marks_text, to_text
from regquiz.kinds import Mistake
from regquiz.model.paper import Part, Question
from regquiz.parsing import DecimalMark

VERDICTS = {
    "correct": "Correct",
    "partial": "Partly right",
    "wrong": "Not right",
    "blank": "No answer",
    "review": "Awaiting a marker",
}


def marks_phrase(marks: Fraction) -> str:
    return f"{marks_text(marks)} mark{'' if marks == 1 else 's'}"


def how_to_write_numbers(decimal: DecimalMark) -> str:
    """Plain text."""
    example = "a decimal comma, as in 0,25" if decimal == "comma" else "a decimal point, as in 0.25"
    return (
        f"Write numbers with {example}, and no thousands separators. Exact values and fractions such as 3/7 are"
        " always accepted. Keep at least four significant figures in your working."
    )


def mistake_line(part: Part, mistake: Mistake) -> str:
    """What the mistake gives, and its feedback."""
    earns = f" (earns {to_text(100 * mistake.credit)}%)" if mistake.credit else ""
    return f"**{part.key.stated(mistake)}**{earns}: {mistake.feedback}"


def marking_notes(question: Question, part: Part, mistakes: bool = True) -> list[str]:
    """What a person marking by hand must know beyond the answer. With `mistakes`, those that earn credit come last."""
    notes = part.key.marking_notes()
    earlier = {name.partition("[")[0] for rule in part.rules for name in parsing.symbols_in(rule)}
    if earlier:
        sources = sorted("earlier boxes" if name == part.name else f"({question.letter(name)})" for name in earlier)
        notes.append(f"**Follow-through:** full marks if it follows from the student’s {' and '.join(sources)}.")
    return notes + [mistake_line(part, mistake) for mistake in part.mistakes if mistakes and mistake.credit]
