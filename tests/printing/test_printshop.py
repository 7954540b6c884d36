import csv
import re
import shutil

import pypdfium2
import pytest
from pdf_pages import pages, text_of
from pypdf import PdfReader

from regquiz.cli import main
from regquiz.errors import RegquizError
from regquiz.exams.building import build
from regquiz.exports.printing.merging import merge_pdfs
from regquiz.exports.printing.moderation import moderation_pack
from regquiz.exports.printing.pack import print_pack
from regquiz.store.folder import ExamFolder

ROSTER = """student_id,name,room,large_print,extra_time
01,Ann,Hall A,,
02,Bo,hall a,yes,25
03,Cy,Lab/2,,
04,Di,Hall A,,
05,Ed,,,
"""


def built(place, roster=ROSTER, questions=("ridge-one-feature", "pick-lambda"), **options):
    (place / "exam.toml").write_text(
        'title = "Midterm"\nduration = 60\n' + "".join(f'[[questions]]\nid = "{q}"\n' for q in questions)
    )
    (place / "roster.csv").write_text(roster, encoding="utf-8")
    return build(place / "exam.toml", place / "out", roster=place / "roster.csv", seed="1", **options).folder


@pytest.fixture(scope="module")
def exam(tmp_path_factory):
    folder = built(tmp_path_factory.mktemp("exam"), formats="pdf")
    print_pack(folder)
    return folder


def answers(folder):
    with (folder / "staff/answers.csv").open(encoding="utf-8-sig") as file:
        return {row["student_id"]: row for row in csv.DictReader(file)}


def test_each_room_has_its_papers_and_keys(exam):
    names = sorted(re.sub(r"~\w+", "", path.name) for path in (exam / "staff/print").iterdir())
    rooms = [f"{kind}{room}.pdf" for kind in ("keys", "papers", "sign-in") for room in ("-Hall-A", "-Lab-2", "")]
    assert names == sorted([*rooms, "layout.csv"])


def test_every_paper_starts_on_a_fresh_sheet_and_counts_its_own_pages(exam):
    printed, start = pages(exam / "staff/print/papers-Hall-A.pdf"), 0
    padded = []
    for own in ("01/paper.pdf", "02/paper-large-print.pdf", "04/paper.pdf"):
        alone = pages(exam / "students" / own)
        length = len(alone) + len(alone) % 2
        expected = [page.replace(f" of {len(alone)} Paper code", f" of {length} Paper code") for page in alone]
        assert printed[start : start + len(alone)] == expected
        if length > len(alone):
            assert "intentionally blank" in printed[start + length - 1]
            assert f"Page {length} of {length}" in printed[start + length - 1]
            padded.append(own)
        start += length
    assert start == len(printed)
    assert padded


def test_merged_pages_look_exactly_as_they_did(exam, tmp_path):
    documents, merged = [exam / "students" / each / "paper.pdf" for each in ("01", "03")], tmp_path / "both.pdf"
    count = merge_pdfs(documents, merged)

    def pictures(document):
        return [bytes(page.render(scale=0.5).buffer) for page in pypdfium2.PdfDocument(document)]

    assert pictures(merged) == pictures(documents[0]) + pictures(documents[1])
    assert len(PdfReader(merged, strict=True).pages) == count


def test_a_sign_in_list_has_its_rooms_students_and_their_extra_time(exam):
    text = text_of(exam / "staff/print/sign-in-Hall-A.pdf").replace("\u2068", "").replace("\u2069", "")
    assert re.search(r"1 Ann 01 \S+ 2 Bo 02 \S+ large print 25% 75 minutes in all 3 Di 04", text)
    assert "With extra time 1" in text
    assert "Cy" not in text


def test_a_file_that_print_did_not_write_is_replaced_only_by_force(exam, tmp_path):
    folder = shutil.copytree(exam, tmp_path / "out")
    edited = folder / "staff/print/layout.csv"
    edited.write_text("my notes")
    with pytest.raises(RegquizError, match=r"layout\.csv.*--force"):
        print_pack(folder)
    assert edited.read_text() == "my notes"
    print_pack(folder, force=True)
    assert edited.read_bytes() == (exam / "staff/print/layout.csv").read_bytes()


def test_a_pack_from_the_first_release_is_replaced_and_its_other_files_are_named(tmp_path, capsys):
    pack = built(tmp_path, "student_id\n01\n") / "staff/print"
    pack.mkdir()
    for name in ("papers.pdf", "papers-Old-Hall.pdf"):
        (pack / name).write_bytes(b"%PDF-1.7\n%\x80\x80\x80\x80\n3 0 obj")
    assert main(["print", str(pack.parents[1])]) == 0
    assert "Midterm" in text_of(pack / "papers.pdf")
    assert "papers-Old-Hall.pdf is not part of this pack" in capsys.readouterr().err


def test_a_key_gives_its_own_students_answers(exam):
    keys = pages(exam / "staff/print/keys-Hall-A.pdf")
    for student, key in zip(("01", "02", "04"), keys, strict=True):
        slope = answers(exam)[student]["ridge-one-feature.slope"].replace("-", "−")
        assert f"Marker’s key: {student}" in key
        assert f"{slope} Accepted:" in key
        assert "follows from the student’s (b)" in key


def test_versions_have_one_key_each(tmp_path):
    files = print_pack(built(tmp_path, variants=2))
    assert [(file.path.name, file.count) for file in files if file.contents == "keys"] == [
        ("key-A.pdf", 1),
        ("key-B.pdf", 1),
    ]
    assert sum(file.count for file in files if file.contents == "papers") == 5


def test_printing_again_gives_the_same_bytes_and_drops_old_rooms(exam, tmp_path):
    shutil.copytree(exam, tmp_path / "out")
    for foreign in ("notes.txt", "papers-for-the-resit.pdf"):
        (tmp_path / "out/staff/print" / foreign).write_text("mine")
    folder = built(tmp_path, ROSTER.replace("Lab/2", ""))
    assert main(["print", str(folder)]) == 0
    names = {path.name for path in (folder / "staff/print").iterdir()}
    rooms = {f"{kind}{room}.pdf" for kind in ("keys", "papers", "sign-in") for room in ("-Hall-A", "")}
    assert names == rooms | {"layout.csv", "notes.txt", "papers-for-the-resit.pdf"}
    assert (folder / "staff/print/papers-Hall-A.pdf").read_bytes() == (
        exam / "staff/print/papers-Hall-A.pdf"
    ).read_bytes()


def test_a_name_with_no_font_stops_everything_and_leaves_nothing_half_made(tmp_path):
    roster = ROSTER.replace("Di", "D\u0378").replace("Ed", "E\u0379")
    with pytest.raises(RegquizError, match="D\u0378"):
        built(tmp_path, roster, formats="html,pdf")
    assert not [path for path in (tmp_path / "out").rglob("*") if path.is_file() and path.name != ".regquiz.lock"]
    folder = built(tmp_path, roster)
    with pytest.raises(RegquizError, match=r"D\u0378.*E\u0379"):
        print_pack(folder)
    assert not (folder / "staff/print").exists()


@pytest.mark.parametrize("command", [print_pack, moderation_pack])
def test_a_mistyped_folder_is_reported_and_not_created(command, tmp_path):
    with pytest.raises(RegquizError, match="not a built exam"):
        command(tmp_path / "typo")
    assert not (tmp_path / "typo").exists()


def test_the_moderation_pack_shows_coverage_and_both_ends_of_an_answer(exam):
    pack = moderation_pack(exam)
    text, folder = text_of(pack.path), ExamFolder(exam)
    stored = folder.read_exam()
    ridge, pick = folder.read_paper(stored, "01").questions
    assert f"ridge 1 {ridge.marks} {ridge.minutes}" in text
    assert f"Whole paper 2 {ridge.marks + pick.marks} {ridge.minutes + pick.minutes}" in text
    assert pack.fingerprint in text
    assert "Accepted:" in text

    codes = {seat.student.id: seat.code for seat in stored.seats}
    for end, word in ((min, "east"), (max, "reatest")):
        letter, code = re.search(rf"{word} answer to \((.)\)[^:]*: paper (\S+)", text).groups()
        box = ridge.part_id(ridge.parts["abc".index(letter)])
        assert code == codes[end(codes, key=lambda student: float(answers(exam)[student][box]))]


def test_the_fingerprint_follows_the_papers_alone(exam, tmp_path):
    def fingerprint(folder):
        pack = moderation_pack(folder, tmp_path / "pack.html")
        assert pack.fingerprint in pack.path.read_text(encoding="utf-8")
        return pack.fingerprint

    header, *rows = ROSTER.splitlines()
    assert fingerprint(built(tmp_path, "\n".join([header, *reversed(rows)]))) == fingerprint(exam)
    assert fingerprint(built(tmp_path, ROSTER + "06,Flo,,,\n")) != fingerprint(exam)


@pytest.mark.parametrize(
    ("name", "message"), [("pack.docx", r"\.pdf or \.html"), ("students/pack.pdf", "holds answers")]
)
def test_the_moderation_pack_refuses_a_wrong_place(exam, name, message):
    with pytest.raises(RegquizError, match=message):
        moderation_pack(exam, exam / name)
