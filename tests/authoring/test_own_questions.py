"""What an instructor's own folder of questions can hold, and how their prose comes out."""

import re

import pypdfium2
import pytest
from course_files import exam_file, family, write
from PIL import Image
from pypdf import PdfReader

from regquiz import RegquizError, build, check, export, new, show
from regquiz.authoring.bank import Bank
from regquiz.authoring.drawing import Drawer
from regquiz.cli import main
from regquiz.exams.shared_files import shared_files
from regquiz.render.markup import to_html

RED = (200, 0, 0)
DRAWING = """<?xml version="1.0"?>
<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 30 20"><rect width="30" height="20" fill="#c80000"/></svg>"""


def question(folder, stem, name="q"):
    text = f'+++\ntitle = "Mine"\n+++\n{stem}\n\n## pick\nWhich?\n### rubric\n- [1] Any.\n### solution\nAny.\n'
    return family(folder / "questions", name, text)


def paper(home, exam, **options):
    out = build(exam, home / "out", variants=1, seed="s", workers=1, **options).folder
    return (out / "students/A/paper.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(("working_in", "exam_in"), [(".", "."), ("..", "."), (".", "exams")])
def test_build_uses_the_questions_folder_unasked(tmp_path, monkeypatch, working_in, exam_in):
    question(tmp_path, "My own wording.", "ridge_one_feature")
    monkeypatch.chdir(tmp_path / working_in)
    assert "My own wording." in paper(tmp_path, exam_file(tmp_path / exam_in, "ridge-one-feature"))


def test_every_bundled_family_draws_the_same_when_copied(tmp_path):
    for each in Bank():
        new(each.id, bank=tmp_path, copy_of=each.id)
    for original, copied in zip(Bank(), Bank([tmp_path]), strict=True):
        assert copied.root == tmp_path.resolve()
        assert Drawer(copied).study(1, figures=False).question == Drawer(original).study(1, figures=False).question
        assert shared_files(copied) == shared_files(original)


@pytest.mark.parametrize("place", ["", "mine"])
def test_a_copy_finds_its_own_helpers_first_and_the_bundled_ones_after(tmp_path, place):
    write(tmp_path / "_shared/columns.py", "SIZE = 0.4242")
    write(tmp_path / place / "q.md", '+++\ntitle = "T"\n+++\n<< size >>\n## a\nA?')
    script = "from regquiz import Number, Variant\nfrom .._shared.columns import SIZE\n"
    script += "from .._shared.rounding import significant\n"
    script += "def draw(rng):\n    return Variant({'size': significant(SIZE, 2)}, {'a': Number(1)})"
    write(tmp_path / place / "q.py", script)
    assert "0.42\n" in str(show("q", 1, banks=[tmp_path]))


def test_new_from_on_the_command_line(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert not main(["new", "my-slope", "--from", "ridge-one-feature"])
    assert not main(["new", "--from", "ridge-one-feature"])
    names = {path.name for path in (tmp_path / "questions/ridge").iterdir()}
    assert names == {"my_slope.md", "my_slope.py", "ridge_one_feature.md", "ridge_one_feature.py"}
    for again in (["--from", "ridge-one-feature"], ["soft-threshold", "--from", "my-slope"], ["--from", "nothing"], []):
        assert main(["new", *again])


def shows_red(image):
    pixels = image.convert("RGB").getcolors(1 << 24)
    return sum(count for count, colour in pixels if max(map(abs, map(int.__sub__, colour, RED))) < 8) > 100


@pytest.mark.parametrize("name", ["lasso.png", "pictures/my lasso.JPG", "lasso.svg"])
def test_an_image_is_frozen_with_the_paper_in_every_format(tmp_path, name):
    file = write(question(tmp_path, f"![A path]({name})") / "topic" / name, DRAWING)
    if file.suffix != ".svg":
        Image.new("RGB", (3000, 200), RED).save(file)
    exam = exam_file(tmp_path, "q")
    assert check("q", 3, banks=[tmp_path / "questions"])[0].faults == []
    assert f"topic/{name}" in shared_files(Bank([tmp_path / "questions"])["q"])
    page = paper(tmp_path, exam, formats=["html", "pdf"])
    file.unlink()
    export(tmp_path / "out", "moodle", tmp_path / "quiz.xml", workers=1)
    (svg,) = set(re.findall(r'encoding="base64">([^<]+)', (tmp_path / "quiz.xml").read_text()))
    assert f"data:image/svg+xml;base64,{svg}" in page
    assert 'alt="A path"' in page and "lasso" not in page
    pages = pypdfium2.PdfDocument(tmp_path / "out/students/A/paper.pdf")
    assert any(shows_red(each.render().to_pil()) for each in pages)
    pages.close()


@pytest.mark.parametrize(
    ("name", "remedy"),
    [
        ("gone.png", "no image"),
        ("https://example.org/a.png", "offline"),
        ("a.pdf", "Save it as"),
        ("bad.png", "damaged"),
        ("bad.svg", "not an SVG"),
    ],
)
def test_an_image_that_cannot_be_shown_stops_the_build(tmp_path, name, remedy):
    for bad in ("bad.png", "bad.svg"):
        write(tmp_path / "questions/topic" / bad, "<words>")
    question(tmp_path, f"![A path]({name})")
    with pytest.raises(RegquizError, match=remedy):
        paper(tmp_path, exam_file(tmp_path, "q"))


AS_WRITTEN = [
    "The columns are price ($) and tax ($).",
    "Spend ($1000s) against tax ($), in $/kg or $/m.",
    "It costs $5 or $6.50, not 7$, 8$.",
    "From $5 to 10$ each.",
    "Work out 2*3*4, (a+b)*c*(d) and 2*-3*4.",
    "Compare x**2 + y**2 at w* and b*.",
]
CODE = ["model = Ridge(alpha=0.5)", "fit <- df$x1 * 2*3*4 + df$y  # ![a](b.png)", "z = np.array([1.5, $a$])"]


@pytest.mark.parametrize("fence", ["    ", "```", "~~~"])
def test_prose_and_code_print_as_written(tmp_path, fence):
    block = "\n".join(fence + line for line in CODE) if fence.isspace() else "\n".join([fence, *CODE, fence])
    banks = [question(tmp_path, "\n\n".join([*AS_WRITTEN, block, "Use ``a`0.5``."]))]
    preview = show("q", 1, banks=banks)
    for suffix in ("pdf", "html"):
        preview.save(tmp_path / f"q.{suffix}")
    printed = "".join(page.extract_text() for page in PdfReader(tmp_path / "q.pdf").pages)
    page = (tmp_path / "q.html").read_text(encoding="utf-8").replace("&lt;", "<")
    for line in (*AS_WRITTEN, *CODE, "a`0.5"):
        assert line in printed and line in page
    assert check("q", 2, banks=banks)[0].faults == []


def test_maths_and_emphasis_still_work():
    html = to_html(
        "*so* **(a)** *2*3* costs $5, and $n$th ($x$)\n\n- one\n\n    more $y$", maths=lambda tex, _: f"[{tex}]"
    )
    assert "<em>so</em> <strong>(a)</strong> <em>2*3</em> costs $5, and [n]th ([x])" in html and "more [y]" in html


def test_maths_left_open_is_still_a_fault(tmp_path):
    assert "leftover" in check("q", 2, banks=[question(tmp_path, "Let $w = 2 be given.")])[0].faults[0]
