import random
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from functools import cache
from io import BytesIO
from pathlib import Path

import pypdfium2
import pytest
from msgspec.structs import replace
from pdf_pages import outside_margins, pages, text_of
from pypdf import PdfReader

from regquiz.authoring.bank import Bank
from regquiz.authoring.drawing import Drawer
from regquiz.errors import RegquizError
from regquiz.kinds import ChoiceKey, NumberKey, NumericKey, Option, OptionKey, Tolerance
from regquiz.model import codec
from regquiz.model.exam import Copy, Seat, Settings, Student
from regquiz.model.paper import Paper, Part, Question
from regquiz.render import pdf, views
from regquiz.render.documents import lay_out
from regquiz.render.typst_engine import printable
from regquiz.resources import TEMPLATES

NO_FONT = "\u0378"  # not assigned to any character
FIVE = ["compute-sweep", "pick-lambda", "lasso-zero-set", "ridge-one-feature", "ridge-or-lasso"]


@cache
def drawn(family_id):
    return Drawer(Bank()[family_id]).study("1").question


def question(stem="Stem.", *parts):
    number = Part("a", Fraction(2), NumberKey(values=(Fraction(7),), tolerance=Tolerance()), prompt="Find it.")
    return Question("q", "q", "Title", "topic", "hand", "easy", 5, stem, parts or (number,))


def copy(*questions, name="Ann Lee", **settings):
    seat = Seat(Student("0042", name), "0042", "ABCD-1234")
    return Copy(Settings(**{"title": "Midterm"} | settings), seat, Paper(questions or (question(),)))


def paper(*questions, large_print=False, **details):
    return pdf.render("pdf/paper.typ", copy=copy(*questions, **details), large_print=large_print)


def test_a_paper_has_a_cover_and_every_page_is_numbered_and_coded():
    questions = [drawn(each) for each in FIVE]
    printed = pages(paper(*questions, duration=50, instructions="No **notes**."))
    for words in ("Ann Lee", "0042", "50 minutes", "No notes.", "Awarded", "compute-sweep.csv"):
        assert words in printed[0]
    for number, page in enumerate(printed, 1):
        assert f"Page {number} of {len(printed)}" in page
        assert "ABCD-1234" in page
    squeezed = "".join(printed).replace(" ", "")
    assert not [part for each in questions for part in each.parts if each.part_id(part) in squeezed]


def test_an_unnamed_version_leaves_name_and_id_blank():
    unnamed = replace(copy(), seat=Seat(Student("B"), "B", "ABCD-1234", "B", unnamed=True))
    assert "Name Student id Version B" in pages(pdf.render("pdf/paper.typ", copy=unnamed))[0]


@pytest.mark.parametrize(("size", "points"), [("a4", (595, 842)), ("letter", (612, 792))])
def test_paper_sizes(size, points):
    assert tuple(map(round, pypdfium2.PdfDocument(paper(paper_size=size))[0].get_size())) == points


def test_data_files_are_attached():
    data = drawn("lasso-zero-set")
    assert dict(PdfReader(BytesIO(paper(data))).attachments) == {"lasso-zero-set.csv": [data.data.encode()]}


def test_a_paper_is_the_same_whatever_its_answers():
    def other_answer(part):
        key = part.key
        if isinstance(key, NumericKey):
            key = replace(key, values=tuple(1000 * value + 1 for value in key.values))
        elif isinstance(key, OptionKey):
            key = replace(key, answer=tuple((at + 1) % len(key.options) for at in key.answer))
        return replace(part, key=key, solution="", hint="", mistakes=())

    questions = [drawn(each) for each in FIVE]
    assert paper(*questions) == paper(
        *(replace(each, parts=tuple(map(other_answer, each.parts))) for each in questions)
    )


def test_a_stem_stays_with_its_first_part():
    part = question().parts[0]
    two = question("Stem.", replace(part, prompt="First."), replace(part, name="b", prompt="Second."))
    for page in pages(paper(*(replace(two, label=f"q{at}") for at in range(12)))):
        assert page.count("Stem.") == page.count("First.")


def test_a_part_longer_than_a_page_loses_nothing():
    options = tuple(Option(label, "Many words here. " * 40 + f"end{label}") for label in "ABCDEFGH")
    document = paper(
        question("Stem.", Part("a", Fraction(1), ChoiceKey(options=options, answer=(0,)))), large_print=True
    )
    assert re.findall(r"end([A-H])", text_of(document)) == list("ABCDEFGH")
    assert not outside_margins(document)


def test_wide_tables_and_formulas_fit_in_large_print():
    numbers = [f"{at}.0625" for at in range(101, 121)]
    table = f"| x | {' | '.join(numbers)} |\n|{'--:|' * 21}\n| y | {' | '.join(numbers)} |"
    matrix = r"\begin{pmatrix}" + " & ".join(numbers[:10]) + r"\end{pmatrix}"
    document = paper(question(f"{table}\n\n$$s = {' + '.join(numbers)}$$\n\n$$A = {matrix}$$"), large_print=True)
    assert not outside_margins(document)
    assert [text_of(document).count(number) for number in numbers] == [4] * 10 + [3] * 10


def test_text_is_never_typst_source():
    rng = random.Random(1)
    pieces = [*'#$*_`@<>[]{}()\\/"~=-+;.', "#panic()", "//", "/*", "\\u{41}", "--", "é", "ł", "Ж", "a"]
    for _ in range(25):
        words = "x" + "".join(rng.choices(pieces, k=8))
        cover = pages(paper(replace(question(), title=words), name=words, title=words, course=words))[0]
        assert cover.count(words) == 4


def test_a_template_that_forgets_the_hash_still_prints_text(tmp_path):
    (tmp_path / "own.typ").write_text("{{ words }}")
    assert "#panic() $x$ *b*" in text_of(pdf.render("own.typ", (str(tmp_path),), words="#panic() $x$ *b*"))


def test_a_broken_template_is_named(tmp_path):
    (tmp_path / "own.typ").write_text("#no-such-function()")
    with pytest.raises(RegquizError, match=r"own\.typ.*no-such-function"):
        pdf.render("own.typ", (str(tmp_path),))


@pytest.mark.parametrize("name", ["Zoë Ångström-Nguyễn", "Ольга Петрова", "Σοφία", 'O\'Neil "Jo"'])
def test_names_print_as_written(name):
    assert name in pages(paper(name=name))[0]


def test_a_right_to_left_name_runs_from_the_right():
    text = pypdfium2.PdfDocument(paper(name="שרה כהן"))[0].get_textpage()
    lefts = {text.get_text_range(at, 1): text.get_charbox(at)[0] for at in range(text.count_chars())}
    assert lefts["ש"] > lefts["ר"] > lefts["כ"] > lefts["ן"]


def test_a_character_with_no_font_is_reported():
    with pytest.raises(RegquizError, match=f'"Ann {NO_FONT}Lee".*U\\+0378.*REGQUIZ_FONTS'):
        paper(name=f"Ann {NO_FONT}Lee")
    assert printable(f"λ ≈ 3{NO_FONT}") == "λ ≈ 3[U+0378]"


def test_a_folder_of_fonts_supplies_a_character(tmp_path, monkeypatch):
    from fontTools.fontBuilder import FontBuilder
    from fontTools.pens.ttGlyphPen import TTGlyphPen

    pen = TTGlyphPen(None)
    pen.moveTo((0, 0)), pen.lineTo((250, 700)), pen.lineTo((500, 0)), pen.closePath()
    font, names = FontBuilder(1000), [".notdef", "wedge"]
    font.setupGlyphOrder(names)
    font.setupCharacterMap({ord(NO_FONT): "wedge"})
    font.setupGlyf(dict.fromkeys(names, pen.glyph()))
    font.setupHorizontalMetrics(dict.fromkeys(names, (600, 0)))
    font.setupHorizontalHeader(ascent=800, descent=-200)
    font.setupNameTable({"familyName": "Wedge", "styleName": "Regular", "psName": "Wedge"})
    font.setupOS2(fsType=0)
    font.setupPost()
    font.save(tmp_path / "wedge.ttf")
    monkeypatch.setenv("REGQUIZ_FONTS", str(tmp_path))
    assert b"+Wedge" in paper(name=NO_FONT)


def test_the_same_bytes_from_threads_and_from_a_fresh_process():
    copies = [copy(drawn(each)) for each in FIVE]
    alone = [pdf.render("pdf/solutions.typ", copy=each) for each in copies]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda each: pdf.render("pdf/solutions.typ", copy=each), copies * 2)) == alone * 2
    script = (
        "import sys; from regquiz.model import codec, exam; from regquiz.render import pdf;"
        "copy = codec.decode(sys.stdin.buffer.read(), exam.Copy);"
        "sys.stdout.buffer.write(pdf.render('pdf/solutions.typ', copy=copy))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], input=codec.encode(copies[1])) == alone[1]


@pytest.mark.parametrize(
    ("latex", "printed"),
    [
        (r"\frac{1{,}000}{[0, 1)}", "1,000[0,1)"),
        (r"\left|\frac{a}{b}\right|", "|ab|"),
        (r"\lVert w \rVert_2 + |x|", "‖w‖2+|x|"),
        (r"\text{\#panic() a\_b} \texttt{x1} \textbf{b}", "#panic()a_bx1b"),
        (r"\arg\min_w \operatorname{sign}(z)", "argminwsign(z)"),
        (r"f(a; b) / c", "f(a;b)/c"),
        (r"\begin{aligned} a &= 1 \\ b &= -2 \end{aligned}", "a=1b=−2"),
        (r"\begin{matrix} (1, 2) & \\ & 3; 4 \end{matrix}", "(1,2)3;4"),
        (r"{}^2 \boxed{u}", "2u"),
    ],
)
def test_maths_prints_its_own_symbols_and_no_others(latex, printed):
    for dollars in ("$", "$$"):
        text = text_of(paper(question(f"START {dollars}{latex}{dollars} END")))
        assert sorted(re.search("START(.*)END", text)[1].replace(" ", "")) == sorted(printed)


def test_markdown_keeps_its_words():
    stem = "A <b>tag</b> &copy; `a_b` costs \\$5, see [this](https://example.org/a).\n\n3. three\n4. four\n\n> -- = x"
    expected = "A <b>tag</b> © a_b costs $5, see this (https://example.org/a). 3. three 4. four -- = x"
    assert expected in text_of(paper(question(stem)))


@pytest.mark.parametrize("family_id", [family.id for family in Bank().in_topics(())])
def test_every_family_prints(family_id):
    each = drawn(family_id)
    preview = lay_out(views.preview(family_id, [each], "1", solutions=True), ".pdf")
    code = " ".join(span for text in each.texts() for span in re.findall(r"```.*?```|`[^`]+`", text, re.DOTALL))
    leftovers = re.findall(r"\\[a-zA-Z]+|[_^]\{|\$|\*\*|!\[|[\U000f0000-\U000ffffd]", text_of(preview))
    assert [left for left in leftovers if left not in code] == []
    assert b"LastResort" not in preview
    assert not outside_margins(preview)
    assert not outside_margins(paper(each, large_print=True, paper_size="letter"))


def test_each_document_gets_the_styles_and_files_of_its_own_folder(tmp_path):
    bundled = (TEMPLATES / "pdf" / "style.typ").read_text()
    for name in ("logo", "words"):
        (tmp_path / name / "pdf").mkdir(parents=True)
    (tmp_path / "words" / "pdf" / "style.typ").write_text(bundled.replace('"Page "', '"Seite "'))
    (tmp_path / "logo" / "pdf" / "motto.txt").write_text("Shrink wisely")
    (tmp_path / "logo" / "pdf" / "solutions.typ").write_text(
        (TEMPLATES / "pdf" / "solutions.typ").read_text() + '\n#read("motto.txt")'
    )
    for names in [[], ["words"], [], ["logo", "words"], ["logo"], [], ["logo", "words"], ["words"]]:
        text = text_of(pdf.render("pdf/solutions.typ", tuple(str(tmp_path / each) for each in names), copy=copy()))
        assert ("Seite 1" if "words" in names else "Page 1") in text
        assert ("Shrink wisely" in text) == ("logo" in names)


@pytest.mark.parametrize("document", ["paper", "solutions"])
def test_a_copy_of_the_first_releases_style_file_still_works(document):
    own = Path(__file__).parents[1] / "fixtures" / "templates-0.1.0"
    text = text_of(pdf.render(f"pdf/{document}.typ", (str(own),), copy=copy(*map(drawn, FIVE))))
    assert all(drawn(each).title in text for each in FIVE)
