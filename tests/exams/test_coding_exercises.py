"""From a built paper's starters, through result files, to marks."""

import json
import re
import shutil
import subprocess
import sys
from zipfile import ZipFile

import nbformat
import pytest
from class_site import COURSE_TOML, STUDENTS, Server, Site
from course_files import exam_file, family, roster, rows, table, write
from msgspec.structs import replace
from playwright.sync_api import expect
from programs import SUFFIXES, both_languages, filled_in, run
from pypdf import PdfReader

from regquiz import Code, RegquizError, build, check, export, grade, pick
from regquiz.model.marking import mark_part
from regquiz.render.starters import starters
from regquiz.store.folder import ExamFolder

# Whatever the inputs, the mistake is to subtract.
SUMS_PY = """
from regquiz import Code, Number, Variant

def draw(rng):
    A, k = rng.integers(100, 999, (2, 3)), int(rng.integers(2, 9))
    given = {"A": A, "k": k}
    sums = A.sum(axis=1)
    rows = Code(sums + k, "row_sums", given, marks=4, mistakes={"minus": sums - k}, credit={"minus": 0.25})
    return Variant(parts={"rows": rows, "top": Code(A.max(), "top", {"A": A}, marks=2), "plain": Number(7)})
"""
SUMS_MD = """+++
title = "Sums"
mode = "code"
+++
Two rows.
## rows
Add `k` to each row's sum.
### mistake minus
You subtracted.
## top
The largest entry.
## plain
Seven?
"""
CODE = {
    "python": 'def total(row):\n    return row.sum()  # "λ" \\ <b>\n'
    "def row_sums(A, k):\n    return [total(r) + k for r in A]\n",
    "r": 'total <- function(row) if (nchar("λ\\\\<b>")) sum(row)\n'
    "row_sums <- function(A, k) apply(A, 1, function(r) total(r) + k)\n",
}
TOP = {"python": "def top(A):\n    return A.max()\n", "r": "top <- function(A) max(A)\n"}
ODD_ID = 'é "x" `y`'


def built(home, **options):
    family(home / "questions", "sums", SUMS_MD, SUMS_PY)
    options = options or {"roster": roster(home, ["007", "008", ODD_ID])}
    return build(exam_file(home, "sums"), home / "out", seed="x", workers=1, **options).folder


@pytest.fixture
def out(tmp_path):
    return built(tmp_path)


def starter(out, student="007", language="python"):
    return (ExamFolder(out).student_folder(student) / f"sums{SUFFIXES[language]}").read_text(encoding="utf-8")


def result(out, code, name, student="007", language="python", **environment):
    return run(filled_in(starter(out, student, language), code), language, out.parent / name, **environment)[1]


def paper_file(out, answers, time, student="007", name="answers.json"):
    code = next(seat.code for seat in ExamFolder(out).read_exam().seats if seat.student.id == student)
    saved = {"format": "regquiz-answers", "version": 2, "student_id": student, "paper_code": code, "saved_at": time}
    return write(out.parent / "in" / name, json.dumps(saved | {"answers": {"1a": "", "1b": "", **answers}}))


def marks(graded, student="007"):
    total = graded.totals[student]
    return total.marks, total.status


@both_languages
def test_a_result_file_is_marked_and_its_source_is_shown(out, language):
    code = CODE[language] + TOP[language] + "inputs = inputs()"
    file = result(out, code, "work", ODD_ID, language, LC_ALL="C")
    assert marks(grade(out, file), ODD_ID) == (6, "marked")
    typed = next(row["typed"] for row in rows(out / "results/parts.csv") if row["student_id"] == ODD_ID)
    assert "row_sums" in typed and re.search(r"def total|total <-", typed) and "top" not in typed
    (page,) = [
        text
        for path in (out / "results/feedback").iterdir()
        if "row_sums(A, k):" in (text := path.read_text()) or "total &lt;-" in text
    ]
    assert "&lt;b&gt;" in page


@both_languages
def test_mistakes_errors_and_wrong_shapes_are_marked_without_a_person(out, language):
    minus = CODE[language].replace("+ k", "- k")
    broken = {"python": "def top(A):\n    return 1 / 0\n", "r": 'top <- function(A) stop("no\\ngood")\n'}[language]
    assert marks(grade(out, result(out, minus + broken, "one", language=language))) == (1, "marked")
    assert [row["reason"] for row in rows(out / "results/parts.csv")[:2]] == [
        "Matches a known mistake.",
        "The function gave an error, and must return one number.",
    ]
    odd = {
        "python": "def row_sums(A, k):\n    return A\ndef top(A):\n    return np.nan\n",
        "r": "row_sums <- function(A, k) A\ntop <- function(A) NA\n",
    }[language]
    assert marks(grade(out, result(out, odd, "two", "008", language)), "008") == (0, "marked")


@both_languages
def test_an_untouched_starter_runs_and_saves_nothing(out, language):
    printed, file = run(starter(out, language=language), language, out.parent / "work")
    assert file is None and printed.count("is not written yet") == 2


def test_the_notebook_is_valid_and_runs_in_ipython(out, tmp_path):
    notebook = nbformat.read(ExamFolder(out).student_folder("007") / "sums.ipynb", 4)
    nbformat.validate(notebook)
    cells = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    cells[1:3] = CODE["python"], TOP["python"]
    shell = "from IPython import InteractiveShell as S; import json, sys; s = S.instance()\n"
    shell += "for cell in json.load(sys.stdin): s.run_cell(cell, store_history=True).raise_error()"
    command = [sys.executable, "-c", f"import os; os.environ['IPYTHONDIR'] = 'ipython'\n{shell}"]
    subprocess.run(command, input=json.dumps(cells), text=True, cwd=tmp_path, check=True, capture_output=True)
    file = tmp_path / "result-007-sums.json"
    assert marks(grade(out, file)) == (6, "marked") and "def total" in file.read_text()


def test_the_r_notebook_holds_the_scripts_code(out):
    notebook = (ExamFolder(out).student_folder("007") / "sums.Rmd").read_text(encoding="utf-8")
    chunks = re.findall(r"^```\{r\}\n(.*?)^```$", notebook, re.DOTALL | re.MULTILINE)
    assert len(chunks) == 4 and all(chunk in starter(out, language="r") for chunk in chunks)


def test_a_starter_does_not_depend_on_the_key(out):
    (question,) = ExamFolder(out).read_paper(ExamFolder(out).read_exam(), "007").questions
    blanked = [
        replace(part, key=replace(part.key, values=(0,) * len(part.key.values)), mistakes=(), hint="", solution="")
        for part in question.parts
    ]
    assert starters(replace(question, parts=tuple(blanked))) == starters(question)
    assert starter(out, "007") != starter(out, "008").replace("008", "007")


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 1, 0), (1, 2, 0), (0, 2, 1)])
def test_results_and_papers_add_up_in_any_order(out, order):
    files = [
        paper_file(out, {"1c": "3"}, "2020-01-01T00:00:00Z", name="first.json"),
        result(out, CODE["python"] + TOP["python"], "work"),
        paper_file(out, {"1c": "7"}, "2020-01-02T00:00:00Z", name="second.json"),
    ]
    graded = [grade(out, files[at]) for at in order][-1]
    assert marks(graded) == (7, "marked")


def test_the_latest_result_counts_for_each_function_that_it_ran(out):
    early = result(out, CODE["python"].replace("+ k", "- k") + TOP["python"], "early")
    late = result(out, CODE["python"], "late")
    grade(out, late)
    assert marks(grade(out, early)) == (6, "marked")


def test_taking_the_answers_file_out_of_a_folder_does_not_take_it_back(out):
    answers = paper_file(out, {"1c": "7"}, "2020-01-01T00:00:00Z")
    shutil.copy(result(out, TOP["python"], "work"), answers.parent)
    shutil.copy(ExamFolder(out).student_folder("007") / "sums.ipynb", answers.parent)
    graded = grade(out, answers.parent)
    assert marks(graded) == (3, "marked") and not any(each.serious for each in graded.notices)
    answers.unlink()
    assert marks(grade(out, answers.parent)) == (3, "marked")


def test_a_result_alone_is_pointed_out_and_sets_no_other_box(out):
    file = result(out, TOP["python"], "work")
    saved = json.loads(file.read_text())
    file.write_text(json.dumps(saved | {"answers": saved["answers"] | {"1c": "7"}}))
    graded = grade(out, file)
    assert marks(graded) == (2, "marked")
    assert [each.kind for each in graded.notices if each.serious] == ["empty"]


def test_on_a_shared_paper_an_id_is_needed_and_rival_results_wait_for_a_person(tmp_path):
    out = built(tmp_path, variants=1)
    assert result(out, TOP["python"], "nameless", "A") is None
    named = starter(out, "A").replace('student_id=""', 'student_id="u1"')
    codes = {"right": TOP["python"], "wrong": TOP["python"].replace("max", "min")}
    files = [run(filled_in(named, code), "python", tmp_path / name)[1] for name, code in codes.items()]
    graded = [grade(out, file) for file in files][-1]
    assert marks(graded, "u1") == (0, "provisional")
    with pytest.raises(RegquizError, match="give the number") as refusal:
        pick(out, "u1")
    number = int(re.search(r"(\d+): \S+right", str(refusal.value))[1])
    assert marks(pick(out, "u1", number), "u1") == (2, "marked")


@both_languages
def test_a_quizs_starter_prints_the_numbers_to_type_in(out, language):
    changes = export(out, "qti21", out.parent / "quiz.zip", workers=1)
    assert any("code" in change for change in changes)
    with ZipFile(out.parent / "quiz.zip") as quiz:
        text = next(quiz.read(name).decode() for name in quiz.namelist() if name.endswith(SUFFIXES[language]))
    printed, file = run(filled_in(text, TOP[language]), language, out.parent / "work")
    largest = max(map(int, re.findall(r"\b\d{3}\b", re.search(r"(?s)(np\.array|matrix)\(.*?\)", text)[0])))
    assert file is None and f"top returned: {largest}" in printed


def test_the_pdf_carries_the_students_own_starters(tmp_path):
    out = built(tmp_path, roster=roster(tmp_path, ["007"]), formats=["pdf"])
    attached = PdfReader(out / "students/007/paper.pdf").attachments
    assert set(attached) == {"sums.ipynb", "sums.py", "sums.Rmd", "sums.R"}
    assert attached["sums.py"][0].decode() == starter(out)


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("outputs: 1.00001 2\nsource", "correct"),
        ("outputs: 1.001 2\r\nsource", "wrong"),
        ("outputs: 1e999999999 2", "wrong"),
        ("outputs:\nsource", "wrong"),
        ("(1, 2)", "correct"),
        ("outputs: one two", "review"),
        ("def f():\n    return 1, 2", "review"),
    ],
)
def test_what_a_box_may_hold(text, verdict):
    assert mark_part(Code([1, 2], "f", {"x": 1}).freeze("a", None), [text], "point").verdict == verdict


def test_two_parts_cannot_give_one_name_to_different_inputs(tmp_path):
    family(tmp_path, "sums", SUMS_MD, SUMS_PY.replace('{"A": A}, marks', '{"A": A + 1}, marks'))
    assert "the name A" in check("sums", 2, banks=[tmp_path])[0].faults[0]


def from_the_page(page, folder):
    with page.expect_download() as download:
        page.get_by_role("link", name="Python script").click()
    text = download.value.path().read_text(encoding="utf-8")
    return run(filled_in(text, CODE["python"] + TOP["python"]), "python", folder)[1]


def test_the_paper_takes_in_a_result_beside_its_other_answers(out, page, tmp_path):
    page.goto((out / "students/007/paper.html").as_uri())
    page.fill('[name="1c"]', "7")
    picker = page.get_by_label("Open your result file").first
    picker.set_input_files(result(out, TOP["python"], "classmate", "008"))
    expect(page.get_by_text("for other inputs")).to_be_visible()
    file = from_the_page(page, tmp_path / "work")
    picker.set_input_files(file)
    expect(page.get_by_text("Filled in from that file: (a); (b).")).to_be_visible()
    page.reload()
    with page.expect_download() as download:
        page.get_by_role("button", name="Save answers file").click()
    download.value.save_as(tmp_path / "answers.json")
    assert marks(grade(out, tmp_path / "answers.json")) == (7, "marked")
    assert marks(grade(out, file)) == (7, "marked")


def test_the_class_site_takes_in_a_result_and_shows_staff_the_source(page, tmp_path):
    write(tmp_path / "course.toml", COURSE_TOML)
    out = built(tmp_path, roster=table(tmp_path / "roster.csv", STUDENTS))
    site = Site(tmp_path)
    instructor = site.course.staff()[0].id
    site.visitor(instructor).publish("out")
    link = site.link("s1").partition("#")[2]
    site.close()
    with Server(tmp_path) as server:
        page.goto(f"{server.url}/enter#{link}")
        page.get_by_role("link", name="Test", exact=True).click()
        page.get_by_role("button", name="Start").click()
        page.fill('[name="1c"]', "7")
        page.get_by_label("Open your result file").last.set_input_files(from_the_page(page, tmp_path / "work"))
        expect(page.locator('[name="1a"]')).to_have_value(re.compile("def total"))
        page.get_by_role("button", name="Hand in", exact=True).click()
        expect(page.get_by_text("Receipt code")).to_be_visible()
    assert marks(grade(out), "s1") == (7, "marked")
    site = Site(tmp_path)
    assert "def total(row)" in site.visitor(instructor).read("/staff/exams/out/student/script?id=s1")
    site.close()
