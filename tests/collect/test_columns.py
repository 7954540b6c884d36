"""Tables whose headings are in no list: their columns are found by what they hold, or named by the user."""

import datetime
import io
import random
import subprocess
import sys

import openpyxl
import pytest
from babel.dates import format_datetime

from regquiz.collect.collecting import collect
from regquiz.collect.times import settle_times
from regquiz.errors import RegquizError
from regquiz.files.workbooks import NO_VALUE
from regquiz.grading.version_1_times import read_stored_time
from regquiz.model.exam import Seat, Student

A, B = BOXES = ["ridge.slope", "ridge.error"]
CLASS = [
    Seat(Student(each, name, {"email": f"{name.split()[0].lower()}@u.edu"}), each, f"K7QM-2{each}")
    for each, name in (("001", "Ada Okoro"), ("002", "Can Öz"), ("003", "Łucja Żak"))
]
FORM = "ID,Heure de début,Heure de fin,Adresse de messagerie,Nom"
TIMES = "2026-11-02 09:00,2026-11-02 09:20"


@pytest.fixture
def read(tmp_path):
    def read(data, seats=CLASS, **options):
        (tmp_path / "t.csv").write_bytes(data.encode() if isinstance(data, str) else data)
        return collect([tmp_path / "t.csv"], seats, BOXES, **options)

    return read


def slopes(collected):
    return {each.student: each.answers[A] for each in collected.responses}


def serious(collected):
    return [notice.kind for notice in collected.notices if notice.serious]


def workbook(*sheets):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(stream)
    return stream.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        f"{FORM},[{A}] w\n1,{TIMES},can@u.edu,Can Öz,c\n2,{TIMES},ada@u.edu,Ada Okoro,a\n",
        f"{FORM},Votre numéro ?,[{A}] w\n1,{TIMES},anonyme,,002,c\n2,{TIMES},anonyme,,001,a\n",
        f"Id,開始時刻,完了時刻,メール,名前,合計点数,[{A}] w,点数 - [{A}] w,[{B}] e\n"
        f"1,{TIMES},can@u.edu,Can Öz,1,c,1,\n2,{TIMES},ada@u.edu,Ada Okoro,0,a,0,\n",
        f"Sygnatura czasowa,Nazwa użytkownika,[{A}] w,[{A}] w [Wynik]\n"
        "2026/11/02 9:00:00 AM CET,can@u.edu,c,1.00 / 1\n2026/11/02 9:05:00 AM CET,ada@u.edu,a,0.00 / 1\n",
        f"ID,Kto,{A}\n1,Öz Can,c\n2,Okoro Ada,a\n",
        f"Lp.,Nr albumu,{A}\n,002,c\n,001,a\n",
        "Sukunimi,Etunimi,Sähköposti,Tila,Aloitettiin,Suoritettu,Arvosana/2,Kysymys 1,Vastaus 1,Oikea vastaus 1\n"
        f"Öz,Can,can@u.edu,Valmis,2. marraskuuta 2026 9:00,2. marraskuuta 2026 9:20,1,[{A}] w,c,key\n"
        f"Okoro,Ada,ada@u.edu,Valmis,2. marraskuuta 2026 9:00,2. marraskuuta 2026 9:25,1,[{A}] w,a,key\n"
        f"Żak,Łucja,łucja@u.edu,Kesken,2. marraskuuta 2026 9:00,-,-,[{A}] w,-,key\nKeskiarvo,,,,,,1,,,\n",
        f"Matrikel,Aufgabe,Antwort\n002,{A},c\n001,{A},a\n",
    ],
    ids=["forms", "anonymous", "quiz", "google", "names", "ids", "moodle", "long"],
)
def test_students_are_found_by_what_the_columns_hold(read, text):
    collected = read(text)
    assert (slopes(collected), serious(collected)) == ({"002": "c", "001": "a"}, [])
    assert "columns" in [notice.kind for notice in collected.notices]


def test_the_order_of_rows_and_columns_never_changes_whose_a_script_is(read):
    rng = random.Random(1)
    for _ in range(30):
        seats = rng.sample(CLASS, 3)
        columns = [
            ["ID", "1", "2", "3"],
            ["Correo", *(seat.student.identifiers["email"] for seat in seats)],
            ["Grupo", *(str(rng.randint(1, 3)) for _ in seats)],
            [A, *(seat.student.id for seat in seats)],
        ]
        rng.shuffle(columns)
        found = slopes(read("".join(",".join(row) + "\n" for row in zip(*columns, strict=True))))
        assert found == {seat.student.id: seat.student.id for seat in seats}


def test_the_time_is_that_of_handing_in(read):
    (response,) = read(f"{FORM},[{A}] w\n1,{TIMES},can@u.edu,Can Öz,c\n").responses
    assert response.time == "2026-11-02T09:20:00"


def test_an_id_with_a_classmates_name_is_not_marked(read):
    collected = read(f"student_id,name,{A}\n001,Can Öz,c\n003,Lucy,l\n")
    assert (slopes(collected), serious(collected)) == ({"003": "l"}, ["ambiguous_id"])


def test_what_is_unclear_is_refused_until_it_is_named(read):
    with pytest.raises(RegquizError, match="--column id="):
        read(f"{FORM},[{A}] w\n1,{TIMES},anonyme,,c\n2,{TIMES},anonyme,,a\n")
    text = "Autor,Partner,Pendiente\n001,002,a\n002,001,c\n"
    with pytest.raises(RegquizError, match="'Autor' or 'Partner'"):
        read(text, columns={A: "Pendiente"})
    assert slopes(read(text, columns={"id": "autor", A: "Pendiente"})) == {"001": "a", "002": "c"}
    with pytest.raises(RegquizError, match="is headed 'Writer'"):
        read(f"student_id,{A}\n001,a\n", columns={"id": "Writer"})
    with pytest.raises(RegquizError, match="cannot name 'who'"):
        read(text, columns={"who": "Autor"})


def test_marks_are_never_taken_for_answers(read):
    collected = read("Matrikel,part,marks\n001,1a,2\n002,1a,1\n")
    assert ([row.student_id for row in collected.marks], collected.responses) == (["001", "002"], [])
    with pytest.raises(RegquizError, match="--column"):
        read(f"Matrikel,Aufgabe,Punkte\n001,{A},2\n002,{A},1\n003,{A},1\n")


@pytest.mark.parametrize(
    "text",
    [
        "student_id,part,marks,comment\n001,1a,2,\n002,1a,1",
        "item_v2,read_as,marks,comment\nr1,,1,\nr2,0.",
        "student_id,part,marks\n001,1a,2\n002,1a,",
    ],
    ids=["marks", "review", "last cell"],
)
def test_a_markers_table_that_was_cut_off_is_refused(read, text):
    with pytest.raises(RegquizError, match="row 3: the table stops in the middle"):
        read(text)


def test_a_formula_with_no_stored_value_is_no_blank(read):
    collected = read(workbook([["student_id", A], ["001", 0.5], ["002", "=1/2"]]))
    assert (slopes(collected), serious(collected)) == ({"001": "0.5", "002": NO_VALUE}, ["formula"])
    with pytest.raises(RegquizError, match="row 2 has a formula"):
        read(workbook([["student_id", "part", "marks"], ["001", "1a", "=1+1"]]))


def test_rows_repeated_on_a_second_sheet_are_rivals(read):
    header = ["student_id", A]
    collected = read(workbook([header, ["001", 1], ["002", 2]], [header, ["001", 9], ["003", 3]]))
    assert serious(collected) == ["repeated"]
    assert [each.student for each in collected.responses if each.whole] == ["001", "001"]


def test_two_sheets_cannot_give_one_part_different_marks(read):
    header = ["student_id", "part", "marks"]
    with pytest.raises(RegquizError, match="differently from"):
        read(workbook([header, ["001", "1a", 2]], [header, ["001", "1a", 1]]))


def test_an_assumed_encoding_is_shown_and_can_be_named(read):
    data = f"student_id,name,{A}\n003,Łucja Żak,żaden\n".encode("cp1250")
    assert any("Windows-1252" in each.message and "£ucja" in each.message for each in read(data).notices)
    collected = read(data, encoding="windows-1250")
    assert (slopes(collected), collected.notices) == ({"003": "żaden"}, [])


@pytest.mark.parametrize("locale", ["es", "fr", "de", "it", "pt", "nl", "pl", "cs", "ru", "tr", "sv", "el", "id"])
def test_dates_in_words(locale):
    times = [datetime.datetime(2026, month, 2 * month, month + 7, 5) for month in range(1, 13)]
    texts = [format_datetime(time, "EEEE, d MMMM y, HH:mm", locale=locale) for time in times]
    assert settle_times(texts) == [time.isoformat() for time in times]


def test_a_month_with_two_meanings_is_read_in_its_columns_language():
    texts = ["30. listopada 2026., 10:00", "2. studenoga 2026., 10:00"]
    assert settle_times(texts) == ["2026-10-30T10:00:00", "2026-11-02T10:00:00"]


def test_iso_dates_do_not_load_the_date_library():
    code = "from regquiz.collect.times import *; import sys; settle_times(['2026-01-02 10:00', '', '-'])"
    subprocess.run([sys.executable, "-c", f"{code}; assert 'dateparser' not in sys.modules"], check=True)


def test_version_1_still_cannot_read_what_it_could_not():
    assert read_stored_time("30. Oktober 2026 15:05", True) is None
    assert read_stored_time("3/4/2026 3:05 nachm.", True) == datetime.datetime(2026, 4, 3, 3, 5)
