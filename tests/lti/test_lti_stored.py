import shutil
from fractions import Fraction
from pathlib import Path

from regquiz.web.lti.records import LmsScore, Records


def test_records_of_version_1_open_whole(tmp_path):
    """They were made against Moodle 4.5, with test accounts."""
    shutil.copy(Path(__file__).parents[1] / "fixtures" / "lti-v1.sqlite", tmp_path / "lti.sqlite")
    known = Records(tmp_path).known()
    (course,) = known.linked
    assert (course.code, known.platform_of(course).issuer) == ("54E637799E", "http://127.0.0.1:8480")
    students = {each.username: known.matches[each.account] for each in known.learners(course)}
    assert students == {"student1": "s001", "student2": "s002", "student3": "student3"}
    assert {each.username: each.role for each in known.members.values() if each.is_staff} == {
        "teacher": "instructor",
        "assistant": "marker",
    }
    scores = {each.student: each.score for each in known.deliveries.values() if each.confirmed}
    assert scores == {"s001": LmsScore(Fraction(9, 2), Fraction(33)), "student3": LmsScore(Fraction(0), Fraction(33))}
