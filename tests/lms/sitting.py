"""A student who follows what an exported question says, and the marks that platform and paper then give."""

import html
import re
import tempfile
from fractions import Fraction

from lms.platforms import READERS

from regquiz import parsing
from regquiz.decimals import to_places
from regquiz.exports.lms import forms
from regquiz.exports.lms.exporting import WRITERS
from regquiz.exports.lms.writer import Group, Quiz
from regquiz.kinds.tolerance import shown
from regquiz.model.exam import Settings
from regquiz.model.marking import mark_part
from regquiz.render.markup import mathml

BY_FORMAT = {to: writers[-1] for to, writers in WRITERS.items()} | {"mbz": WRITERS["moodle"][0]}


def exported(question, to, folder):
    """The items that a platform finds in the file, and the listed changes. The file is left in `folder`."""
    writer = BY_FORMAT[to]
    items = forms.adapt(question, writer)
    quiz = Quiz("quiz", Settings(title="A/B & <C>"), [Group(question.label, item.marks) for item in items])
    with (folder / to).open("wb") as stream, tempfile.TemporaryFile() as scratch:
        writer.write_quiz(quiz, writer.write_items(quiz, items, 0, 1), stream, scratch)
    return [only for (only,) in READERS[to](folder / to)], list(map(str, forms.changes(items, writer)))


def _signs(markup):
    """Only what a reader sees of some maths, whether it is LaTeX or MathML."""
    return re.sub(r"\s|\\\(|\\\)|\\displaystyle", "", html.unescape(re.sub(r"<[^>]*>", "", markup))).replace("−", "-")


def _offered(box, latex):
    wanted = {_signs(html.escape(latex)), _signs(mathml(latex))}
    found = [at for at, option in enumerate(box.options) if _signs(option) in wanted]
    assert len(found) <= 1
    return found[0] if found else None


def _response(part, mistake, text, box, at):
    """What the student gives in the part's box number `at`, having read the question's `text`."""
    key = part.key
    if part.kind == "formula":
        return _offered(box, parsing.to_latex(mistake.formula if mistake else key.formula))
    if part.kind in ("number", "table", "vector", "code"):
        values = mistake.values if mistake else key.values
        if box.kind == "one":
            return _offered(box, key.latex(values))
        if entry := re.search(r"wanted here: <strong>entry (\d+)", text):
            at = int(entry[1]) - 1
        elif entry := re.search(r"wanted here: <strong>the entry in row (\d+), column (\d+)", text):
            at = (int(entry[1]) - 1) * key.shape[1] + int(entry[2]) - 1
        factor = re.search(r"Multiply your answer by ([\d,]+)", text)
        value = Fraction(shown(values[at], key.tolerance)) * int(factor[1].replace(",", "") if factor else 1)
        return to_places(value, 20)
    positions = [int(value) for value in mistake.values] if mistake else list(key.answer)
    if box.kind == "one":
        return positions[at]
    if box.kind == "text":
        relettered = "<strong>A.</strong>" in text
        return ", ".join(chr(65 + each) if relettered else key.labels[each] for each in positions) or "none"
    return positions or [len(key.options)]


def platform_marks(items, question, part, mistake=None):
    """None if that answer is not among those offered."""
    total, at = 0, 0
    for item in items:
        if asked := item.asked.get(question.letter(part.name)):
            text, boxes = asked
            responses = {id(box): _response(part, mistake, text, box, at + k) for k, box in enumerate(boxes)}
            if None in responses.values():
                return None
            total, at = total + item.score(responses), at + len(boxes)
    assert at
    return total


def our_marks(part, mistake=None):
    return float(mark_part(part, part.typed(mistake)).marks)


def assert_agreement(question, to, folder):
    """A platform may differ only by withholding part marks that it cannot express, and the export must say so."""
    items, changes = exported(question, to, folder)
    assert abs(sum(item.marks for item in items) - question.marks) < 1e-6
    for part in question.parts:
        for mistake in (None, *part.mistakes) if part.kind != "written" else ():
            theirs, ours = platform_marks(items, question, part, mistake), our_marks(part, mistake)
            place = (to, question.label, part.name, mistake and mistake.name, theirs, ours)
            if theirs is None or abs(theirs - ours) > 1e-5:
                assert to == "canvas" or (to != "qti21" and part.kind == "table"), place
                assert mistake, place
                assert (theirs or 0) < ours < part.marks, place
                lead = f"{question.label} ({question.letter(part.name)}): the mistake {mistake.name} "
                assert any(change.startswith(lead) for change in changes), place
    return items, changes
