import pytest
from axe_playwright_python.sync_playwright import Axe
from course_files import by_id, exam_file, roster

from regquiz import build, grade

QUESTIONS = ["compute-sweep", "pick-lambda", "lasso-zero-set", "ridge-one-feature", "ridge-or-lasso"]


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    home = tmp_path_factory.mktemp("exam")
    return build(exam_file(home, *QUESTIONS), home / "out", roster=roster(home, ["007", "008"]), seed="x").folder


def fill_in(page, answers):
    for box, text in answers.items():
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
    page.check('[name="lasso-zero-set.zeros"][value="none"]')  # ticking an option must clear this
    fill_in(page, answers | {"ridge-one-feature.least_squares": "1000"})
    page.goto((out / "students/008/paper.html").as_uri())
    assert page.input_value('[name="ridge-one-feature.slope"]') == ""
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
    fill_in(page, {"ridge-one-feature.slope": by_id(out / "staff/answers.csv")["B"]["ridge-one-feature.slope"]})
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
