"""What must hold for every kind of answer. A new kind needs an entry in EXAMPLES."""

from fractions import Fraction
from random import Random
from typing import get_args

import msgspec
import pytest
from msgspec.structs import replace

from regquiz import Choice, Code, Formula, Matching, Number, Ordering, Selection, Table, Vector
from regquiz.errors import RegquizError
from regquiz.exports.lms.exporting import check_exports
from regquiz.kinds import AnswerKey, Criterion, Key, Mark, NumberKey, Tolerance, Widget, WrittenKey
from regquiz.model import codec
from regquiz.model.exam import Copy, Seat, Settings, Student
from regquiz.model.marking import mark_part, mark_question, right_answers
from regquiz.model.paper import Paper, Part, Question
from regquiz.render import views
from regquiz.render.documents import SUFFIXES, lay_out, render_document

OPTIONS = {"r": "Ridge", "l": "Lasso", "e": "Elastic net"}
# Each with one mistake, and that mistake as one text.
EXAMPLES = {
    "number": (Number(2.5, mistakes={"slip": 4}), "4"),
    "vector": (Vector([1, 2], mistakes={"slip": [2, 1]}), "(2, 1)"),
    "code": (Code([1, 2], "solve", {"X": [[1, 0], [0, 1]], "y": [1, 2]}, mistakes={"slip": [2, 1]}), "(2, 1)"),
    "table": (Table([1, 2], rows=["a", "b"], columns=["c"], mistakes={"slip": [3, 4]}), "3, 4"),
    "choice": (Choice("r", options=OPTIONS, mistakes={"slip": "l"}), "B"),
    "selection": (Selection(["r", "l"], options=OPTIONS, mistakes={"slip": ["e"]}), "C"),
    "ordering": (Ordering("rle", options=OPTIONS, mistakes={"slip": "elr"}), "C, B, A"),
    "matching": (Matching({"L2": "r", "L1": "l"}, options=OPTIONS, mistakes={"slip": {"L2": "l", "L1": "r"}}), "B, A"),
    "formula": (Formula("a + b", symbols=["a", "b"], mistakes={"slip": "a - b"}), "a - b"),
}
RUBRIC = WrittenKey((Criterion(Fraction(1), "Names the corner."), Criterion(Fraction(2), "Says why.")))
PARTS = {kind: answer.freeze(kind, None) for kind, (answer, _) in EXAMPLES.items()}
PARTS["written"] = Part("written", Fraction(6), RUBRIC, solution="The diamond has corners.")
every_kind = pytest.mark.parametrize("part", PARTS.values(), ids=PARTS)
every_marked_kind = pytest.mark.parametrize("part", [PARTS[kind] for kind in EXAMPLES], ids=EXAMPLES)


def question(*parts):
    return Question("q", "q", "Title", "ridge", "hand", "easy", 1, "The stem.", parts)


def copy(*parts):
    return Copy(Settings(title="Exam"), Seat(Student("1"), "1", "ABCD-EFGH"), Paper((question(*parts),)))


def test_every_kind_and_widget_has_an_example():
    assert {type(part.key) for part in PARTS.values()} == set(get_args(Key))
    assert {part.key.widget for part in PARTS.values()} == set(get_args(Widget))


@every_kind
def test_it_is_stored_and_appears_in_every_format(part):
    asked = question(part)
    assert codec.decode(codec.encode(asked), Question) == asked
    for suffix in SUFFIXES:
        assert lay_out(views.preview("", [asked], "1", solutions=True), suffix)
        assert lay_out(views.questions_and_answers([asked], "1", ""), suffix)
    assert render_document("paper", ".pdf", copy=copy(part)).startswith(b"%PDF")
    assert render_document("key", ".pdf", copy=copy(part)).startswith(b"%PDF")
    page = render_document("solutions", ".html", copy=copy(part)).decode()
    assert ("Model answer" if part.key.needs_marker else "Answer") in page
    check_exports([asked])


@every_kind
def test_blank_and_unread_boxes_earn_nothing(part):
    asked = question(part)
    assert mark_question(asked, {})[0].verdict == "blank"
    for answers in ({}, right_answers(asked)):
        (mark,) = mark_question(asked, answers, unread=asked.boxes(part))
        assert (mark.verdict, mark.marks) == ("review", 0)


@every_marked_kind
@pytest.mark.parametrize("decimal", ["point", "comma"])
def test_it_marks_its_own_answer_mistake_and_slips(part, decimal):
    assert mark_part(part, part.typed(decimal=decimal), decimal).marks == part.marks
    wrong = mark_part(part, part.typed(part.mistakes[0], decimal), decimal)
    assert (wrong.marks, wrong.mistake) == (0, "slip")
    assert codec.decode(codec.encode(wrong), Mark) == wrong
    assert mark_part(part, ["?? ("] * part.box_count, decimal).verdict == "review"
    slips = [mark_part(part, part.key.slip(Random(seed), decimal), decimal).verdict for seed in range(10)]
    assert "review" not in slips and set(slips) != {"correct"}


@every_marked_kind
def test_a_corrected_key_pays_the_new_answer_and_not_the_old(part):
    (mistake,) = part.mistakes
    for key in (part.key.with_mistake(mistake), part.key.with_answer(EXAMPLES[part.kind][1])):
        corrected = replace(part, solution="The old working.").corrected(key)
        assert mark_part(corrected, part.typed(mistake)).marks == part.marks
        assert mark_part(corrected, part.typed()).marks == 0
        assert (key.stated(), corrected.mistakes, corrected.solution) == (part.key.stated(mistake), (), "")


def doubling():
    first = Number(3)
    return first.freeze("a", {}), Number(2 * first.answer).freeze("b", {id(first): "a"})


def test_the_old_answer_does_not_come_back_by_following_through():
    first, second = doubling()
    asked = question(first, second.corrected(second.key.with_answer("9")))
    assert [mark_question(asked, {"q.a": "3", "q.b": text})[1].verdict for text in "69"] == ["wrong", "correct"]


@pytest.mark.parametrize("first", ["", "3", "4"])
def test_what_may_follow_from_an_unread_box_waits_too(first):
    asked = question(*doubling())
    verdicts = [mark_question(asked, {"q.a": first, "q.b": text}, unread={"q.a"})[1].verdict for text in "68"]
    assert verdicts == ["correct", "review"]


def test_a_rubric_point_can_be_revalued_alone():
    scheme = PARTS["written"].with_point_value("Says why.", Fraction(1, 2)).mark_scheme()
    assert scheme == [(2, "Names the corner."), (Fraction(1, 2), "Says why.")]


def test_an_unknown_kind_is_refused():
    stored = codec.encode(PARTS["written"]).replace(b'"kind":"written"', b'"kind":"sketch"')
    with pytest.raises(msgspec.ValidationError, match="sketch"):
        codec.decode(stored, Part)


def test_an_incomplete_kind_cannot_be_made():
    class SketchKey(AnswerKey, frozen=True, tag="sketch"):
        pass

    with pytest.raises(TypeError, match="how_to_answer"):
        SketchKey()


@pytest.mark.parametrize("suffix", [".html", ".pdf"])
def test_an_unknown_widget_is_refused(suffix):
    class DialKey(NumberKey, frozen=True, tag="dial"):
        widget = "dial"

    part = Part("a", Fraction(1), DialKey(values=(Fraction(1),), tolerance=Tolerance()))
    with pytest.raises(RegquizError, match="no layout for the widget 'dial'"):
        render_document("paper", suffix, copy=copy(part))
