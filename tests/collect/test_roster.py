import openpyxl
import pytest

from regquiz.collect.roster import read_roster
from regquiz.errors import RegquizError
from regquiz.exams.seating import seat_everyone
from regquiz.model.exam import Seat, Student


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "roster.xls").write_bytes(text.encode(encoding))
        return read_roster(tmp_path / "roster.xls")

    return read


def test_plain_roster(read):
    text = 'Class list\n\nStudent ID;Name;Room;Large print;Extra time\n007 ;Zoë\0;A1;yes;25%\n="08"\nTotal;2\n'
    assert read(text, "cp1252").students == [Student("007", "Zoë", {}, "A1", True, 25), Student("08")]


def test_a_student_called_sum_is_no_total(read):
    assert read("name,student_id\nSum,7").students == [Student("7", "Sum")]


def test_canvas(read):
    roster = read(
        "Student,ID,SIS User ID,SIS Login ID,Section,Exam 1 (4711)\n,,,,,Manual Posting\n    Points Possible,,,,,20\n"
        '"Ng, Zoe",123,007,zng,A,17.5\n"Li, Bo",124,,bli,A,\n"Student, Test",125,,9f3a,A,\n'
    )
    identifiers = {"canvas_id": "123", "sis_user_id": "007", "sis_login_id": "zng", "section": "A"}
    assert roster.students[0] == Student("007", "Ng, Zoe", identifiers)
    assert [student.id for student in roster.students] == ["007", "bli"]
    assert "test student" in " ".join(roster.notes) and "'bli'" in " ".join(roster.notes)


@pytest.mark.parametrize(
    ("text", "encoding", "student_id", "kept"),
    [
        ("First name,Last name,ID number,Email address\nZoe,Ng,007,z@u.edu", "utf-8-sig", "007", "id_number"),
        ("First name,Last name,ID number,Email address\nZoe,Ng,,z@u.edu", "utf-8", "z@u.edu", "email"),
        ('"Last Name"\t"First Name"\t"Username"\t"Student ID"\n"Ng"\t"Zoe"\t"zng"\t"007"', "utf-16", "007", "username"),
        ("Last Name,First Name,Username,Student ID\nNg,Zoe,zng,", "utf-8", "zng", "username"),
        ("Name,SID,Email,Total Score\nZoe Ng,007,z@u.edu,3", "utf-8", "007", "email"),
    ],
)
def test_moodle_blackboard_and_gradescope(read, text, encoding, student_id, kept):
    (student,) = read(text, encoding).students
    assert (student.id, student.name) == (student_id, "Zoe Ng")
    assert kept in student.identifiers


def test_excel_with_a_cover_sheet(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Read me"])
    sheet = workbook.create_sheet("Class")
    sheet.append(["student_id", "extra_time"])
    sheet.append([123456789012.0, 0.25])
    workbook.save(tmp_path / "roster.xlsx")
    assert read_roster(tmp_path / "roster.xlsx").students == [Student("123456789012", extra_time=25)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("student_id\na\nb\na", "row 4: the id 'a' is also on row 2"),
        ("student_id\nab\nAB", "row 3.*only in case.*row 2"),
        ("student_id\né\ne\u0301", "row 3.*Unicode.*row 2"),
        ("student_id\n1.23E+11", "row 2: a spreadsheet has rounded"),
        ("student_id;name\n1,23E+11;a", "row 2: a spreadsheet has rounded"),
        ("student_id,name\n,Zoe", "row 2 has no student id"),
        ("student_id,name\n1,Ng, Zoe", "row 2 has more cells"),
        ("student_id,extra_time\n1,1.25", "row 2: extra_time"),
        ("student_id,large_print\n1,perhaps", "row 2: large_print"),
        ("s001\ns002", "no column of student ids"),
        ("student_id\n", "no students"),
        ("", "empty"),
        pytest.param("student_id\n" + "x\n" * 50_001, "limit is 50,000", id="too many"),
    ],
)
def test_refusals_name_the_row(read, text, cause):
    with pytest.raises(RegquizError, match=cause):
        read(text)


@pytest.mark.parametrize(
    ("text", "student_id", "name"),
    [
        ("OrgDefinedId,Username,Last Name,First Name,End-of-Line Indicator\n#007,#zng,Ng,Zoe,#", "007", "Zoe Ng"),
        ("REGISTRATION_NUMBER;FIRST_NAME_OF_STUDENT;FAMILY_NAME_OF_STUDENT\n007;Zoe;Ng", "007", "Zoe Ng"),
        ("Matrikelnummer;Name;Vorname\n007;Ng;Zoe", "007", "Zoe Ng"),
        ("student_id,name,first name\n007,Zoe Ng,Zoe", "007", "Zoe Ng"),
        ("id,Nombre,Primer apellido,Segundo apellido\n007,Ana,Gil,Paz", "007", "Ana Gil Paz"),
        ("student_id,Rufname,Surname,Tutor's first name\n007,Zoe,Ng,Al", "007", "Zoe Ng"),
        ("Liste\nSıra,Öğrenci No,Adı,Soyadı,Bölüm\n1,20260007,Can,Öz,Fizik", "20260007", "Can Öz"),
        ("学籍番号,氏名,メール\nA1234,山田 花子,y@u.jp", "A1234", "山田 花子"),
        ("Όνομα,Επώνυμο,Διεύθυνση\nΖωή,Νίκου,z@u.gr", "z@u.gr", "Ζωή Νίκου"),
        ("student_id,room,Anmerkung\n007,A1,Legasthenie", "007", ""),
    ],
)
def test_any_registrys_headings(read, text, student_id, name):
    assert [(each.id, each.name) for each in read(text).students] == [(student_id, name)]


def test_columns_that_are_unclear_can_be_named(read, tmp_path):
    with pytest.raises(RegquizError, match="'Album' or 'PESEL'"):
        read("Album,PESEL,Osoba,Sala\n412345,02270803628,Jan Bąk,A1")
    roster = read_roster(tmp_path / "roster.xls", {"id": "Album", "name": "Osoba", "room": "Sala"})
    assert roster.students == [Student("412345", "Jan Bąk", room="A1")]


@pytest.mark.parametrize(("name", "encoding"), [("Łukasz", "windows-1250"), ("山田", "shift_jis"), ("Иван", "cp1251")])
def test_a_named_encoding(tmp_path, name, encoding):
    for saved_as in (encoding, "utf-8"):
        (tmp_path / "r.csv").write_bytes(f"student_id,name\n1,{name}\n".encode(saved_as))
        roster = read_roster(tmp_path / "r.csv", encoding=encoding)
        assert (roster.students, roster.notes) == ([Student("1", name)], [])


def test_an_assumed_encoding_shows_a_name_that_it_changes(read):
    (note,) = read("student_id,name\n1,José\n2,Zoë\n3,René\n4,Łukasz", "cp1250").notes
    assert "Windows-1252" in note and "£ukasz" in note and "--encoding" in note


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ('Email address,Roles\na@u.edu,Student\nt@u.edu,Non-editing teacher\nb@u.edu,"Student, Tutor"', "ab"),
        ("E-Mail-Adresse,Rollen\na@u.edu,Teilnehmer/in\nt@u.edu,Trainer/in", "a"),
        ("ID number,Email address,Groups\na1,a@u.edu,G\n,t@u.edu,\nb2,b@u.edu,G", "ab"),
        ("ID number,Email address,Groups\na1,a@u.edu,\n,late@u.edu,\nb2,b@u.edu,", "alb"),
    ],
)
def test_teachers_are_left_out_where_the_file_tells_them_apart(read, text, ids):
    assert "".join(student.id[0] for student in read(text).students) == ids


@pytest.mark.parametrize("text", ["25", "25.0", "25 %", "0,25", "2.5E+01", "2,50E+01", "2.5e-01"])
def test_extra_time_as_spreadsheets_save_it(read, text):
    assert read(f"student_id;extra_time\n1;{text}").students[0].extra_time == 25


def test_a_student_keeps_their_paper_when_ids_come_from_another_column(read):
    seated = [Seat(Student("#zng", "Zoe Ng"), "#zng", "CODE")]
    seats, _ = seat_everyone(seated, read("OrgDefinedId,Username\n#007,#zng\n#008,#bli"), None, 0, seated)
    assert [(seat.student.id, seat.code) for seat in seats] == [("#zng", "CODE"), ("008", "")]
