import html
import re
from fractions import Fraction
from types import SimpleNamespace

import pytest
from pdf_pages import pages

from regquiz.authoring.bank import Bank
from regquiz.authoring.drawing import Drawer
from regquiz.model.exam import Copy, Seat, Settings, Student
from regquiz.model.marking import mark_part
from regquiz.model.paper import Paper
from regquiz.render import blocks, feedback, markdown, pdf, views
from regquiz.render import html as html_format
from regquiz.render.documents import SUFFIXES, lay_out, render_document

QUESTIONS = [Drawer(Bank()[name]).study(1).question for name in ("bias-variance", "explain-ridge-facts")]
WORDING = "Model answer|Mark scheme|Common mistakes|Accepted:|The table above|Follow-through|Give your answer"


def words(document, suffix):
    data = lay_out(document, suffix)
    if suffix == ".pdf":
        return " ".join(" ".join(pages(data)).split())
    return html.unescape(re.sub(r"<details>.*?</details>", "", data.decode(), flags=re.DOTALL))


def test_every_format_lays_out_every_block():
    names = {each.__name__ for each in blocks.Block.__subclasses__()}
    for environment, name in [
        (html_format.environment(), "html/blocks.html"),
        (pdf.environment(), "pdf/blocks.typ"),
        (markdown.environment(), "markdown/blocks.md"),
    ]:
        assert set(environment.get_template(name).module.LAYOUTS) == names


@pytest.mark.parametrize(
    "document",
    [views.questions_and_answers(QUESTIONS, "1", ""), views.revision_sheet([], QUESTIONS, "1", "")],
    ids=["qa", "sheet"],
)
def test_the_formats_say_the_same_things_in_the_same_order(document):
    first, *others = (re.findall(WORDING, words(document, suffix)) for suffix in SUFFIXES)
    assert len(set(first)) >= 5 and others == [first, first]


@pytest.mark.parametrize("name", ["html/solution.html", "pdf/solution.typ"])
def test_an_exams_own_solution_template_is_used(tmp_path, name):
    own = tmp_path / name
    own.parent.mkdir()
    own.write_text('{% macro solution(question, part, mistakes=true) %}Ours {{ "says" }} so{% endmacro %}')
    copy = Copy(Settings(title="Exam"), Seat(Student("1"), "1", "CODE"), Paper((QUESTIONS[1],)))
    suffix = ".pdf" if own.suffix == ".typ" else ".html"
    data = render_document("solutions", suffix, (str(tmp_path),), copy=copy)
    text = pages(data)[0] if suffix == ".pdf" else data.decode()
    assert "Ours" in text and "Mark scheme" not in text


def banner(status, marks, penalty=0, **waiting):
    total = SimpleNamespace(status=status, marks=marks, out_of=Fraction(10), raw=Fraction(8), penalty=Fraction(penalty))
    total.penalty_reason = "one day late"
    return feedback.banner(SimpleNamespace(total=total, **({"queries": [], "doubts": []} | waiting)))


def test_feedback_says_how_final_a_total_is():
    assert banner("marked", Fraction(8)) == ("8 out of 10", "", [], True)
    assert banner("marked", Fraction(0)).shows_questions and not banner("absent", None).shows_questions
    assert banner("trial", Fraction(8)).caveat == "(trial)"
    assert banner("marked", Fraction(7), penalty=1).remarks == ["Your answers earned 8, less 1: one day late."]
    for kind, words in [("repeat", "has to check what was handed in"), ("sitting", "not handed in yet")]:
        (remark,) = banner("provisional", Fraction(8), doubts=[SimpleNamespace(kind=kind)]).remarks
        assert words in remark


def test_feedback_without_solutions_says_nothing_of_the_key():
    question = QUESTIONS[0]
    marked_part = html_format.environment().get_template("html/marked.html").module.marked_part
    for part in question.parts:
        for texts in (["2"] * part.box_count, part.typed(part.mistakes[0])):
            mark = mark_part(part, texts)
            marked = SimpleNamespace(
                part=part, mark=mark, marks=0, out_of=part.marks, dropped=None, amendments=(), award=None
            )
            telling = re.compile("Accepted|known mistake|the right one|Why")
            assert telling.search(marked_part(question, part, marked)) or not mark.mistake
            hidden = marked_part(question, part, marked, False)
            assert "You typed" in hidden and not telling.search(hidden)
