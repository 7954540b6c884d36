import csv
import datetime
import io
import random

import openpyxl
import pytest

from regquiz.errors import RegquizError
from regquiz.files import workbooks
from regquiz.files.tables import Row, csv_bytes, find_header, overlong_rows, parse_table, read_table, write_csv


def cells(data):
    return [row.cells for row in parse_table(data.encode() if isinstance(data, str) else data, "t.csv")]


def saved(workbook):
    stream = io.BytesIO()
    workbook.save(stream)
    return stream.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("name", ["Zoë", "José Müller", "Søren Ås", "O’Brien", "Šimon Žák", "½ × 2", "É"])
def test_short_files_keep_their_accents(encoding, separator, name):
    text = f"id{separator}name\r\n007{separator}{name}\r\n"
    assert cells(text.encode(encoding)) == [["id", "name"], ["007", name]]


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ("id;a;b\n1;0,5;0,7\n2;0,1;0,2\n", ["2", "0,1", "0,2"]),
        ("Exam, June, 2026\nRoom 1, north\nid;a\n1;0,5\n2;0,1\n", ["2", "0,1"]),
        ("id,a,b\n1,1 2; 3 4; 5 6; 7 8\n2,1 2; 3 4; 5 6; 7 8,x\n", ["2", "1 2; 3 4; 5 6; 7 8", "x"]),
        ('id, name\r1, "Ng, Zoe"\r', ["1", "Ng, Zoe"]),
        ("sep=;\na,b;c\n1,2;3", ["1,2", "3"]),
        ("```csv\nid\n007\n```\n", ["007"]),
    ],
)
def test_separator(text, last):
    assert cells(text)[-1] == last


def test_rows_are_numbered_as_a_spreadsheet_shows_them():
    rows = parse_table(b'sep=,\nTitle\n\nid,a\n1,"two\nlines"\n,\n2,x\n', "t.csv")
    header, body = find_header(rows, lambda row: "id" in row.cells)
    assert (header.number, [row.number for row in body]) == (3, [4, 6])


def test_a_stray_quotation_mark_does_not_swallow_later_rows():
    with pytest.raises(RegquizError, match="row 2: a quotation mark"):
        cells('id,a\n1,"0.5\n2,0.7\n')


def test_workbook_cells_become_text():
    workbook = openpyxl.Workbook()
    workbook.active.append([])
    workbook.active.append([7.0, "007", 0.1 + 0.2, 123456789012, datetime.date(2026, 1, 2), "#DIV/0!", True, 1e-7])
    expected = ["7", "007", "0.3", "123456789012", "2 Jan 2026", "#DIV/0!", "TRUE", "1e-07"]
    assert parse_table(saved(workbook), "named-wrongly.csv") == [Row(2, expected)]


def test_a_cell_in_the_far_corner_is_refused_before_it_fills_memory():
    workbook = openpyxl.Workbook()
    workbook.active["A1"] = workbook.active["XFD1048576"] = "x"
    with pytest.raises(RegquizError, match="cells"):
        cells(saved(workbook))


def test_limits_and_files_that_are_no_tables(tmp_path, monkeypatch):
    for data in (b"PK\x03\x04broken", b"\xd0\xcf\x11\xe0broken", b"%PDF-1.7", b"\x89PNG\r\n\x1a\n\0\0\0"):
        with pytest.raises(RegquizError, match=r"t\.csv"):
            cells(data)
    with pytest.raises(RegquizError, match="Cannot read"):
        read_table(tmp_path / "missing.csv")
    with (tmp_path / "big.csv").open("wb") as stream:
        stream.truncate(101_000_000)
    with pytest.raises(RegquizError, match="100 MB"):
        read_table(tmp_path / "big.csv")
    monkeypatch.setattr(workbooks, "MAX_CELLS", 3)
    with pytest.raises(RegquizError, match="cells"):
        cells("a,b\n1,2")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("id,a,b\ns1,0,5,7\ns2,1,2", {2}),
        ("id,a,b\ns1,0,5,\ns2,1,2", {2}),
        ("id,a,b\ns1,0,5,", {2}),
        ("id,a,b,\ns1,0,5,7\ns2,1,2,", {2}),
        ("id,a,b\ns1,0.5,7,\ns2,1,2,", set()),
    ],
)
def test_rows_that_may_have_slid(text, expected):
    header, *body = parse_table(text.encode(), "t.csv")
    assert overlong_rows(header, body) == expected


def test_formulas_stay_text_and_numbers_stay_numbers(tmp_path):
    typed = ['=HYPERLINK("x")', "+cmd", "@x", "-x", "\t=1", "-1/2", "-0.5", "-1e-3", "λ"]
    write_csv(tmp_path / "out.csv", ([*row] for row in [("student_id", "typed"), *enumerate(typed)]))
    with (tmp_path / "out.csv").open(encoding="utf-8") as stream:
        rows = list(csv.DictReader(stream))
    assert [row["typed"] for row in rows] == ["'" + text for text in typed[:6]] + typed[6:]
    assert rows[0]["student_id"] == "0"
    assert csv_bytes([["a"]], bom=True) == b"\xef\xbb\xbfa\r\n"


def test_whatever_we_write_reads_back():
    rng = random.Random(1)
    alphabet = "=+-@'\" \t\r\n,;|0.5xλ−é\u200b"
    for _ in range(300):
        rows = [["student_id", "a", "b"]]
        rows += [[f"s{n}", *("".join(rng.choices(alphabet, k=rng.randrange(6))) for _ in "ab")] for n in range(3)]
        assert cells(csv_bytes(rows)) == rows
