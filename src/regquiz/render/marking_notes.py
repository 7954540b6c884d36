"""What a person marking by hand must know about a part, beyond its answer. Results are Markdown."""

from regquiz import parsing
from regquiz.marking.options import SLIP_NEEDS_OPTIONS
from regquiz.model.keys import MatchingKey, SelectionKey, TableKey
from regquiz.model.paper import Part, Question
from regquiz.render.wording import mistake_line


def marking_notes(question: Question, part: Part, mistakes: bool = True) -> list[str]:
    """With `mistakes`, those that earn credit come last."""
    key = part.key
    notes = []
    if isinstance(key, TableKey | MatchingKey):
        notes.append("Each box earns an equal share.")
    if isinstance(key, SelectionKey) and len(key.options) >= SLIP_NEEDS_OPTIONS:
        notes.append("One option wrongly ticked or left out earns half, unless all or none are ticked.")
    earlier = {name.partition("[")[0] for rule in part.rules for name in parsing.symbols_in(rule)}
    if earlier:
        sources = sorted("earlier boxes" if name == part.name else f"({question.letter(name)})" for name in earlier)
        notes.append(f"**Follow-through:** full marks if it follows from the student’s {' and '.join(sources)}.")
    return notes + [mistake_line(part, mistake) for mistake in part.mistakes if mistakes and mistake.credit]
