import datetime
import io
import json
import zipfile
from types import SimpleNamespace

import openpyxl
import pytest

from regquiz.collect import containers
from regquiz.collect.collecting import collect
from regquiz.collect.times import read_time
from regquiz.errors import RegquizError
from regquiz.grading.answers import StudentFile, count_answers
from regquiz.kinds import MatchingKey, Option, WrittenKey
from regquiz.model.exam import Copy, Seat, Settings, Student
from regquiz.model.paper import Paper, Part, Question
from regquiz.store.ledger import Intake, Recorded, now

A, B, CELL = BOXES = ["ridge-one.slope", "ridge-one.slope2", "match.assign.3"]


def question(label, *parts):
    return Question(label, label, "Title", "ridge", "hand", "easy", 1, "The stem.", parts)


PAPER = Paper(
    (
        question("ridge-one", Part("slope", 1, WrittenKey(())), Part("slope2", 1, WrittenKey(()))),
        question("match", Part("assign", 1, MatchingKey((Option("3"),), options=(), answer=()))),
    )
)


def seat(student, code):
    return Seat(student, student.id, code)


CLASS = [
    seat(Student("007", "Ng, Zoe", {"email": "zoe@u.edu", "canvas_id": "123", "username": "zng"}), "K7QM-2XHD"),
    seat(Student("s002", "Bo Li", {"canvas_id": "7"}), "AAAA-BBBB"),
    seat(Student("s003"), "AAAA-BBBB"),
]
HEADER = f"student_id,{A},{B}\n"


def saved(student_id="007", code="K7QM-2XHD", answer="1", at="2026-06-01T10:00:00.000Z", **changes):
    fields = {"student_id": student_id, "paper_code": code, "saved_at": at, "answers": {A: answer}}
    return json.dumps({"format": "regquiz-answers", "version": 1} | fields | changes)


def zipped(members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return stream.getvalue()


@pytest.fixture
def run(tmp_path):
    def run(files, expected=CLASS, **options):
        files = {"t.csv": files} if isinstance(files, str) else files
        for name, data in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        paths = dict.fromkeys(tmp_path / name.split("/")[0] for name in files)
        return counted(collect(list(paths), expected, BOXES, **options), expected, **options)

    return run


def counted(collected, seats, **settings):
    """What counts for each student once the responses are in a ledger, and every notice."""
    found, intake = SimpleNamespace(answers={}, notices=collected.notices), Intake(1, "file", "", "", now())
    entries = [Recorded(at, each, intake) for at, each in enumerate(collected.responses, 1)]
    for own in seats:
        others = {other.code: other for other in seats if other.code != own.code}
        file = StudentFile(own, [each for each in entries if each.entry.student == own.student.id], others)
        given = count_answers(Copy(Settings(title="T", **settings), own, PAPER), file)
        found.notices += given.doubts + given.notices
        if given.present:
            found.answers[own.student.id] = {box: text for box, text in given.texts.items() if text}
    return found


def answers(collected):
    return collected.answers


def serious(collected):
    return [notice.kind for notice in collected.notices if notice.serious]


def said(collected, kind):
    return " ".join(notice.message for notice in collected.notices if notice.kind == kind)


def test_wide_table_with_an_absentee_and_damaged_ids(run):
    collected = run(HEADER + "7,'-1/2,\nS002,3,4\ns003,, \nnobody,5,6\n,7,8\n")
    assert answers(collected) == {"007": {A: "-1/2"}, "s002": {A: "3", B: "4"}}
    assert serious(collected) == ["unknown_id"] * 2
    assert "row 5: 'nobody'" in said(collected, "unknown_id")
    assert "'7' is taken to be 007" in said(collected, "matched_id") and "'S002'" in said(collected, "matched_id")


def test_dropped_zeros_that_fit_two_students(run):
    def class_of(*ids):
        return [seat(Student(each), "X") for each in ids]

    collected = run(HEADER + "7,1,2", class_of("07", "007"))
    assert (answers(collected), serious(collected)) == ({}, ["ambiguous_id", "empty"])
    assert serious(run(HEADER + "7,1,2", class_of("7", "007"))) == ["ambiguous_id"]
    assert serious(run(HEADER + "7,1,2\n007,3,4", class_of("7", "007"))) == []


@pytest.mark.parametrize(
    "text",
    [
        f"Timestamp,Username,Total score,[{A}] Find w,[{A}] Find w [Score],[{A}] Find w [Feedback]\n"
        "2018/06/28 10:29:47 AM MDT,Zoe@u.edu,1,0.5,1.00 / 1,Good",
        f'ID;Start time;Completion time;Email;Name;What is your student ID?;"[{A}] Use\n[{B}]";Points - [{A}] Use\n'
        "2;7/27/26 19:00:00;7/27/26 19:06:23;anonymous;;007;0.5;1",
        f"name,id,sis_id,section,submitted,attempt,55: [{A}] Find w,1.0,n correct,score\n"
        "Zoe Ng,123,007,A,2026-06-01 10:00:00 UTC,1,0.5,1.0,1,1",
        "Last name,Email address,State,Completed,Grade/2.00,Question 1,Response 1,Question 2,Response 2\n"
        f"Ng,zoe@u.edu,Finished,2 June 2026 1:04 PM,1,[{A}] Find w,0.5,[{B}] Again,-\nOverall average,,,,1,,,,",
        "Exam\n\nstudent.id,ridge.one.slope\n007,0.5",
        f"student_id,part,typed\n007,{A},0.5\n007,{B},\ns002,{A},",
        "Username,question,part,response\nzng,ridge-one,slope,0.5",
    ],
    ids=["google", "microsoft", "canvas", "moodle", "r", "long", "long-split"],
)
def test_platform_tables(run, text):
    collected = run(text)
    assert (answers(collected), serious(collected)) == ({"007": {A: "0.5"}}, [])


def test_a_google_grid_and_an_id_found_from_its_mailbox(run):
    assert answers(run("Email,[match.assign] Match [3]\ns003@u.edu,b")) == {"s003": {CELL: "b"}}


def test_every_sheet_of_a_workbook_is_read(run):
    workbook, stream = openpyxl.Workbook(), io.BytesIO()
    for sheet, row in ((workbook.active, [7, datetime.date(2026, 1, 2)]), (workbook.create_sheet(), ["s002", 0.5])):
        sheet.append(["student_id", A])
        sheet.append(row)
    workbook.save(stream)
    assert answers(run({"in/t.xlsx": stream.getvalue()})) == {"007": {A: "2 Jan 2026"}, "s002": {A: "0.5"}}


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        (HEADER + "007,0,5,3\ns002,1,", "bad_row"),
        (HEADER + "007,0,5,\ns002,1,", "bad_row"),
        (f"student_id,{A},[{A}] again\n007,1,2\ns002,,1", "bad_row"),
        (f"student_id,{A},ridge-one.slop\ns002,1,2", "unknown_box"),
        (f"student_id,box,answer\ns002,{A},1\ns002,nonsense,2", "unknown_box"),
        (f"student_id,paper_code,{A}\n007,AAAA-BBBB,1\ns002,aaaa bbbb,1", "wrong_paper"),
        (f"student_id,email,{A}\ns002,,1\ns002,zoe@u.edu,2", "ambiguous_id"),
        (HEADER + "s002,2,\ns002,1,", "repeated"),
    ],
)
def test_a_doubtful_row_is_reported_and_the_rest_are_read(run, text, kind):
    collected = run(text)
    assert (answers(collected), serious(collected)) == ({"s002": {A: "1"}}, [kind])


def test_what_raises(run, tmp_path):
    for text, cause in ((f"who,{A}\n999,1", "no column of ids"), ("student_id,q\n007,1", "no column for any answer")):
        with pytest.raises(RegquizError, match=cause):
            run({"good.json": saved(), "t.csv": text})
    with pytest.raises(RegquizError, match="no file or folder"):
        collect([tmp_path / "missing"], CLASS, BOXES)


def test_bulk_download(run):
    members = {
        "Zoe Ng_55_assignsubmission_file_/renamed.txt": saved().encode("utf-16"),
        "__MACOSX/._renamed.txt": b"\0\5",
        "libo_7_901_work.zip": zipped({"deep/../../x": saved("s002", "AAAA-BBBB", "2"), "data.csv": "x,y\n1,2"}),
        "Exam_s003_attempt_2026-06-01_scan.pdf": "%PDF",
    }
    collected = run({"download.zip": zipped(members)})
    assert answers(collected) == {"007": {A: "1"}, "s002": {A: "2"}}
    assert [(notice.kind, notice.student_id) for notice in collected.notices if notice.serious] == [("ignored", "s003")]
    assert all(name in said(collected, "ignored") for name in ("__MACOSX", "data.csv", "scan.pdf"))


@pytest.mark.parametrize("place", ["", "folder/"])
@pytest.mark.parametrize(
    ("name", "data", "kind"),
    [
        ("bad.json", saved()[:60], "damaged"),
        ("bad.json", "", "damaged"),
        ("bad.json", saved(answers={A: 1}), "damaged"),
        ("bad.json", saved(version=99, answers=[]), "newer_version"),
        ("bad.json", saved("s002"), "wrong_paper"),
        ("bad.json", saved("s002", "ZZZZ-ZZZZ"), "other_exam"),
        ("bad.json", saved("s999"), "unknown_id"),
        ("bad.zip", b"PK\x03\x04cut short", "damaged"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_one_bad_file_does_not_stop_the_others(run, place, name, data, kind):
    collected = run({place + name: data, place + "good.json": saved()})
    assert (answers(collected), serious(collected)) == ({"007": {A: "1"}}, [kind])
    assert name in said(collected, kind)


@pytest.mark.parametrize(
    "name", ["libo_LATE_7_90_007.json", "Bo Li_5_assignsubmission_file_/a.json", "E_s002_attempt_2026-1", "s002-a.json"]
)
def test_a_file_handed_in_under_another_name(run, name):
    assert serious(run({"d.zip": zipped({name: saved()})})) == ["name_mismatch"]


def test_an_uploaded_table_cannot_answer_for_others(run):
    assert answers(run({"d.zip": zipped({"a.json": saved(), "z.csv": HEADER + "007,9,9"})})) == {"007": {A: "1"}}
    assert answers(run({"d.zip": zipped({"z.csv": HEADER + "007,9,"})})) == {"007": {A: "9"}}


def test_a_zip_with_a_password_is_said_to_have_one(run):
    data = bytearray(zipped({"a.json": saved()}))
    data[data.index(b"PK\x01\x02") + 8] |= 1  # the flag for encryption, in the zip's directory
    assert "it has a password" in said(run({"d.zip": bytes(data)}), "damaged")


def test_zip_limits(run, monkeypatch):
    nested = zipped({"a.json": saved()})
    for _ in range(3):
        nested = zipped({"inner.zip": nested})
    assert "inside 3 other zips" in said(run({"d.zip": nested}), "damaged")
    for limit in ("MAX_UNPACKED_BYTES", "MAX_MEMBERS"):
        with monkeypatch.context() as patch, pytest.raises(RegquizError, match="Split it"):
            patch.setattr(containers, limit, 1)
            run({"d.zip": zipped({"a": "x", "b": "y"})})


@pytest.mark.parametrize(("repeats", "expected"), [("last", "late"), ("first", "early")])
def test_repeats_go_by_time_and_are_all_listed(run, repeats, expected):
    files = {"a.json": saved(answer="late"), "b.json": saved(answer="early", at="2026-06-01T11:00:00+02:00")}
    collected = run(files, repeats=repeats)
    assert (answers(collected), serious(collected)) == ({"007": {A: expected}}, [])
    assert all(name in said(collected, "repeated") for name in files)


def test_copies_are_harmless_but_a_blank_replacement_is_not(run):
    assert run({"a.json": saved(), "b.json": saved()}).notices == []
    assert serious(run({"a.json": saved(), "b.json": saved(answer="")})) == ["repeated"]


@pytest.mark.parametrize(
    ("times", "winner", "kinds"),
    [
        (["3/4/2026 9:00", "4/3/2026 9:00", ""], "2", ["repeated"]),
        (["3/4/2026 9:00", "4/3/2026 9:00", "13/3/2026 9:00"], "1", []),
        (["3/4/2026 9:00", "4/3/2026 9:00", "3/13/2026 9:00"], "2", []),
        (["3/4/2026 1:00 PM", "3/4/2026 9:00 AM", ""], "1", []),
    ],
)
def test_day_and_month_order(run, times, winner, kinds):
    collected = run(f"Timestamp,student_id,{A}\n" + "{},007,1\n{},007,2\n{},s002,3".format(*times))
    assert (answers(collected)["007"], serious(collected)) == ({A: winner}, kinds)


@pytest.mark.parametrize(
    ("text", "iso"),
    [
        ("2018/06/28 12:29:47 AM GMT+5:30", "2018-06-28T00:29:47+05:30"),
        ("2022-06-25 13:16:26 -0600", "2022-06-25T13:16:26-06:00"),
        ("Tuesday, 2 June 2026, 1:04 PM", "2026-06-02T13:04:00"),
        ("2 Jan 2026 13:04:05", "2026-01-02T13:04:05"),
        ("46085.5", "2026-03-04T12:00:00"),
        ("03.04.26 09:00", "2026-04-03T09:00:00"),
    ],
)
def test_times(text, iso):
    assert read_time(text, day_first=False).isoformat() == iso


def test_markers_shares_merge(run):
    for first, second in ((HEADER + "007,1,", HEADER + "007,,2"), (f"student_id,{A}\n007,1", f"id,{B}\n007,2")):
        collected = run({"one.csv": first, "two.csv": second})
        assert (answers(collected), serious(collected)) == ({"007": {A: "1", B: "2"}}, [])
    assert answers(run(HEADER + "007,1,\n007,,2")) == {"007": {A: "1", B: "2"}}


def test_boxes_may_go_by_their_numbers(run):
    expected = {"007": {A: "1", B: "2", CELL: "b"}}
    assert answers(run("student_id,1a,Q1(b),[2a.3] Match\n007,1,2,b")) == expected
    assert answers(run("student_id,question,part,answer\n007,1,a,1\n007,1,b,2\n007,2,a.3,b")) == expected
    assert answers(run({"a.json": saved(version=2, answers={"1a": "1", "1b": "2", "2a.3": "b"})})) == expected


def test_long_table_repeats(run):
    assert answers(run(f"id,box,answer\n007,{A},1\n007,{B},2\n007,{A},3")) == {"007": {A: "3", B: "2"}}
    assert answers(run(f"id,attempt,box,answer\n007,1,{A},1\n007,1,{B},2\n007,2,{A},3")) == {"007": {A: "3"}}
