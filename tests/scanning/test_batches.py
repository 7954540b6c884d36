"""Files, batches, and pages that are not where they should be."""

import io
import struct
import subprocess
import sys
import zipfile
import zlib
from pathlib import Path

import numpy as np
import pytest
from course_files import table
from handwritten import PIXELS, Booklet, copier, layouts, save_pdf
from PIL import Image, ImageDraw

import regquiz
from regquiz.cli import main
from regquiz.errors import RegquizError
from regquiz.model import codec
from regquiz.scanning import extra, inputs, reader
from regquiz.scanning.lookup import all_pages, pages_of
from regquiz.scanning.problems import page_problems
from regquiz.scanning.records import REASONS, ScannedPage
from regquiz.scanning.sorting import name_script, place_page, set_aside
from regquiz.store.entries import Response


def confirm(scripts, **answers):
    with scripts.sitting() as sitting:
        cells = {f"q.{name}": text for name, text in answers.items()}
        sitting.ledger.append("staff", "confirmed", [Response(cells, student="ann")])


def problems(scripts):
    with scripts.sitting() as sitting:
        return page_problems(sitting, all_pages(sitting.ledger))


def without_codes(booklet, number):
    page = booklet.pages[number].copy()
    for rect in booklet.layout.codes:
        corners = (rect.x, rect.y, rect.x + rect.width, rect.y + rect.height)
        ImageDraw.Draw(page).rectangle([PIXELS * each for each in corners], fill=255)
    return page


def test_pdfs_tiffs_pngs_folders_and_zips_are_read_by_several_workers(scripts, right, tmp_path, capsys):
    ann, bob = ([copier(page, scripts.rng) for page in scripts.booklet(each).pages.values()] for each in ("ann", "bob"))
    back = Image.new("L", ann[0].size, 250)
    (inbox := tmp_path / "inbox").mkdir()
    back.save(inbox / "ann.tif", save_all=True, append_images=[ann[0], back])
    Image.fromarray(np.asarray(ann[1]).astype(np.uint16) * 257).save(inbox / "ann.png", compress_level=1)
    with zipfile.ZipFile(tmp_path / "bob.zip", "w") as archive:
        archive.write(save_pdf(tmp_path / "bob.pdf", bob), "scans/bob.pdf")
    command = [sys.executable, "-m", "regquiz", "scan", scripts.root, inbox, tmp_path / "bob.zip", "--workers", "2"]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert "Read 4 pages of 2 scripts" in printed and "2 blank pages" in printed
    assert scripts.texts("ann") == scripts.texts("bob") == right
    assert not (scripts.root / "staff/scans/unfinished").exists()


def test_a_missing_page_is_never_a_blank_answer(scripts, right, capsys):
    booklet = scripts.booklet()
    first = scripts.scan(booklet.pages[2])
    assert (first.problems.missing, first.problems.unscanned) == ({"ann": [3]}, ["bob"])
    assert (scripts.script().parts["q.why"].mark.verdict, scripts.script().total.status) == ("review", "provisional")
    assert main(["scan", str(scripts.root)]) == 0
    assert "ann: page 3" in capsys.readouterr().out

    assert not scripts.scan(booklet.pages[3]).problems.missing
    assert (scripts.texts(), scripts.script().total.status) == (right, "marked")

    regquiz.undo(scripts.root, first.intake)
    assert problems(scripts).missing == {"ann": [2]}
    assert scripts.script().parts["q.slope"].mark.verdict == "review"


def test_scanning_again_never_undoes_a_confirmation(scripts):
    booklet = scripts.booklet()
    path = scripts.save(copier(booklet.pages[2], scripts.rng), "one.jpg")
    regquiz.scan(scripts.root, path)
    confirm(scripts, slope="2.7")
    again = regquiz.scan(scripts.root, path.rename(path.with_name("renamed.jpg")))
    assert (again.pages, again.known, again.intake) == ([], 1, None)
    assert len(scripts.scan(*booklet.pages.values()).problems.repeated) == 1
    row = scripts.readings()["slope", ""]
    assert (scripts.texts()["slope"], row["text"], row["status"]) == ("2.7", "2.7", "confirmed")


def test_typed_answers_fill_a_missing_page(scripts, tmp_path):
    scripts.scan(scripts.booklet().pages[2])
    typed = dict.fromkeys(scripts.script().unsure, "36")
    regquiz.grade(scripts.root, table(tmp_path / "typed.csv", [{"student_id": "ann", **typed}]))
    assert not problems(scripts).missing


def test_two_scans_that_differ_wait_until_one_is_set_aside(scripts):
    done = scripts.scan(scripts.booklet().pages[2], scripts.booklet(slope="").pages[2])
    assert scripts.script().unsure["q.slope"] == REASONS["scans differ"]
    assert scripts.texts()["prediction"] == "75"
    with scripts.sitting() as sitting:
        set_aside(sitting, done.pages[1].id)
        assert (scripts.texts()["slope"], problems(scripts).repeated) == ("2.5", [])
        set_aside(sitting, done.pages[0].id)
    assert scripts.script().total.status == "absent"


def test_an_unreadable_page_is_listed_and_can_be_placed_by_hand(scripts, right):
    booklet = scripts.booklet()
    done = scripts.scan(booklet.pages[3], without_codes(booklet, 2).rotate(180))
    (page,) = done.problems.unreadable
    with scripts.sitting() as sitting:
        for student, number, message in [("ann", 3, "does not look like page 3"), ("ann", 9, "no page 9")]:
            with pytest.raises(RegquizError, match=message):
                place_page(sitting, page.id, student, number)
        with pytest.raises(RegquizError, match="says that it is page 3 of paper ann"):
            place_page(sitting, done.pages[0].id, "bob", 3)
        place_page(sitting, page.id, "bob", 2)
        place_page(sitting, page.id, "ann", 2)
    assert (scripts.texts(), scripts.script("bob").total.status) == (right, "absent")
    assert not problems(scripts).need_a_person


def test_a_page_with_no_marks_can_be_placed_but_is_read_by_a_person(scripts):
    page = scripts.booklet().pages[2]
    (unreadable,) = scripts.scan(page.crop((130, 130, page.width - 130, page.height - 300))).pages
    with scripts.sitting() as sitting:
        place_page(sitting, unreadable.id, "ann", 2)
    assert scripts.script().unsure["q.slope"] == REASONS["obscured"]
    assert scripts.readings()["slope", ""]["status"] == "to confirm"


def test_another_exams_page_is_foreign(scripts, printed):
    other = printed("answer_sheet = true")
    done = scripts.scan(Booklet(type(scripts.folder)(other), layouts(other)["ann"]).pages[1])
    assert [page.id for page in done.problems.foreign] == [done.pages[0].id]
    assert scripts.script().total.status == "absent"


def test_a_spare_is_matched_to_its_student(scripts, right):
    (spare,) = set(layouts(scripts.root)) - {"ann", "bob"}
    booklet = scripts.booklet(spare)
    (script,) = scripts.scan(booklet.pages[2]).problems.unnamed
    with scripts.sitting() as sitting:
        name_script(sitting, script.key, "bob")
    assert problems(scripts).missing == {"bob": [3]}
    assert not scripts.scan(booklet.pages[3]).problems.need_a_person
    assert (scripts.texts("bob"), scripts.script("bob").total.status) == (right, "marked")


@pytest.mark.parametrize("scan_first", [True, False])
def test_students_who_swapped_papers_each_get_what_they_wrote(scripts, right, scan_first):
    by_ann, by_bob = scripts.booklet("bob"), scripts.booklet("ann", right=False, slope="40")
    steps = [
        lambda: scripts.scan(*by_ann.pages.values(), *by_bob.pages.values()),
        lambda: [regquiz.assign(scripts.root, *pair) for pair in (("ann", "bob"), ("bob", "ann"))],
    ]
    for step in steps if scan_first else reversed(steps):
        step()
    assert (scripts.texts("ann"), scripts.texts("bob")) == (right, {"slope": "40"})
    assert not (problems(scripts).need_a_person or scripts.script("ann").doubts or scripts.script("bob").doubts)


def test_an_absent_student_is_not_marked_on_their_sheet_if_another_sat_it(scripts, right):
    scripts.scan(*scripts.booklet("bob").pages.values())
    regquiz.assign(scripts.root, "ann", "bob")
    assert (scripts.texts("ann"), scripts.script("bob").total.status) == (right, "absent")
    regquiz.assign(scripts.root, "ann", "ann")
    assert (scripts.texts("bob"), scripts.script("ann").total.status) == (right, "absent")


def test_two_students_with_their_own_prints_of_one_paper_keep_their_own_pages(scripts, right):
    regquiz.assign(scripts.root, "cy", "bob")
    regquiz.print_pack(scripts.root, workers=1)
    scripts.scan(scripts.booklet("cy", slope="40").pages[2], scripts.booklet("bob").pages[2])
    assert [scripts.texts(each)["slope"] for each in ("cy", "bob")] == ["40", "2.5"]
    with scripts.sitting() as sitting:
        assert [page.student for page in pages_of(sitting, sitting.find("cy"))] == ["cy"]
    assert not problems(scripts).repeated


def test_numbered_copies_of_a_version_stay_apart_in_any_order(make_scripts, right):
    scripts = make_scripts(copies=2, variants=1)
    layout, pack = layouts(scripts.root)["A"], scripts.root / "staff/print/papers.pdf"
    one, two = (Booklet(scripts.folder, layout, document=pack, first_page=start) for start in (0, 4))
    scripts.fill(one, **right)
    scripts.fill(two, slope="40")
    first, second = scripts.scan(one.pages[2], two.pages[3], two.pages[2]).problems.unnamed
    with scripts.sitting() as sitting:
        name_script(sitting, first.key, "typo")
        name_script(sitting, first.key, "cy")
        with pytest.raises(RegquizError, match="cy already has those pages"):
            name_script(sitting, second.key, "cy")
        name_script(sitting, second.key, "di")
    scripts.scan(one.pages[3])
    assert (scripts.texts("cy"), scripts.texts("di")) == (right, {"slope": "40"})
    assert list(regquiz.grade(scripts.root).totals) == ["cy", "di"]


def test_photocopies_are_grouped_by_their_order(make_scripts):
    scripts = make_scripts(variants=1)
    pages = scripts.booklet("A", right=False).pages
    unnamed = scripts.scan(pages[2], pages[3], pages[2], pages[3]).problems.unnamed
    assert [[page.code.page for page in script.pages] for script in unnamed] == [[2, 3], [2, 3]]


def test_a_stopped_run_stores_nothing_and_goes_on_where_it_was(scripts, right, tmp_path, monkeypatch):
    path = save_pdf(tmp_path / "scans.pdf", scripts.booklet().pages.values())
    read, seen = reader.PageReader.read, []

    def stopping_once(self, page, image):
        seen.append(page.source[-1])
        if len(seen) == 2:
            raise KeyboardInterrupt
        return read(self, page, image)

    monkeypatch.setattr(reader.PageReader, "read", stopping_once)
    assert main(["scan", str(scripts.root), str(path), "--workers", "1"]) == 130
    assert scripts.script().total.status == "absent"
    regquiz.scan(scripts.root, path, workers=1)
    assert (seen, scripts.texts()) == (["1", "2", "2"], right)


def png_claiming(side):
    stream = io.BytesIO()
    Image.new("L", (8, 8)).save(stream, "PNG")
    data = stream.getvalue()
    header = b"IHDR" + struct.pack(">II", side, side) + data[24:29]
    return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]


def test_bad_files_are_refused_by_name_and_the_rest_are_read(scripts, tmp_path, capsys):
    good = scripts.save(scripts.booklet().pages[2], "inbox/good.jpg")
    bad = {
        "large.png": (png_claiming(9500), "more than 80 million pixels"),
        "vast.png": (png_claiming(100_000), "more than 80 million pixels"),
        "notes.txt": (b"hello", "is not a PDF, TIFF, JPEG or PNG"),
        "empty.pdf": (b"", "is not a PDF, TIFF, JPEG or PNG"),
        "broken.pdf": (b"%PDF-1.7\nnothing", "cannot be read"),
        "cut.jpg": (good.read_bytes()[:20_000], "cannot be read"),
        "broken.zip": (b"PK\x03\x04", "cannot be read"),
    }
    for name, (data, _) in bad.items():
        (good.parent / name).write_bytes(data)
    assert main(["scan", str(scripts.root), str(good.parent), "--workers", "1"]) == 1
    lines = capsys.readouterr().err.splitlines()
    assert all(any(name in line and message in line for line in lines) for name, (_, message) in bad.items())
    assert scripts.texts()["slope"] == "2.5"


def test_limits_on_a_files_size_and_on_images_inside_a_pdf(scripts, tmp_path, monkeypatch):
    path = save_pdf(tmp_path / "scans.pdf", [Image.new("L", (2000, 3000), 255)])
    monkeypatch.setattr(inputs, "MAX_PIXELS", 5_000_000)
    assert "more than 5 million pixels" in regquiz.scan(scripts.root, path).refused[0]
    monkeypatch.setattr(inputs, "MAX_FILE_BYTES", 100)
    assert "over the limit" in regquiz.scan(scripts.root, path).refused[0]
    with pytest.raises(RegquizError, match=r"nowhere\.pdf is not a file or a folder"):
        regquiz.scan(scripts.root, tmp_path / "nowhere.pdf")


def test_without_the_extra_it_says_what_to_install(scripts, monkeypatch):
    monkeypatch.setattr(extra, "find_spec", lambda name: None)
    with pytest.raises(RegquizError, match=r"regquiz\[scan\]"):
        regquiz.scan(scripts.root, "scans.pdf")


def test_grading_a_scanned_exam_needs_no_extra(scripts):
    scripts.scan(*scripts.booklet().pages.values())
    hide = f"import sys; sys.modules.update(dict.fromkeys({extra.MODULES}))"
    code = f"{hide}; import regquiz, regquiz.scanning.sorting; print(regquiz.grade(sys.argv[1]).totals['ann'].marks)"
    assert subprocess.run([sys.executable, "-c", code, scripts.root], capture_output=True, text=True).stdout == "7\n"


def test_pages_stored_in_the_first_format_still_open():
    pages = codec.decode((Path(__file__).parents[1] / "fixtures/scanned-pages-v1.json").read_bytes(), list[ScannedPage])
    assert [(page.student, page.fault, page.code and page.code.page) for page in pages] == [
        ("ann", None, 2),
        ("", "unreadable", None),
    ]
    assert [(cell.reading.text, cell.doubt) for cell in pages[0].cells] == [("17", None), ("", "faint")]
    assert pages[0].cells[0].reading.remote == ("1.7",)
