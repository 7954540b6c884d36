"""What is recorded of a paper's geometry is checked against the pixels of its pages."""

import csv
import tomllib
from functools import cache
from itertools import combinations
from pathlib import Path

import numpy as np
import pypdfium2
import pytest
import zxingcpp
from pdf_pages import outside_margins, pages

from regquiz.authoring.bank import Bank
from regquiz.authoring.drawing import Drawer
from regquiz.cli import main
from regquiz.errors import RegquizError
from regquiz.exams.building import build
from regquiz.exports.printing import plan
from regquiz.exports.printing.pack import print_pack
from regquiz.exports.printing.publishing import check_replaceable
from regquiz.model.exam import Copy, Seat, Settings, Student
from regquiz.model.layout import Rect, parse_page_code
from regquiz.model.paper import Paper
from regquiz.render import pdf
from regquiz.render.paper_pdf import typeset_paper
from regquiz.resources import TEMPLATES
from regquiz.store.folder import ExamFolder
from regquiz.store.layouts import all_layouts, blank_pdf, read_layout

SCALE = 2
MIDTERM = [each["id"] for each in tomllib.loads((TEMPLATES / "course/start/midterm.toml").read_text())["questions"]]


@cache
def drawn(family_id):
    return Drawer(Bank()[family_id]).study("1").question


def copy(family_ids, unnamed=False, **settings):
    seat = Seat(Student("0042", "Ann Lee"), "0042", "ABCD-1234", unnamed=unnamed)
    return Copy(Settings(title="Midterm", **settings), seat, Paper(tuple(map(drawn, family_ids))))


def pictures(document):
    return [page.render(scale=SCALE, grayscale=True).to_numpy().copy() for page in pypdfium2.PdfDocument(document)]


def within(picture, rect, inset):
    left, top, right, bottom = (
        round(SCALE * edge)
        for edge in (rect.x + inset, rect.y + inset, rect.x + rect.width - inset, rect.y + rect.height - inset)
    )
    return picture[top:bottom, left:right]


def is_outlined(picture, rect):
    inked = within(picture, rect, -1) < 245
    sides = (inked[:4, 4:-4], inked[-4:, 4:-4], inked[4:-4, :4].T, inked[4:-4, -4:].T)
    return all(side.any(axis=0).all() for side in sides)


def codes(picture):
    return [parse_page_code(found.text) for found in zxingcpp.read_barcodes(picture, zxingcpp.BarcodeFormat.QRCode)]


def overlap(a, b, gap):
    across = a.x < b.x + b.width + gap and b.x < a.x + a.width + gap
    return across and a.y < b.y + b.height + gap and b.y < a.y + a.height + gap


def check_geometry(copy, **options):
    paper = typeset_paper(copy, **options)
    layout, document = paper.layout, paper.pdf()
    assert not outside_margins(document, margin=20)
    for page, picture in zip(layout.pages, pictures(document), strict=True):
        assert all(within(picture, mark, 1).max() == 0 for mark in layout.marks)
        for area in page.areas:
            assert is_outlined(picture, area.rect), area
        for area in page.answer_areas:
            assert within(picture, area.rect, 1.5).min() > 150, area  # a ruled line is fainter than that
            assert area.kind == "tick" or (area.rect.width >= 50 and area.rect.height >= 26), area
        rects = [area.rect for area in page.areas] + [*layout.marks, *layout.codes]
        assert not [pair for pair in combinations(rects, 2) if overlap(*pair, gap=3)]

    areas = [area for page in layout.pages for area in page.answer_areas]
    for question in copy.paper.questions:
        for part in question.parts:
            for box, right in zip(question.boxes(part), part.typed(), strict=True):
                own = [area for area in areas if area.box == box]
                if part.kind in ("choice", "selection", "matching"):
                    assert set(right.split("; ")) <= {area.option for area in own}
                    assert len(own) == len(part.key.options) + (1 if part.kind == "selection" else 0)
                elif part.kind == "vector":
                    assert [area.entry for area in own] == list(range(1, len(part.key.values) + 1))
                elif part.kind == "code":
                    assert not own
                else:
                    assert {(area.kind, area.entry) for area in own} == {("write", None)}
    return layout


@cache
def one_of_each_shape():
    """A family for each kind, and for each size of vector, table and matching."""
    shapes = {}
    for family in Bank().in_topics(()):
        for part in drawn(family.id).parts:
            key = part.key
            size = (
                getattr(key, "shape", None),
                len(getattr(key, "columns", ())),
                len(key.offered) if key.to_match else 0,
            )
            shapes.setdefault((part.kind, size), family.id)
    return sorted(set(shapes.values()))


@pytest.mark.parametrize("sheet", [False, True])
@pytest.mark.parametrize(("size", "large"), [("a4", False), ("letter", True)])
def test_every_kind_of_box_is_where_the_layout_says(size, large, sheet):
    check_geometry(copy(one_of_each_shape(), unnamed=large, paper_size=size, answer_sheet=sheet), large_print=large)


@pytest.mark.parametrize("size", ["a4", "letter"])
def test_the_midterm_takes_eight_pages_and_its_answer_sheet_one_leaf(size):
    assert len(typeset_paper(copy(MIDTERM, paper_size=size)).layout.pages) <= 8
    layout = typeset_paper(copy(MIDTERM, paper_size=size, answer_sheet=True)).layout
    assert len(layout.pages) <= 8
    assert [number for number, page in enumerate(layout.pages, 1) if page.answer_areas] == [1, 2]


def test_a_short_answer_sheet_still_has_a_leaf_to_itself():
    printed = pages(typeset_paper(copy(["ridge-one-feature"], answer_sheet=True)).pdf())
    assert "To change an answer" in printed[0]
    assert "intentionally blank" in printed[1]
    assert "Ridge slope by hand" in printed[2]


def built(place, extra="", **options):
    (place / "exam.toml").write_text(f'title = "Quiz"\n{extra}\n[[questions]]\nid = "soft-threshold"\n')
    (place / "roster.csv").write_text("student_id\ns1\ns2\n")
    options = {"roster": place / "roster.csv"} | options
    return ExamFolder(build(place / "exam.toml", place / "out", seed="1", **options).folder)


def check_against_the_store(folder, document):
    """Each page's code leads to the very page. Returns each page's seat, copy and number."""
    found = []
    for picture in pictures(document):
        code, twin = codes(picture)
        assert code == twin
        layout = read_layout(folder, code.layout)
        stored = pictures(blank_pdf(folder, code.layout))[code.page - 1]
        above_the_foot = int(SCALE * layout.codes[0].y) - 1
        assert np.array_equal(picture[:above_the_foot], stored[:above_the_foot])
        found.append((layout.seat, code.copy, code.page))
    return found


def test_sheets_printed_earlier_keep_their_geometry(tmp_path):
    own = tmp_path / "templates/pdf"
    own.mkdir(parents=True)
    folder = built(tmp_path, 'templates = ["templates"]', formats="pdf", variants=1)
    print_pack(folder.root)
    earlier = (folder.staff / "print/papers.pdf").read_bytes()
    areas = (TEMPLATES / "pdf/areas.typ").read_text(encoding="utf-8")
    (own / "areas.typ").write_text(areas.replace("cell-height = 2.6em", "cell-height = 3em"), encoding="utf-8")
    pdf.environment.cache_clear()
    pdf.imported.cache_clear()
    print_pack(folder.root)
    assert (folder.staff / "print/papers.pdf").read_bytes() != earlier
    assert check_against_the_store(folder, earlier) == [(seat, 0, page) for seat in ("s1", "s2") for page in (1, 2)]
    assert check_against_the_store(folder, folder.students / "s2/paper.pdf") == [("s2", 0, 1), ("s2", 0, 2)]


def test_spares_have_a_file_of_their_own_until_they_are_assigned(tmp_path):
    folder = built(tmp_path, spares=2)
    first, second = (seat for seat in folder.read_exam().seats if seat.is_spare)

    def seats_in(name):
        return [seat for seat, _, page in check_against_the_store(folder, folder.staff / "print" / name) if page == 1]

    print_pack(folder.root)
    assert (seats_in("papers.pdf"), seats_in("spares.pdf")) == (["s1", "s2"], [first.paper, second.paper])
    assert main(["assign", str(folder.root), "late", first.paper]) == 0
    print_pack(folder.root)
    assert (seats_in("papers.pdf"), seats_in("spares.pdf")) == (["s1", "s2", "late"], [second.paper])
    assert {layout.paper for layout in all_layouts(folder) if layout.seat == "late"} == {first.paper}
    assert f"late {first.code}" in pages(folder.staff / "print/sign-in.pdf")[0].replace("\u2069", "")


def test_the_layout_table_counts_pages_through_each_file(tmp_path):
    folder = built(tmp_path)
    print_pack(folder.root)
    with (folder.staff / "print/layout.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert ",".join(rows[0]) == "file,page,student_id,box,kind,option,entry,x,y,width,height"
    assert {(row["file"], row["page"], row["student_id"]) for row in rows} == {
        ("papers.pdf", "2", "s1"),
        ("papers.pdf", "4", "s2"),
    }
    printed = pictures(folder.staff / "print/papers.pdf")
    for row in rows:
        rect = Rect(*(float(row[side]) for side in ("x", "y", "width", "height")))
        assert is_outlined(printed[int(row["page"]) - 1], rect)
        assert (row["kind"], bool(row["option"]), bool(row["entry"])) in {("tick", True, False), ("write", False, True)}


def test_numbered_copies_of_unnamed_versions_can_be_told_apart(tmp_path, monkeypatch):
    monkeypatch.setattr(plan, "MOST_IN_A_FILE", 3)
    folder = built(tmp_path, roster=None, variants=2)
    files = [file.path for file in print_pack(folder.root, copies=2) if file.contents == "papers"]
    assert [path.name for path in files] == ["papers.pdf", "papers (2).pdf"]
    found = [each for path in files for each in check_against_the_store(folder, path)]
    assert found == [(version, number, page) for number in (1, 2) for version in "AB" for page in (1, 2)]
    assert all("Copy 2" in page and "Student id" in page for page in pages(files[1]))


def test_named_papers_have_no_copies(tmp_path):
    with pytest.raises(RegquizError, match="--spares"):
        print_pack(built(tmp_path).root, copies=2)


def test_an_own_template_without_codes_prints_and_says_that_it_cannot_be_scanned(tmp_path, capsys):
    (tmp_path / "templates/pdf").mkdir(parents=True)
    (tmp_path / "templates/pdf/paper.typ").write_text("""
{% from "pdf/question.typ" import begin, frame %}
{% from "pdf/boxes.typ" import boxes %}
{{ begin(copy.settings.title) }}
{% for question in copy.paper.questions %}
{% call(part) frame(question, loop.index, spare=24) %}{{ boxes(question, part) }}{% endcall %}
{% endfor %}
{% if padded %}#blank-page{% endif %}
""")
    folder = built(tmp_path, 'templates = ["templates"]')
    assert main(["print", str(folder.root)]) == 0
    assert "cannot be scanned" in capsys.readouterr().err
    assert "Tick all that apply" in pages(folder.staff / "print/papers.pdf")[0]


def test_a_stored_layout_and_pack_list_of_version_1_open():
    folder = ExamFolder(Path(__file__).parents[1] / "fixtures/print-v1")
    layout = read_layout(folder, parse_page_code("RQHC4EHEJNUK0000002").layout)
    with (folder.staff / "print/layout.csv").open(encoding="utf-8") as file:
        listed = [(row["box"], float(row["x"]), float(row["y"])) for row in csv.DictReader(file)]
    assert [(area.box, area.rect.x, area.rect.y) for area in layout.pages[1].answer_areas] == listed
    assert (layout.seat, len(layout.marks), len(listed)) == ("A", 4, 17)
    check_replaceable(folder, ["layout.csv"])
