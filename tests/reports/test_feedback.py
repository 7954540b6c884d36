from urllib.parse import unquote

import pytest
from accessibility import assert_accessible
from course_files import exam_file, family, fixed_exam, roster, rows, table
from lxml import html
from pypdf import PdfReader

from regquiz import amend, build, grade
from regquiz.authoring.checking import sweep

VECTOR_PY = """
from regquiz import Variant, Vector
def draw(rng):
    weights = Vector([1, 2, 3], mistakes={"sd": [7, 8, 9]})
    return Variant(values={"serial": int(rng.integers(10**9))}, parts={"w": weights})
"""
VECTOR_MD = '+++\ntitle = "Weights"\n+++\nPaper << serial >>.\n## w\nWeights?\n### mistake sd\nYou did not square it.\n'


def feedback_of(out, student="a"):
    return html.fromstring((out / f"results/feedback/{student}.html").read_text(encoding="utf-8"))


def words(element):
    return " ".join(" ".join(element.itertext()).split())


@pytest.fixture
def out(tmp_path):
    out = build(fixed_exam(tmp_path), tmp_path / "out", roster=roster(tmp_path, "ab")).folder
    answers = {"student_id": "a", "1a": "0.6", "1b": "30", "1f": "Sxy/(Sxx+lam)", "1g": "Less variance."}
    grade(out, table(tmp_path / "r.csv", [answers]))
    return out


def mark_essay(out, marks, comment=""):
    sheet = next(out.glob("*/review.csv"))
    table(sheet, [row | {"marks": marks, "comment": comment} for row in rows(sheet)])
    grade(out, formats=["html", "pdf"])


def test_feedback_opens_with_links_to_the_parts_that_lost_marks(out):
    feedback = feedback_of(out)
    links = feedback.xpath("//nav//a")
    assert [each.text for each in links] == ["1. Fixed", "1a (−1.5)", "1c (−3)", "1d (−1)", "1e (−2)", "1g (waiting)"]
    assert all(feedback.get_element_by_id(unquote(each.get("href")[1:])) is not None for each in links)
    assert "2.5 / 13" in words(feedback.xpath("//nav")[0])
    assert "Matches a known mistake: Left out the penalty." in words(feedback)


def test_each_rubric_point_is_earned_or_lost_and_a_comment_keeps_its_lines(out):
    mark_essay(out, "1+0", "Good.\nSay more.")
    feedback = feedback_of(out)
    points = ["Earned 1 / 1 Variance falls.", "Lost 0 / 2 Bias rises."]
    assert [words(each) for each in feedback.xpath("//ul[@class='points']/li")] == points
    assert feedback.xpath("//dt[.='Comment']/following-sibling::dd[1]/text()") == ["Good.\nSay more."]
    pages = PdfReader(out / "results/feedback/a.pdf").pages
    printed = " ".join(" ".join(each.extract_text() for each in pages).split())
    assert all(each in printed for each in points) and len(pages[0]["/Annots"]) == 6

    amend(out, "override", "fixed.why", student="a", marks=2, reason="appeal")
    assert not feedback_of(out).xpath("//ul[@class='points']")  # they no longer explain the mark


def test_a_single_figure_says_nothing_of_which_points_earned_it(out):
    mark_essay(out, "2")
    assert not feedback_of(out).xpath("//ul[@class='points']") and "Bias rises." in words(feedback_of(out))


def test_an_accepted_mistake_is_described_without_its_name(out):
    amend(out, "accept", "fixed.slope", mistake="no_penalty", reason="unclear")
    said = words(feedback_of(out).find("body"))
    assert "Also accepted: 0.6, from “Left out the penalty” (unclear)." in said and "no_penalty" not in said


def test_a_vector_shows_which_entries_are_out_and_an_untitled_mistake_shows_no_name(tmp_path):
    family(tmp_path / "questions", "weights", VECTOR_MD, VECTOR_PY)
    out = build(exam_file(tmp_path, "weights"), tmp_path / "out", roster=roster(tmp_path, "abc")).folder
    typed = {"a": "(1, 2.5, 3)", "b": "(7, 8, 9)", "c": "(1e400, 2, 3)"}
    grade(out, table(tmp_path / "r.csv", [{"student_id": key, "1a": text} for key, text in typed.items()]))
    entries = [words(each) for each in feedback_of(out).xpath("//div[@class='marked']//tbody/tr")]
    assert entries == ["Entry 1 1 1 In range", "Entry 2 2.5 2 Out", "Entry 3 3 3 In range"]
    assert "Matches a known mistake. Why You did not square it." in words(feedback_of(out, "b"))
    assert "Entry 2 2 2 In range" in words(feedback_of(out, "c"))


def test_check_asks_for_a_title_only_in_the_bundled_bank(tmp_path, monkeypatch):
    bank = family(tmp_path / "questions", "weights", VECTOR_MD, VECTOR_PY)

    def asks():
        return any("give mistake sd a title" in each for each in sweep.check("weights", 2, banks=[bank])[0].faults)

    assert not asks()
    monkeypatch.setattr(sweep, "QUESTION_BANK", bank)
    assert asks()


def test_feedback_and_the_report_fit_a_phone_and_pass_axe(out, page):
    mark_essay(out, "1+0", "Good.")
    page.goto((out / "results/feedback/a.html").as_uri())
    assert_accessible(page)
    page.goto((out / "results/report.html").as_uri())
    page.get_by_role("link", name="1. Fixed").click()
    assert page.get_by_text("Formula?").is_visible()  # the link opens the question's parts
    assert_accessible(page)
