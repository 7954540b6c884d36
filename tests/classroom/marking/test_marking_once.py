"""The site marks a script again only when its marks may have changed, and marks ahead while it is idle."""

import gc
import time
import weakref

import pytest
from marking_desk import ESSAY, EXAM, SLOPE, hand_in, start

from regquiz import assign, grade
from regquiz.course import assessment
from regquiz.web.classroom.garbage import short_collections

CLASS_PAGES = [
    "results",
    "marking",
    f"marking/list?part={ESSAY}",
    "scripts",
    "amendments",
    f"amendments/new?part={SLOPE}",
]


@pytest.fixture
def marked(monkeypatch):
    """The students whose scripts the site has marked."""
    students, mark_script = [], assessment.mark_script

    def counting(copy, *arguments, **options):
        students.append(copy.seat.student.id)
        return mark_script(copy, *arguments, **options)

    monkeypatch.setattr(assessment, "mark_script", counting)
    return students


@pytest.fixture
def essays(root):
    hand_in(root, ann={"1g": "Both."}, bob={"1g": "No idea"})


def read_class_pages(instructor):
    return [instructor.read(f"{EXAM}/{page}") for page in CLASS_PAGES]


def test_after_idle_marking_no_class_page_needs_a_script(essays, site, instructor, marked):
    start(instructor).send(point="0")
    site.app.extensions["idle marker"].look()
    assessment._shelf.cache_clear()  # as in a class too large for its scripts to be kept
    marked.clear()
    results, marking, *_ = read_class_pages(instructor)
    assert marked == []
    assert "id-ann Marked 11 11 13" in results and "1 decision to make" in marking


def test_idle_marking_waits_for_a_request_to_finish(essays, site, marked):
    idle = site.app.extensions["idle marker"]
    with site.app.test_request_context("/"):
        site.app.preprocess_request()
        with idle.running():
            time.sleep(0.3)
    assert marked == []


def test_idle_marking_catches_an_attempt_that_ends_by_the_clock(site, instructor, marked, wait):
    instructor.publish("quiz", minutes="30")
    site.visitor("id-ann").sit("quiz")
    site.visitor("id-bob").start("quiz")
    site.app.extensions["idle marker"].look()
    assert "id-bob" not in marked
    wait(3600)
    site.app.extensions["idle marker"].look()
    assert sorted(marked) == ["id-ann", "id-bob", "id-cy", "id-dee"]


def test_releasing_sharing_out_and_assigning_do_not_mark_the_class_again(essays, root, instructor, marked):
    instructor.publish("quiz")
    read_class_pages(instructor)
    marked.clear()
    instructor.release("quiz")
    instructor.post(f"{EXAM}/marking/share", part=ESSAY, **{f"markers of {ESSAY}": "Marker A"})
    assign(root / "quiz", "id-dee", "spare-1", workers=1)
    read_class_pages(instructor)
    assert marked == ["id-dee"]


def test_a_script_that_the_collector_has_set_aside_is_still_freed(essays, site):
    exam = site.course.assessment("quiz")
    with short_collections():
        script = exam.script(exam.standing("id-ann", time.time()))
        watched = [weakref.ref(each) for each in (script, *script.parts.values())]
        gc.collect()
        assert gc.get_freeze_count()
        del script
        assessment._shelf.cache_clear()
        assert not any(each() for each in watched)


def test_one_students_real_answers_end_everybodys_trial(root, site, instructor):
    grade(root / "quiz", root / "quiz/staff/answers.csv", workers=1)
    instructor.publish("quiz")
    assert instructor.read(f"{EXAM}/results").count("Trial") == 4
    site.visitor("id-ann").sit("quiz")
    assert "Trial" not in instructor.read(f"{EXAM}/results")
