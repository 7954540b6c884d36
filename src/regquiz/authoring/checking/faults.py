"""What can be wrong with a single variant."""

import re
from collections.abc import Iterator
from functools import lru_cache

from regquiz.exports.lms.exporting import check_exports
from regquiz.model import codec
from regquiz.model.marking import mark_part, mark_question, right_answers
from regquiz.model.paper import Question
from regquiz.render import views
from regquiz.render.documents import SUFFIXES, lay_out
from regquiz.render.markup import mathml, outline, skeleton_html

_CODE_OR_TAG = re.compile(r"<code.*?</code>|<[^>]*>", re.DOTALL)
_LEFTOVER_MARKUP = re.compile(r"&lt;&lt;|&gt;&gt;|&lt;%|%&gt;|\{\{|\$|\\[a-zA-Z]{2,}|\*\*|\| *:?--|!\[|^[-*] ", re.M)
_PYTHON_VALUE = re.compile(r"np\.(?:float|int|str)|Fraction\(|Expr\(|\barray\(|\bnan\b|\.\d{13,}|\de-0\d|<\w+ object")
_CODE = re.compile(r"```.*?```|`[^`\n]+`", re.DOTALL)


def faults_in(question: Question) -> Iterator[str]:
    for text in question.texts():
        if fault := _markup_fault(text):
            yield fault
    marks = mark_question(question, right_answers(question))
    for part, mark in zip(question.parts, marks, strict=True):
        if not part.key.needs_marker and mark.verdict != "correct":
            yield f"{part.name}: the key rejects its own printed answer {mark.typed!r}: {mark.reason}"
        if fault := part.key.fault():
            yield f"{part.name}: {fault}"
        for mistake in part.mistakes:
            if not mistake.feedback:
                yield f"{part.name}: add a section '### mistake {mistake.name}' with its feedback"
            diagnosed = mark_part(part, part.typed(mistake))
            if diagnosed.mistake != mistake.name:
                found = diagnosed.mistake or diagnosed.verdict
                yield f"{part.name}: mistake {mistake.name} overlaps the key or another mistake (marked as {found})"


@lru_cache(maxsize=4096)
def _markup_fault(text: str) -> str:
    """Also typesets the text's maths, which raises if it cannot be."""
    skeleton, slots = outline(text)
    for slot in slots:
        if slot.kind in ("inline", "display"):
            mathml(slot.content, slot.kind == "display")
        elif slot.kind == "figure" and not slot.alt:
            return f"figure {slot.content} has no alt text"
    if match := _PYTHON_VALUE.search(_CODE.sub("", text)):
        return f"a raw Python value is printed: {text[max(0, match.start() - 20) : match.end() + 20]!r}"
    if leftover := _leftover(skeleton):
        return f"leftover markup {leftover!r} in {text[:60]!r}"
    return ""


@lru_cache(maxsize=4096)
def _leftover(skeleton: str) -> str:
    match = _LEFTOVER_MARKUP.search(_CODE_OR_TAG.sub(" ", skeleton_html(skeleton)))
    return match[0] if match else ""


def render_everywhere(question: Question) -> None:
    """Raises if the question cannot be stored, or written in some format."""
    codec.decode(codec.encode(question), Question)
    for suffix in SUFFIXES:
        lay_out(views.preview(question.id, [question], "", solutions=True), suffix)
    check_exports([question])
