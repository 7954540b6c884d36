import shutil
import stat

import pytest
from class_site import Site, add_exam, make_course
from course_files import by_id, rows, table, write

from regquiz import RegquizError, init, links
from regquiz.cli import main
from regquiz.course.folder import Course


def test_links_are_ready_for_a_mail_merge_and_stay_the_same(root, site, monkeypatch, capsys):
    monkeypatch.chdir(root)
    assert main(["links", "-o", "links.csv"]) == 0
    first = rows(root / "links.csv")
    assert list(first[0]) == ["student_id", "name", "email", "link"]
    assert list(first[0].values())[:3] == ["s1", "Student One", "one@example.org"]
    assert len({row["link"] for row in first}) == 3 and first[0]["link"] not in str(capsys.readouterr())
    assert stat.S_IMODE((root / "links.csv").stat().st_mode) == 0o600
    assert "Student Two" in site.visitor().post("/enter", link=first[1]["link"])

    assert main(["links", "-o", "links.csv", "--reissue", "S2"]) == 0
    assert [old == new for old, new in zip(first, rows(root / "links.csv"), strict=True)] == [True, False, True]
    site.visitor().post("/enter", 403, link=first[1]["link"])


def test_two_courses_with_one_roster_share_no_link(tmp_path):
    first, second = (links(make_course(tmp_path / name), tmp_path / f"{name}.csv") for name in "ab")
    assert first.keys() == second.keys() and not set(first.values()) & set(second.values())


def test_staff_links_lead_to_the_courses_address(root, site):
    write(root / "course.toml", 'markers = ["M"]\naddress = "https://quiz.example.edu/"')
    written = links(root, root / "staff.csv", staff=True)
    assert [(row["name"], row["role"]) for row in rows(root / "staff.csv")] == [
        ("Instructor", "instructor"),
        ("M", "marker"),
    ]
    assert written["M"].startswith("https://quiz.example.edu/enter#")
    assert "Course grades" in site.visitor().post("/enter", link=written["Instructor"])


def test_a_refused_command_reissues_nothing_and_overwrites_nothing(root):
    before = links(root, root / "links.csv")
    with pytest.raises(RegquizError, match="no student has the id 's9'"):
        links(root, root / "links.csv", reissue=["s1", "s9"])
    with pytest.raises(RegquizError, match="already exists"):
        links(root, root / "roster.csv", reissue=["s1"])
    assert links(root, root / "links.csv") == before


def test_a_new_course_has_links_and_a_site_before_any_exam(tmp_path):
    init(tmp_path)
    assert list(links(tmp_path, tmp_path / "links.csv")) == ["s001", "s002", "s003"]
    site = Site(tmp_path)
    assert "No exam has been built yet" in site.visitor("Instructor").read("/")
    assert "No exam has been built into homework" in site.visitor("Instructor").read("/staff/grades")
    site.close()


def test_any_folder_with_built_exams_is_a_course(root):
    (root / "course.toml").unlink()
    (root / "roster.csv").unlink()
    for folder in (root, root / "quiz"):
        assert list(links(folder, root / "links.csv")) == ["s1", "s2", "s3"]
    with pytest.raises(RegquizError, match="is not a course"):
        Course(root / "bank")
    with pytest.raises(RegquizError, match="no folder"):
        Course(root / "mistyped")
    assert not (root / "bank/classroom").exists()


def test_the_roster_may_be_a_platforms_export(root):
    table(root / "moodle.csv", [{"First name": "=A", "Surname": "B", "ID number": "007", "Email address": "a@b.org"}])
    write(root / "course.toml", 'roster = "moodle.csv"')
    links(root, root / "links.csv")
    assert list(by_id(root / "links.csv")["007"].values())[1:3] == ["'=A B", "a@b.org"]


def test_the_course_file_says_how_to_read_the_roster_even_while_the_site_runs(root, site):
    (root / "roster.csv").write_bytes("Kód,Číslo,Jméno\nx,41,Jiří\ny,42,Růžena\n".encode("windows-1250"))
    instructor = site.visitor("Instructor")
    assert "roster_columns" in instructor.read("/")
    settings = 'roster_encoding = "windows-1250"\nroster_columns = {id = "Číslo", name = "Jméno"}'
    write(root / "course.toml", settings)
    assert "roster_columns" not in instructor.read("/")
    assert "Jiří 41" in instructor.read("/staff/people")
    links(root, root / "links.csv")
    assert by_id(root / "links.csv")["42"]["name"] == "Růžena"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("title = ", "not valid TOML"),
        ('marker = ["A"]', "Did you mean 'markers'"),
        ('timezone = "London"', "no time zone"),
        ('roster = "missing.csv"', "missing.csv"),
        ('roster_encoding = "klingon"', "klingon"),
        ('roster_columns = {shoe = "Size"}', "cannot name 'shoe'.*roster_columns"),
        ('address = "https://example.edu/quiz"', "no path"),
        ('markers = ["Instructor"]', "twice"),
        ('[[components]]\nexams = ["a"]\nweight = 1\ndrop_lowst = 1', "component 1.*Did you mean 'drop_lowest'"),
        ('[[components]]\nexams = ["a"]\nweight = nan', "weight"),
        ('[[components]]\nexams = ["a"]\nweight = 1\ndrop_lowest = 1', "drop all"),
        ('[[components]]\nexams = ["a", "a"]\nweight = 1', "count twice"),
        ('[[components]]\nexams = ["a", "b"]\nweight = 1\nresit = "c"', "one exam"),
        ('[excused]\nmidterm = ["s1"]', "in no component"),
    ],
)
def test_a_faulty_course_file_is_explained(tmp_path, text, words):
    write(tmp_path / "course.toml", text)
    write(tmp_path / "roster.csv", "student_id\ns1\n")
    with pytest.raises(RegquizError, match=words):
        Course(tmp_path)


def test_a_slip_in_a_file_does_not_stop_an_exam_in_progress(root, site, instructor):
    instructor.publish("quiz")
    student = site.visitor("s1")
    student.start("quiz")
    write(add_exam(root, "other", roster=None, variants=1) / "staff/key.json", "{")
    write(root / "course.toml", "title = ")
    write(root / "roster.csv", "")
    assert student.save("quiz", {"1a": "1"}).status_code == 200
    assert "Test course" in student.read("/") and "TOML" not in student.read("/")
    assert all(words in instructor.read("/") for words in ("not valid TOML", "roster.csv is empty", "is damaged"))


def test_a_course_keeps_its_links_when_it_is_moved(root, tmp_path):
    before = links(root, tmp_path / "links.csv")
    assert links(shutil.move(root, tmp_path / "moved"), tmp_path / "links.csv") == before
