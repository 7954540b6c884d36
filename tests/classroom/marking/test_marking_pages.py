import random
import re
from fractions import Fraction

import pytest
from class_site import RIGHT, Site, make_course
from course_files import rows, table, write
from marking_desk import ESSAY, EXAM, SLOPE, STUDENTS, hand_in, look_up, open_tab, preview, start, totals

from regquiz import amend, build, grade, undo
from regquiz.grading.sitting import Sitting
from regquiz.scanning.records import REASONS
from regquiz.store.entries import Decision, Response
from regquiz.store.folder import ExamFolder
from regquiz.store.ledger import Ledger


@pytest.fixture
def essays(root):
    hand_in(root, ann={"1g": "Both."}, bob={"1g": "No idea"}, cy={"1g": " No  idea"}, dee={"1g": "Variance."})


def append(root, *entries):
    with Ledger(root / "quiz/staff/ledger.sqlite") as ledger:
        ledger.append("scan", "test", entries)


def decisions(root):
    with Ledger(root / "quiz/staff/ledger.sqlite") as ledger:
        return ledger.read(Decision)


def test_an_unpublished_exam_is_marked_with_names_hidden_and_identical_answers_together(root, essays, marker):
    overview = open_tab(marker, f"{EXAM}/marking")
    assert "3 decisions to make" in overview.text
    first = overview.follow("Start marking")
    second = first.send(point=["0", "1"])
    assert "Saved: 3 out of 3" in second.text
    assert "The answer of 2 students" in second.text
    third = second.send(point="none", comment="Say what is traded.\r\nSee the notes.")
    assert re.findall(r'data-comment="(.*?)"', third.html) == ["Say what is traded.", "See the notes."]
    last = third.send(point="0")
    assert "This part is marked" in last.text
    assert totals(root) == {"ann": 13, "bob": 10, "cy": 10, "dee": 11}
    for tab in (overview, first, second, third, last, last.follow("All answers")):
        assert not re.search("id-(ann|bob|cy|dee)|Sample", tab.html)
    grade(root / "quiz", workers=1)
    assert "Say what is traded." in (root / "quiz/results/feedback/id-cy.html").read_text()


@pytest.mark.parametrize(
    "fields",
    [{}, {"comment": "Only words"}, {"marks": "4"}, {"marks": "-1"}, {"marks": "1+3"}, {"marks": "1", "point": "0"}],
)
def test_a_slip_stores_nothing(root, essays, marker, fields):
    assert "Not saved" in start(marker).send(422, **fields).text
    assert not decisions(root)


def test_a_mark_can_be_changed_taken_back_or_given_to_one_of_a_group(root, essays, marker):
    start(marker).send(marks="0,5").follow("Previous").send(marks="0.5+2")
    assert totals(root)["ann"] == Fraction(25, 2)
    again = look_up(marker, "Both")
    assert 'value="0.5+2"' in again.html
    assert again.send(do="unmark").answer == "Both."
    assert totals(root)["ann"] == "10 so far"
    twin = look_up(marker, "idea").send(point="1", alone="on")
    assert "what an identical answer was given" in twin.text
    assert sorted(map(str, (totals(root)["bob"], totals(root)["cy"]))) == ["10 so far", "12"]


def test_two_markers_are_dealt_different_answers(essays, marker, other_marker):
    mine, theirs = start(marker), start(other_marker)
    assert (mine.answer, theirs.answer.split()) == ("Both.", ["No", "idea"])
    assert "Marker B has the rest open" in mine.send(point="0").send(point="0").text
    assert "Marker B has this answer open too" in look_up(marker, "idea").text


@pytest.mark.parametrize("second", ["Marker B", "Marker A"])
def test_a_decision_made_unseen_clashes_and_overwrites_nothing(root, essays, site, marker, second):
    one, two = look_up(marker, "Both"), look_up(site.visitor(second), "Both")
    one.send(point="0", comment="First view")
    clash = two.send(point="1", comment="Second view")
    assert "Marker A : 1 out of 3 (point 1). First view" in clash.text
    assert f"{second} : 2 out of 3 (point 2). Second view" in clash.text
    assert totals(root)["ann"] == "10 so far"
    assert "1 in a clash" in marker.read(f"{EXAM}/marking")
    clash.send(keep=re.search(r'name="keep" value="(\d+)"', clash.html)[1])
    assert totals(root)["ann"] == 11


def test_sending_twice_or_moving_on_from_a_stale_page_changes_nothing(root, essays, marker, other_marker):
    tab = start(marker)
    tab.send(point="0")
    tab.send(point="0")
    stale = look_up(marker, "Both")
    look_up(other_marker, "Both").send(point="1")
    stale.send(point="0")
    assert len(decisions(root)) == 2
    assert totals(root)["ann"] == 12


def test_in_any_order_of_tabs_no_decision_is_lost_unseen(root, essays, marker, other_marker):
    """The model: a decision replaces those that its tab showed, and any others stand beside it."""
    rng, standing, tabs = random.Random(5), {}, []
    for step in range(1, 41):
        if not tabs or rng.random() < 0.55:
            tabs.append((look_up(rng.choice([marker, other_marker]), "Both"), set(standing)))
            continue
        tab, shown = tabs.pop(rng.randrange(len(tabs)))
        tab.send(marks=str(step / 20))
        standing = {at: marks for at, marks in standing.items() if at not in shown} | {step: Fraction(step, 20)}
        assert totals(root)["ann"] == (10 + standing[step] if len(standing) == 1 else "10 so far")


def test_an_answer_that_arrives_or_changes_meanwhile_is_not_marked_unseen(root, marker):
    hand_in(root, ann={"1g": "Same"}, bob={"1g": "Draft"})
    same, draft = look_up(marker, "Same"), look_up(marker, "Draft")
    hand_in(root, "more.csv", bob={"1g": "Something better"}, cy={"1g": "Same"})
    same.send(point="none")
    draft.send(404, point="none")
    assert totals(root) == {"ann": 10, "bob": "10 so far", "cy": "10 so far"}


def test_a_new_value_for_a_point_reaches_everyone_who_has_it(root, essays, instructor):
    last = start(instructor).send(point=["0", "1"]).send(point="0")
    form = last.follow("Change a point")
    shown = form.send(action="rubric", reason="Too dear", **{"rubric.point": "Variance falls.", "rubric.marks": "0.5"})
    assert "the marks of 3 students" in shown.text
    back = shown.send(do="confirm")
    assert back.answer == "Variance."
    assert "+0.5" in back.text
    back.send(point="0")
    assert totals(root) == {"ann": 12.5, "bob": 10.5, "cy": 10.5, "dee": 10.5}
    assert "4 answers, mean 1" in back.follow("All answers").text


def test_a_reading_settles_an_answer_and_what_follows_from_it(root, marker):
    hand_in(
        root, ann={"1a": "a half, I think", "1b": "35"}, bob={"1a": "a half, I think"}, cy={"1a": "1 or 2", "1b": "70"}
    )
    assert "2 decisions to make" in marker.read(f"{EXAM}/marking")
    hedged = start(marker, SLOPE)
    assert "does not settle it" in hedged.send(422, read_as="1 or 2").text
    assert "read as 0.5" in hedged.send(marks="0").send(read_as="0.5").text
    assert totals(root) == {"ann": 8, "bob": 8, "cy": "7 so far"}
    start(marker, "fixed.prediction").send(marks="1")
    assert totals(root)["cy"] == 8


def test_one_mark_is_not_given_against_different_keys(tmp_path):
    root = make_course(tmp_path, students=STUDENTS[:2])
    exam = write(root / "exam.toml", 'title = "Own"\n[[questions]]\nid = "ridge-one-feature"')
    build(exam, root / "quiz", roster=root / "roster.csv", seed=1, workers=1)
    grade(
        root / "quiz", table(root / "a.csv", [{"student_id": each["student_id"], "1b": "x?"} for each in STUDENTS[:2]])
    )
    site = Site(root)
    tab = start(site.visitor("Marker A"), "ridge-one-feature.slope")
    assert "keys differ" in tab.send(422, marks="1").text
    tab.send(marks="1", alone="on").send(marks="0")
    site.close()
    assert sorted(totals(root).values()) == [0, 1]


def test_the_pages_follow_what_commands_do(root, essays, marker):
    start(marker).send(point="0")
    undo(root / "quiz", decisions(root)[-1].intake.number, workers=1)
    assert "3 decisions to make" in marker.read(f"{EXAM}/marking")
    sheet = rows(root / "quiz/staff/review.csv")
    tab = look_up(marker, "Both")
    table(root / "quiz/staff/review.csv", [row | {"marks": "2", "marker": "Sheet"} for row in sheet])
    grade(root / "quiz", workers=1)
    assert "Sheet : 2 out of 3" in tab.send(point="0").text
    amend(root / "quiz", "drop", ESSAY, reason="Unclear", workers=1)
    assert "Nothing is waiting" in marker.read(f"{EXAM}/marking")
    assert "no longer needs a marker" in tab.send(404, point="0").text


def test_answers_wait_until_the_student_has_finished(site, instructor, marker):
    instructor.publish("quiz")
    student = site.visitor("id-ann")
    student.start("quiz")
    student.save("quiz", {"1g": "Half a thou"})
    assert "1 student is still sitting" in marker.read(f"{EXAM}/marking")
    assert "Half a thou" not in start(marker).text
    student.save("quiz", {"1g": "<b>Half</b> a thought"}, hand_in=True)
    assert "&lt;b&gt;Half&lt;/b&gt; a thought" in start(marker).html


def test_questions_are_shared_out(root, instructor, marker, other_marker):
    hand_in(root, ann={"1a": "1 or 2", "1g": "Both."})
    shares = {f"markers of {ESSAY}": "Marker A", f"markers of {SLOPE}": "Marker B"}
    instructor.post(f"{EXAM}/marking/share", part=[ESSAY, SLOPE], **shares)
    assert open_tab(other_marker, f"{EXAM}/marking").follow("Start marking").answer == "1 or 2"
    finished = open_tab(marker, f"{EXAM}/marking").follow("Start marking").send(point="0")
    assert "All questions" in finished.text


def test_scanned_prose_is_never_taken_for_identical_and_other_scans_are_left_to_be_confirmed(root, marker):
    unsure = {ESSAY: "Prose.", SLOPE: "Faint."}
    append(root, *(Response({}, scanned=True, unsure=unsure, student=each) for each in ("id-ann", "id-bob")))
    append(root, Response({}, scanned=True, awaited=(ESSAY,), student="id-cy"))
    overview = marker.read(f"{EXAM}/marking")
    assert "2 decisions to make" in overview
    assert "3 scanned answers must be confirmed" in overview
    listed = start(marker).send(point="0").send(point="0").follow("All answers")
    assert listed.text.count("Scanned answer") == 2
    listed.follow("Scanned answer").send(point="1")
    assert sorted(totals(root).values()) == ["0 so far", "1 so far", "2 so far"]


def test_marks_given_to_one_scan_do_not_pass_to_another(root, marker):
    def scan(why):
        append(root, Response({ESSAY: ""}, scanned=True, unsure={ESSAY: why}, student="id-ann"))

    scan(REASONS["for a person"])
    start(marker).send(point="1")
    scan(REASONS["page missing"])
    assert "Nothing is waiting" in marker.read(f"{EXAM}/marking")
    assert totals(root) == {"ann": "0 so far"}
    scan(REASONS["for a person"])
    assert totals(root) == {"ann": "0 so far"}
    tab = start(marker)
    tab.send(keep=re.search(r'name="keep" value="(\d+)"', tab.html)[1])
    assert totals(root) == {"ann": 2}


def test_one_decision_marks_only_its_own_student_again(essays, instructor, marker, monkeypatch):
    tab, marked, file = start(marker), [], Sitting.file
    monkeypatch.setattr(Sitting, "file", lambda self, student: marked.append(student) or file(self, student))
    tab = tab.send(point="0")
    assert len(marked) == 1
    preview(instructor, ESSAY, "rubric", point="Bias rises.", marks="1").send(do="confirm")
    marked.clear()
    start(marker)
    assert len(marked) == 1


def submit(root, student, answers, **more):
    append(root, Response(answers, source="upload", whole=True, student=student, **more))


def test_the_instructor_says_which_submission_counts(root, instructor):
    submit(root, "id-ann", RIGHT, time="2020-01-01T10:00:00")
    submit(root, "id-ann", {"1a": "5"}, time="2020-01-01T11:00:00")
    stale = open_tab(instructor, f"{EXAM}/marking").follow("Say what counts")
    assert "10 / 13 0 / 13" in stale.text
    first = re.search(r'name="pick" value="(\d+)"', stale.html)[1]
    submit(root, "id-ann", {"1a": "6"}, time="2020-01-01T12:00:00")
    fresh = stale.send(pick=first)
    assert "had changed" in fresh.text
    fresh.send(422, pick="0")
    assert "Nothing is in doubt" in fresh.send(pick=first).text
    assert totals(root) == {"ann": 10}


def test_answers_for_a_spare_paper_can_be_given_to_their_student(root, instructor):
    spare = ExamFolder(root / "quiz").read_exam().seats[-1]
    submit(root, "id-ann", RIGHT, code=spare.code)
    tab = open_tab(instructor, f"{EXAM}/marking/doubts")
    assert f"They sat {spare.paper}" in tab.text
    tab.send(paper=spare.paper)
    assert totals(root) == {"ann": 10}


def test_a_spare_that_nobody_has_claimed_is_marked_once_it_is_assigned(root, instructor):
    hand_in(root, bob={})
    submit(root, ExamFolder(root / "quiz").read_exam().seats[-1].paper, {**RIGHT, "1g": "On a spare"})
    tab = open_tab(instructor, f"{EXAM}/marking").follow("Say what counts")
    assert "Nobody in the course" in tab.send(422, student="id-an").text
    assert "already has answers" in tab.send(422, student="id-bob").text
    assert "Nothing is in doubt" in tab.send(student="id-ann").text
    start(instructor).send(point="0")
    assert totals(root) == {"ann": 11, "bob": 10}
