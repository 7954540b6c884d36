import time

import pytest
from course_files import table

from regquiz import amend, grade
from regquiz.cli import main
from regquiz.course.entries import Release
from regquiz.course.releasing import release
from regquiz.web.lti.marks import DeliveryCounts, progress_by_exam, send_marks
from regquiz.web.lti.network import LmsError
from regquiz.web.lti.services import Services


def hand_in(school, **slopes):
    """The slope is 3/7, for 2 of the paper's 13 marks; 0.6 earns a quarter of them."""
    answers = [{"student_id": student, "fixed.slope": text} for student, text in slopes.items()]
    grade(school.course.root / "exam", table(school.course.root / "answers.csv", answers))


def set_released(school, marks=True):
    release(school.course.assessment("exam"), Release(marks), "teacher", time.time())


def override(school, student, marks):
    amend(school.course.root / "exam", "override", "fixed.slope", student=student, marks=marks, reason="Appeal")


@pytest.fixture
def released(school):
    hand_in(school, s1="3/7", s2="0.6", s3="3/7")
    set_released(school)
    return school


def test_only_released_final_marks_are_sent(school):
    hand_in(school, s1="9", s2="1 or 2")
    send_marks(school.connection)
    assert school.lms.columns == []
    set_released(school)
    send_marks(school.connection)
    assert school.lms.gradebook("Test") == {"u1": 0}
    assert school.lms.columns[0]["scoreMaximum"] == 13


def test_only_what_has_changed_is_sent(released, capsys):
    school, command = released, ["lti", "marks", "--course", str(released.course.root)]
    assert main(command) == 0
    assert "s3" in capsys.readouterr().err
    assert school.lms.gradebook("Test") == {"u1": 2, "u2": 0.5}

    school.lms.requests.clear()
    assert send_marks(school.connection).sent == 0 and school.lms.requests == []
    override(school, "s2", 1.5)
    assert send_marks(school.connection).sent == 1
    assert school.lms.gradebook("Test") == {"u1": 2, "u2": 1.5}
    assert send_marks(school.connection, again=True).sent == 2


def test_hiding_the_marks_clears_them(released):
    send_marks(released.connection)
    set_released(released, False)
    assert send_marks(released.connection).cleared == 2
    assert released.lms.gradebook("Test") == {}
    assert send_marks(released.connection).cleared == 0


def test_correcting_a_match_corrects_the_gradebook(released):
    send_marks(released.connection)
    released.connection.match({released.code_of("u1"): "", released.code_of("u2"): "s1"})
    send_marks(released.connection)
    assert released.lms.gradebook("Test") == {"u2": 2}


@pytest.mark.parametrize(("status", "arrived"), [(400, {"u2": 0.5}), (500, {})])
def test_a_refused_mark_is_reported_and_sent_the_next_time(released, status, arrived):
    released.lms.failing["u1"] = status
    (problem,) = send_marks(released.connection).problems
    assert str(status) in problem and released.lms.gradebook("Test") == arrived
    released.lms.failing.clear()
    assert send_marks(released.connection).problems == []
    assert released.lms.gradebook("Test") == {"u1": 2, "u2": 0.5}


def test_marks_that_arrived_before_a_failure_are_not_sent_again(released):
    released.lms.failing["u2"] = 500
    assert send_marks(released.connection).sent == 1
    assert progress_by_exam(released.connection.records.known()) == {"exam": DeliveryCounts(confirmed=1, waiting=1)}
    released.lms.failing.clear()
    assert send_marks(released.connection).sent == 1
    assert progress_by_exam(released.connection.records.known()) == {"exam": DeliveryCounts(confirmed=2, waiting=0)}


def test_a_mark_whose_confirmation_was_lost_is_still_put_right(released, monkeypatch):
    send_marks(released.connection)
    override(released, "s1", 1)
    send = Services.send

    def lose_reply(*arguments):
        send(*arguments)
        raise LmsError("no reply")

    with monkeypatch.context() as patch:
        patch.setattr(Services, "send", lose_reply)
        send_marks(released.connection)
    override(released, "s1", 2)
    send_marks(released.connection)
    assert released.lms.gradebook("Test")["u1"] == 2


def test_the_site_sends_changes_by_itself_and_shows_what_fails(released):
    school, teacher = released, released.launch("teacher")[0]
    school.tool.sender.look()
    override(school, "s1", 1)
    school.tool.sender.look()
    assert school.lms.gradebook("Test") == {"u1": 1, "u2": 0.5}

    school.lms.failing["u1"] = 503
    teacher.post("/staff/lms/marks")
    school.tool.sender.look()
    assert "answered 503" in teacher.get("/staff/lms").text
