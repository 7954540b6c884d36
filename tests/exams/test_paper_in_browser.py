import json
import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from course_files import by_id, exam_file, roster
from marionette_driver import By
from pdf_pages import pages
from playwright.sync_api import expect

from regquiz import build, grade
from regquiz.model.numbering import Numbering
from regquiz.store.folder import ExamFolder

QUESTIONS = ["compute-sweep", "pick-lambda", "lasso-zero-set", "ridge-one-feature", "ridge-or-lasso"]


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    home = tmp_path_factory.mktemp("exam")
    return build(exam_file(home, *QUESTIONS), home / "out", roster=roster(home, ["007", "008"]), seed="x").folder


@pytest.fixture(scope="module")
def versions(tmp_path_factory):
    home = tmp_path_factory.mktemp("versions")
    questions = ["ridge-one-feature", "evaluate-objective", "lasso-optimality", "singular-design", "explain-sparsity"]
    return build(exam_file(home, *questions), home / "out", variants=2, seed="x").folder


@pytest.fixture
def version(page, versions):
    """Version A, with an id and one answer typed in."""
    page.goto((versions / "students/A/paper.html").as_uri())
    page.get_by_label("Your student id").fill("u1")
    page.fill('[name="1a"]', "12")
    return page


def typed(page):
    return page.input_value("#student"), page.input_value('[name="1a"]')


def numbers_of(out, paper):
    return Numbering(ExamFolder(out).read_paper(ExamFolder(out).read_exam(), paper)).numbers


def fill_in(page, answers, numbers):
    for name, text in answers.items():
        box = numbers[name]
        fields = page.locator(f'[name="{box}"]')
        if fields.first.get_attribute("type") == "text":
            fields.fill(text)
        else:
            for label in text.split("; "):
                page.check(f'[name="{box}"][value="{label}"]')


def save(page, path):
    with page.expect_download() as download:
        page.get_by_role("button", name="Save answers file").click()
    download.value.save_as(path)
    return path


def test_a_paper_is_filled_in_saved_and_marked(out, page, tmp_path):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((out / "students/007/paper.html").as_uri())
    answers = by_id(out / "staff/answers.csv")["007"]
    del answers["student_id"]
    numbers = numbers_of(out, "007")
    page.check(f'[name="{numbers["lasso-zero-set.zeros"]}"][value="none"]')  # ticking an option must clear this
    fill_in(page, answers | {"ridge-one-feature.least_squares": "1000"}, numbers)
    page.goto((out / "students/008/paper.html").as_uri())
    assert page.input_value(f'[name="{numbers["ridge-one-feature.slope"]}"]') == ""
    page.goto((out / "students/007/paper.html").as_uri())

    totals = grade(out, save(page, tmp_path / "renamed by the platform.json")).totals
    assert (totals["007"].marks, totals["008"].status) == (totals["007"].out_of - 1, "absent")
    with page.expect_download() as download:
        page.get_by_role("link", name="lasso-zero-set.csv").click()
    assert download.value.path().read_bytes() == (out / "students/007/lasso-zero-set.csv").read_bytes()
    assert all(url.startswith(("file:", "data:", "blob:")) for url in requests)


def test_with_no_roster_each_student_types_their_own_id(page, tmp_path):
    out = build(exam_file(tmp_path, "ridge-one-feature"), tmp_path / "out", variants=2).folder
    page.goto((out / "students/B/paper.html").as_uri())
    slope = by_id(out / "staff/answers.csv")["B"]["ridge-one-feature.slope"]
    fill_in(page, {"ridge-one-feature.slope": slope}, numbers_of(out, "B"))
    for student in ("u1", "u2"):
        page.get_by_label("Your student id").fill(student)
        save(page, tmp_path / "in" / f"{student}.json")
    assert {key: total.marks for key, total in grade(out, tmp_path / "in").totals.items()} == {"u1": 2, "u2": 2}


@pytest.mark.parametrize(("width", "scheme"), [(360, "light"), (1100, "dark")])
def test_pages_fit_a_phone_and_pass_axe(out, page, width, scheme):
    grade(out, out / "staff/answers.csv")
    page.set_viewport_size({"width": width, "height": 700})
    page.emulate_media(color_scheme=scheme)
    for name in ("students/007/paper.html", "results/feedback/007.html"):
        page.goto((out / name).as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        violations = Axe().run(page).response["violations"]
        assert [each["id"] for each in violations if each["impact"] in ("serious", "critical")] == []


def test_a_student_sees_only_the_papers_own_numbers(version, versions, tmp_path):
    saved = json.loads(save(version, tmp_path / "a.json").read_text())
    assert saved["version"] == 2 and saved["answers"]["1a"] == "12"
    assert all(re.fullmatch(r"\d[a-z](\.(r\dc\d|\d))?", box) for box in saved["answers"])
    source = (versions / "students/A/paper.html").read_text(encoding="utf-8")
    assert not [name for name in numbers_of(versions, "A") if name in source]


def test_a_version_opens_blank_but_outlasts_a_reload_and_back(version):
    address = version.url
    version.locator("#empty a").first.click()
    version.reload()
    assert typed(version) == ("u1", "12")
    version.goto("about:blank")
    version.go_back()
    assert typed(version) == ("u1", "12")
    for tab in (version.context.new_page(), version):
        tab.goto(address)
        assert typed(tab) == ("", "")


def test_unsaved_answers_come_back_only_under_their_own_id(version):
    again = version.context.new_page()
    again.goto(version.url)
    version.close()
    again.fill("#student", "u2")
    expect(again.locator("#recover")).to_be_hidden()
    again.fill("#student", "u1")
    again.click("#recover")
    assert typed(again) == ("u1", "12")


def test_saved_answers_come_back_only_from_their_file(version, tmp_path):
    path = save(version, tmp_path / "a.json")
    again = version.context.new_page()
    again.goto(version.url)
    again.fill("#student", "u1")
    expect(again.locator("#recover")).to_be_hidden()
    again.set_input_files("#reopen", path)
    expect(again.locator('[name="1a"]')).to_have_value("12")
    version.click("#clear")
    version.reload()
    assert typed(version) == ("", "")


def test_two_tabs_share_a_draft_and_saved_does_not_outlive_an_edit_in_either(out, page, tmp_path):
    other = page.context.new_page()
    for tab in (page, other):
        tab.goto((out / "students/007/paper.html").as_uri())
    for editor, box in ((page, "4a"), (other, "4b")):
        save(page, tmp_path / "a.json")
        expect(page.locator("#status")).to_contain_text("Saved")
        editor.fill(f'[name="{box}"]', "7")
        expect(page.locator("#status")).to_contain_text("Save the file again")
    page.reload()
    assert page.input_value('[name="4a"]') == page.input_value('[name="4b"]') == "7"


def test_no_draft_is_promised_when_storage_is_blocked(version, tmp_path):
    expect(version.locator("#draft-kept")).to_be_visible()
    version.add_init_script("Object.defineProperty(window, 'localStorage', {get() { throw new Error('blocked') }})")
    version.reload()
    expect(version.locator("#draft-kept")).to_be_hidden()
    expect(version.locator("#no-draft")).to_be_visible()
    version.fill("#student", "u1")
    version.fill('[name="1a"]', "13")
    assert json.loads(save(version, tmp_path / "a.json").read_text())["answers"]["1a"] == "13"


def test_every_box_is_on_a_phones_screen(version):
    version.set_viewport_size({"width": 390, "height": 700})
    edges = version.eval_on_selector_all(".cells input", "boxes => boxes.map(box => box.getBoundingClientRect().right)")
    assert len(edges) >= 8 and max(edges) <= 390 - 16


def test_printing_cuts_no_long_answer(version):
    version.locator("textarea").first.fill("\n".join(f"line{number}" for number in range(120)))
    version.fill('[name="1a"]', "1 + " * 40 + "987654")
    words = " ".join(pages(version.pdf())).split()
    assert {"987654", *(f"line{number}" for number in range(120))} <= set(words)


def test_in_firefox_too_a_version_opens_blank_but_outlasts_a_reload(firefox, versions):
    def texts():
        return [firefox.find_element(By.ID, box).get_property("value") for box in ("student", "box-1a")]

    address = (versions / "students/A/paper.html").as_uri()
    firefox.navigate(address)
    for box, text in (("student", "u1"), ("box-1a", "12")):
        firefox.find_element(By.ID, box).send_keys(text)
    firefox.refresh()
    assert texts() == ["u1", "12"]
    firefox.navigate(address)
    assert texts() == ["", ""]
