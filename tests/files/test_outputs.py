"""What `-o` may replace and where it may write, for every command that has it."""

import shutil
from pathlib import Path

import pytest
from course_files import contents, fixed_exam, roster, table, write

import regquiz
from regquiz import RegquizError
from regquiz.cli import main
from regquiz.store.outputs import Output

COMMANDS = {
    "show": ("show fixed --bank bank", ".md"),
    "gallery": ("gallery --topic topic --bank bank", ".md"),
    "sheet": ("sheet --topic other-models --difficulty easy --count 1", ".md"),
    "qa": ("qa --topic ridge --marks 2 --count 1", ".md"),
    "blueprint": ("blueprint --topic ridge --minutes 10 --seed 1", ".toml"),
    "export": ("export exam --to moodle --workers 1", ".xml"),
    "gradebook": ("gradebook exam --to moodle", ".csv"),
    "moderate": ("moderate exam --workers 1", ".html"),
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    root = tmp_path_factory.mktemp("course")
    exam = regquiz.build(fixed_exam(root), root / "exam", roster=roster(root, ["s1"])).folder
    regquiz.grade(exam, table(root / "r.csv", [{"student_id": "s1", "fixed.slope": "3/7"}]))
    return root


@pytest.fixture
def course(graded, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(graded, tmp_path / "course"))
    return tmp_path / "course"


def run(command, out, *more):
    return main([*COMMANDS[command][0].split(), "-o", str(out), *more])


@pytest.mark.parametrize("command", COMMANDS)
def test_only_an_unedited_output_is_replaced_without_force(course, command, capsys):
    out = write(course / f"notes{COMMANDS[command][1]}", "my notes")
    assert run(command, out) == 1
    assert "--force" in capsys.readouterr().err and out.read_text() == "my notes"

    assert run(command, out, "--force") == 0
    assert run(command, out) == 0

    edited = out.read_bytes() + b"a remark"
    out.write_bytes(edited)
    assert run(command, out) == 1
    assert out.read_bytes() == edited


@pytest.mark.parametrize("command", COMMANDS)
def test_marks_and_answers_never_go_under_students(course, command, capsys):
    before = contents(course / "exam" / "students")
    assert run(command, f"exam/students/s1/new{COMMANDS[command][1]}", "--force") == 1
    assert "students/" in capsys.readouterr().err and contents(course / "exam" / "students") == before


def test_a_question_without_its_solution_may_be_handed_out(course):
    assert run("show", "exam/students/extra.md", "--no-solutions") == 0


def test_students_is_found_through_links_and_in_other_exams(course):
    shutil.copytree("exam", "other")
    (course / "shortcut").symlink_to("other/students/s1")
    (course / "alias").symlink_to("other")
    (course / "other/students/outward").symlink_to(course / "bank")
    (course / "exam/students").rename(course / "www")
    (course / "exam/students").symlink_to(course / "www")
    places = ["other/students", "other/Students/new", "shortcut", "shortcut/..", "alias/students/outward", "www"]
    for place in places:
        with pytest.raises(RegquizError, match="hand out"):
            regquiz.gradebook("exam", "moodle", f"{place}/marks.csv", force=True)
    assert regquiz.gradebook("exam", "moodle", "students/marks.csv").written == 1  # not an exam's


@pytest.mark.parametrize(
    "name", ["key.json", "keys/s1.json", "scans/a.jpg", "secret.txt", "ledger.sqlite", "ledger.sqlite-wal"]
)
def test_force_never_replaces_what_cannot_be_made_again(course, name):
    before = contents(course / "exam")
    with pytest.raises(RegquizError, match="even --force"):
        regquiz.gradebook("exam", "moodle", f"exam/staff/{name}", force=True)
    assert contents(course / "exam") == before


def test_force_never_replaces_the_class_sites_files(course):
    assert main(["links", "-o", "links.csv"]) == 0
    for name in ("accounts.sqlite", "lti/private-key.pem"):
        with pytest.raises(RegquizError, match="even --force"):
            regquiz.gradebook("exam", "moodle", f"classroom/{name}", force=True)


def test_an_output_of_another_purpose_is_not_ours(course):
    assert run("sheet", "sheet.md") == 0
    for taken in ("sheet.md", "roster.csv", "exam/staff/answers.csv"):
        before = (course / taken).read_bytes()
        assert run("gradebook", taken) == 1
        assert (course / taken).read_bytes() == before


def test_a_foreign_list_of_changes_stops_the_export_before_anything_is_written(course):
    notes = write(course / "quiz.xml.changes.txt", "my notes")
    with pytest.raises(RegquizError, match=r"changes\.txt"):
        regquiz.export("exam", "moodle", "quiz.xml")
    assert notes.read_text() == "my notes" and not (course / "quiz.xml").exists()


def test_the_refusal_comes_before_the_work(course):
    write(course / "notes.md", "my notes")
    for function in (regquiz.sheet, regquiz.qa, regquiz.gallery, regquiz.blueprint):
        with pytest.raises(RegquizError, match="--force"):
            function("notes.md", topics=["no-such-topic"])


def test_a_file_saved_during_the_work_is_kept(tmp_path):
    with pytest.raises(RegquizError, match="--force"), Output(tmp_path / "a.csv", "gradebook").open() as stream:
        stream.write(b"ours")
        write(tmp_path / "a.csv", "theirs")
    assert contents(tmp_path) == {"a.csv": b"theirs"}


def test_an_empty_file_and_a_moved_output_are_replaced_but_a_folder_is_not(tmp_path):
    Output(write(tmp_path / "a.csv", ""), "gradebook").write(b"first")
    Output((tmp_path / "a.csv").rename(tmp_path / "b.csv"), "gradebook").write(b"second")
    assert contents(tmp_path) == {"b.csv": b"second"}
    with pytest.raises(RegquizError, match="folder"):
        Output(tmp_path, "gradebook", force=True)


def test_a_stored_receipt_of_version_1_is_honoured(tmp_path, monkeypatch):
    monkeypatch.setattr(
        "regquiz.store.outputs.user_state_path", lambda *_, **__: Path(__file__).parents[1] / "fixtures"
    )
    written = tmp_path / "grades.csv"
    written.write_bytes(b"student_id,marks\n")
    Output(written, "gradebook")
    with pytest.raises(RegquizError, match="--force"):
        Output(written, "revision sheet")
