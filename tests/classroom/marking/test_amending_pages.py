import re

import pytest
from marking_desk import ESSAY, EXAM, SLOPE, hand_in, open_tab, preview, start, totals

from regquiz import amend

BEFORE = {"ann": 10, "bob": 8.5, "cy": 7}


@pytest.fixture(autouse=True)
def _answers(root):
    """Bob makes the named mistake, which earns a quarter. Cy is 5% out, and chooses the wrong option."""
    hand_in(root, ann={}, bob={"1a": "0.6"}, cy={"1a": "0.45", "1d": "10"})


def listed(tab):
    """The new total of each student in a preview."""
    return {name: float(after) for name, after in re.findall(r"id-(\w+) [^/]*(?:/7 )?[^/]*/ \d+ ([\d.]+) /", tab.text)}


@pytest.mark.parametrize(
    ("part", "action", "fields", "changed"),
    [
        (SLOPE, "accept", {"answer": "0.45"}, {"cy": 9}),
        (SLOPE, "accept", {"mistake": "no_penalty"}, {"bob": 10}),
        ("fixed.best", "accept", {"option": "10"}, {"cy": 8}),
        (SLOPE, "rekey", {"answer": "0.6"}, {"ann": 8, "bob": 10}),
        (SLOPE, "widen", {"rel_tol": "6"}, {"cy": 9}),
        ("fixed", "widen", {"abs_tol": "0,03"}, {"cy": 9}),
        (SLOPE, "credit", {}, {"bob": 10, "cy": 9}),
        (SLOPE, "credit", {"student": "ID-BOB"}, {"bob": 10}),
        (SLOPE, "drop", {}, {"ann": 8, "bob": 8, "cy": 7}),
        (SLOPE, "override", {"student": "id-ann", "marks": "0.5"}, {"ann": 8.5}),
    ],
)
def test_the_preview_says_who_changes_and_then_they_do(root, instructor, part, action, fields, changed):
    shown = preview(instructor, part, action, **fields)
    assert listed(shown) == changed
    assert totals(root) == BEFORE
    made = shown.send(do="confirm")
    assert totals(root) == BEFORE | changed
    withdrawing = made.send(reason="A slip")
    assert listed(withdrawing) == {name: BEFORE[name] for name in changed}
    assert "Withdrawn: A slip" in withdrawing.send(do="confirm").text
    assert totals(root) == BEFORE


@pytest.mark.parametrize(
    ("action", "fields", "message"),
    [
        ("", {}, "choose what to do"),
        ("accept", {}, "“An answer” or “A known mistake”"),
        ("accept", {"answer": "1 or 2"}, "cannot be read"),
        ("widen", {"rel_tol": "100"}, "below 100"),
        ("widen", {"abs_tol": "lots"}, "must be a number"),
        ("widen", {"abs_tol": "1e999"}, "Nothing was changed"),
        ("override", {"marks": "1"}, "Only this student"),
        ("override", {"marks": "3", "student": "id-ann"}, "out of 2"),
        ("credit", {"student": "nobody"}, "nobody with the id"),
        ("drop", {"reason": " "}, "give a reason"),
    ],
)
def test_a_slip_is_explained_and_the_form_is_kept(instructor, action, fields, message):
    refused = preview(instructor, SLOPE, action, 422, **fields)
    assert message in refused.text
    assert all(f'value="{text}"' in refused.html for text in fields.values())


@pytest.mark.parametrize("action", ["accept", "rekey"])
def test_a_mistake_is_shown_by_its_wording_and_not_its_name(instructor, action):
    shown = preview(instructor, SLOPE, action, mistake="no_penalty")
    assert "the mistake “Left out the penalty”" in shown.text
    assert not re.search("no.penalty", shown.text + shown.send(do="confirm").text)


def test_confirming_twice_amends_once_and_a_stale_preview_is_shown_again(root, instructor):
    shown = preview(instructor, SLOPE, "credit")
    amend(root / "quiz", "accept", SLOPE, answer="0.45", reason="Meanwhile", workers=1)
    again = shown.send(do="confirm")
    assert "another amendment came first" in again.text
    assert listed(again) == {"bob": 10}
    assert 'value="A reason"' in again.send(do="edit").html
    again.send(do="confirm")
    assert again.send(do="confirm").text.count("Full marks for everyone") == 1


def appeal(site, student, number, reason="Please look again"):
    site.visitor(student).post("/exams/quiz/appeal", part=number, reason=reason)


def test_an_appeal_shows_what_it_turns_on_and_the_student_sees_the_reply(root, site, instructor):
    amend(root / "quiz", "widen", SLOPE, rel_tol=0.02, reason="Rounding", workers=1)
    instructor.release("quiz")
    appeal(site, "id-cy", "1a", "It is <i>close</i>")
    appeal(site, "id-bob", "1a")
    first = open_tab(instructor, f"{EXAM}/appeals").follow("Start answering")
    for expected in (
        "It is <i>close</i>",
        "Answer 0.45",
        "Key 0.4286",
        "0.42 to 0.437",
        "Slope?",
        "answers.csv, row 4",
    ):
        assert expected in first.text
    assert "Tolerance widened to 2% (Rounding)" in first.text.partition("History")[2]
    assert "out of 2" in first.send(422, reply="Yes", marks="3").text
    second = first.send(reply="Half, for the method.", marks="1")
    assert "No appeal is waiting" in second.send(reply="The mark stands.", marks="0.5").text
    assert totals(root) == BEFORE | {"cy": 8}
    assert "Half, for the method." in site.visitor("id-cy").read("/exams/quiz/feedback")
    amend(root / "quiz", "credit", SLOPE, reason="Later", workers=1)
    assert totals(root)["bob"] == 10


def test_one_reply_does_not_replace_another_unseen(root, site, instructor):
    instructor.release("quiz")
    appeal(site, "id-cy", "1a")
    tab = open_tab(instructor, f"{EXAM}/appeals").follow("Start answering")
    tab.send(reply="Upheld.", marks="2")
    tab.send(reply="Upheld.", marks="2")
    refused = tab.send(409, reply="Refused.", marks="0")
    assert "Replied: Upheld." in refused.text
    assert ">Refused.</textarea>" in refused.html
    assert totals(root)["cy"] == 9
    refused.send(reply="Refused.", marks="0")
    assert totals(root)["cy"] == 7


def test_a_written_answer_is_marked_again_from_its_appeal(root, site, instructor, marker):
    hand_in(root, "essays.csv", ann={"1g": "Both."})
    start(marker, ESSAY).send(point="0", comment="No bias.")
    instructor.release("quiz")
    appeal(site, "id-ann", "1g")
    tab = open_tab(instructor, f"{EXAM}/appeals").follow("Start answering")
    assert "Marker A : Gave point 1 of the rubric. No bias." in tab.text
    back = tab.follow("Mark it again").send(point=["0", "1"])
    assert "3 out of 3" in back.text
    assert "Reply to the student" in back.text
    assert totals(root)["ann"] == 13
