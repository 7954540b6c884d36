import pytest
from course_files import rows, write
from lti.simulated_lms import INSTRUCTOR

from regquiz import RegquizError
from regquiz.cli import main
from regquiz.collect.roster import read_roster
from regquiz.web.lti.records import Account, Member
from regquiz.web.lti.roster_file import add_to_roster


def matches(school):
    return {member.account.user_id: student.id for member, student in school.connection.compare().matched}


def test_learners_are_matched_by_id_number_or_email_across_pages(school):
    assert matches(school) == {"u1": "s1", "u2": "s2"}
    assert [each.id for each in school.connection.compare().not_in_lms] == ["s3"]


def test_editing_a_profile_never_changes_who_an_account_is(school):
    school.lms.enrol("u1", lis_person_sourcedid="s3", email="two@example.test")
    school.connection.fetch_roster()
    assert school.arrives_as("u1").id == "s1"


def test_arriving_makes_no_match(school):
    school.lms.enrol("u3", lis_person_sourcedid="s3")
    assert school.arrives_as("u3") is None
    assert [each.member.name for each in school.connection.compare().waiting] == ["u3"]
    school.connection.fetch_roster()
    assert school.arrives_as("u3").id == "s3"


@pytest.mark.parametrize(
    "newcomers",
    [
        [{"lis_person_sourcedid": "s1"}],  # taken
        [{"lis_person_sourcedid": "s3"}, {"lis_person_sourcedid": "S3"}],  # rivals
        [{"lis_person_sourcedid": "s3", "email": "four@example.test"}],  # two students
        [{"lis_person_sourcedid": "s4", "email": "else@example.test"}],  # the email disagrees
        [{"name": "Student Three"}],
        [{"lis_person_sourcedid": "s3", "status": "Inactive"}],
    ],
)
def test_a_doubtful_match_is_left_to_a_person(school, newcomers):
    roster = school.course.roster_file
    write(roster, roster.read_text() + "s4,Student Four,four@example.test\n")
    for number, details in enumerate(newcomers):
        school.lms.enrol(f"new{number}", **details)
    school.connection.fetch_roster()
    assert matches(school) == {"u1": "s1", "u2": "s2"}
    assert school.arrives_as("new0") is None


def test_removing_a_match_signs_its_student_out_and_fetching_does_not_restore_it(school):
    browser = school.launch("u1")[0]
    with pytest.raises(RegquizError, match="two LMS accounts"):
        school.connection.match({school.code_of("u2"): "s1"})
    school.connection.match({school.code_of("u1"): ""})
    school.connection.fetch_roster()
    assert school.signed_in(browser) is None and school.arrives_as("u1") is None


def test_the_page_matches_typed_ids_and_adds_the_ticked(school):
    for user in ("u3", "u4", "u5"):
        school.lms.enrol(user, name=f"<b>{user}", email=f"{user}@example.test")
    teacher = school.launch("teacher")[0]
    assert "&lt;b&gt;u5" in teacher.post("/staff/lms/roster", follow_redirects=True).text
    three, four = school.code_of("u3"), school.code_of("u4")
    before = school.course.roster_file.read_bytes()
    assert teacher.post("/staff/lms/match", data={f"student {three}": "s9", "add": [four]}).status_code == 422
    assert school.course.roster_file.read_bytes() == before
    for _ in range(2):
        teacher.post("/staff/lms/match", data={f"student {three}": " S3", "add": [three, four]})
    assert matches(school) == {"u1": "s1", "u2": "s2", "u3": "s3", "u4": "u4@example.test"}
    assert len(rows(school.course.roster_file)) == 4


def test_the_command_adds_newcomers_but_not_staff_whom_the_list_calls_learners(school, capsys):
    school.lms.enrol("tutor", INSTRUCTOR)
    school.launch("tutor")
    school.lms.enrol("tutor")
    school.lms.enrol("u4", name="=1+1", lis_person_sourcedid="004", email="four@example.test")
    assert main(["lti", "roster", "--add", "--course", str(school.course.root)]) == 0
    assert "3 matched, 0 not matched" in capsys.readouterr().out
    assert rows(school.course.roster_file)[3:] == [{"student_id": "004", "name": "'=1+1", "email": "four@example.test"}]
    assert school.arrives_as("u4").id == "004"


def learner(user, **details):
    return Member("course", Account("issuer", user), "student", **details)


@pytest.mark.parametrize(
    ("text", "new_id"),
    [
        ("Term 1\nstudent_id;name;extra_time;room\n007;Zoë;25;A\n", "008"),
        ("Email address,First name,Last name\nz@example.test,Z,N\n", "b@example.test"),
        ('Student,ID,SIS User ID,SIS Login ID,Section\n  Points Possible,,,,\n"N, Z",11,007,zn,A\n', "008"),
    ],
)
def test_a_roster_keeps_its_students_and_its_kind_of_id(tmp_path, text, new_id):
    path = write(tmp_path / "roster.csv", text)
    before = read_roster(path).students
    assert add_to_roster(path, [learner("1", name="B L", id_number="008", email="b@example.test")]) == [new_id]
    *kept, added = read_roster(path).students
    assert (kept, added.id, added.name) == (before, new_id, "B L")


def test_a_roster_with_its_own_headings_and_encoding_keeps_both_names_and_headings(school):
    root = school.course.root
    write(root / "course.toml", 'roster_columns = {id = "Číslo", name = "Jméno"}\nroster_encoding = "windows-1250"')
    (root / "roster.csv").write_bytes("Jméno;Číslo\nJiří Dvořák;s1\nLuboš Čech;s2\n".encode("cp1250"))
    school.lms.enrol("u4", name="Łucja Żak", lis_person_sourcedid="s4")
    school.connection.fetch_roster()
    assert school.connection.add_newcomers() == ["s4"]
    names = {"s1": "Jiří Dvořák", "s2": "Luboš Čech", "s4": "Łucja Żak"}
    assert {each.id: each.name for _, each in school.connection.compare().matched} == names
    assert rows(root / "roster.csv") == [{"Jméno": name, "Číslo": key} for key, name in names.items()]


def test_two_who_give_one_id_number_both_go_without_it(tmp_path):
    members = [learner("1", id_number="7", username="a"), learner("2", id_number="7")]
    first, second = add_to_roster(tmp_path / "roster.csv", members)
    assert first == "a" and second.startswith("lms-")


def test_a_roster_that_would_be_misread_is_left_alone(tmp_path):
    path = write(tmp_path / "roster.csv", text := "student_id,name,mark\n007,Zoe,5\nTotal,,5\n")
    with pytest.raises(RegquizError, match="by hand"):
        add_to_roster(path, [learner("1", id_number="008")])
    assert path.read_text() == text and list(tmp_path.iterdir()) == [path]
