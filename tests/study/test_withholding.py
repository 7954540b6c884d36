import shutil

import pytest

from regquiz import build, qa, sheet
from regquiz.errors import RegquizError
from regquiz.web.practice.app import create_app
from regquiz.web.practice.history import History
from regquiz.web.practice.library import Library

QUESTION = '+++\ntitle = "{0}"\n+++\n## a\nWhy {0}?\n### solution\nBecause.\n### rubric\n- [2] Says why.\n'
EXAM = 'title = "T"\nbanks = ["questions"]\n[[questions]]\nid = "aardvark"\n[[questions]]\nid = "ridge-one-feature"\n'


@pytest.fixture
def bank(tmp_path):
    (tmp_path / "course/questions/mine").mkdir(parents=True)
    for name in ("aardvark", "buffalo"):
        (tmp_path / f"course/questions/mine/{name}.md").write_text(QUESTION.format(name))
    (tmp_path / "course/course.toml").touch()
    return tmp_path / "course/questions"


def printed(write, bank, **options):
    write(bank.parent / "out.md", banks=[bank], seed=1, force=True, **options)
    return (bank.parent / "out.md").read_text()


@pytest.mark.parametrize("write", [sheet, qa])
def test_an_own_question_stays_out_while_an_exam_file_or_a_built_exam_uses_it(bank, write):
    def offered():
        return [name in printed(write, bank, topics=["mine"], count=2) for name in ("aardvark", "buffalo")]

    exam = bank.parent / "exam.toml"
    assert offered() == [True, True]
    exam.write_text(EXAM)
    assert offered() == [False, True]
    build(exam, bank.parent / "exams/first", variants=1)
    exam.unlink()
    assert offered() == [False, True]
    shutil.rmtree(bank.parent / "exams")
    assert offered() == [True, True]


@pytest.mark.parametrize("mistake", ['titel = "T"', 'templates = ["gone"]', 'course = "unclosed', "[[questions]"])
def test_an_exam_file_with_a_mistake_in_it_still_withholds(bank, mistake):
    (bank.parent / "exam.toml").write_text(f"{mistake}\n{EXAM}")
    (bank.parent / "notes.toml").write_text('favourite = "buffalo"')
    text = printed(sheet, bank, topics=["mine"], count=2)
    assert "buffalo" in text and "aardvark" not in text


def test_a_course_needs_no_course_file_and_an_emptied_topic_says_why(bank):
    (bank.parent / "course.toml").unlink()
    (bank.parent / "exam.toml").write_text(EXAM.replace("ridge-one-feature", "buffalo"))
    with pytest.raises(RegquizError, match="an exam of this course uses aardvark, buffalo"):
        printed(sheet, bank, topics=["mine"])


def test_the_practice_site_alone_withholds_it_too(bank, tmp_path):
    history = History(tmp_path / "history.sqlite")
    client = create_app(Library([bank]), history).test_client()

    def statuses():
        return [client.get(f"/q/{name}/1").status_code for name in ("aardvark", "buffalo", "ridge-one-feature")]

    assert statuses() == [200, 200, 200]
    (bank.parent / "exam.toml").write_text(EXAM)
    assert statuses() == [404, 200, 200]
    history.close()
