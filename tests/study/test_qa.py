import re
from collections import Counter

import pytest
from pypdfium2 import PdfDocument

from regquiz.authoring.bank import Bank
from regquiz.cli import main
from regquiz.errors import RegquizError
from regquiz.study.qa import qa, questions_and_answers


def text_of(path):
    if path.suffix != ".pdf":
        return path.read_text("utf-8")
    return "".join(page.get_textpage().get_text_range() for page in PdfDocument(path))


@pytest.mark.parametrize("topic", Bank().topics)
def test_every_topic_alone_gives_every_size(topic):
    questions = questions_and_answers(topics=[topic], seed="1").questions
    assert len({question.fingerprint() for question in questions}) == 9
    assert {question.topic for question in questions} == {topic}
    assert {question.marks for question in questions} == {2, 5, 10}
    assert all(part.marks > 0 and 2 * part.marks % 1 == 0 for question in questions for part in question.parts)


def test_the_default_has_three_of_each_size_and_mixes_writing_with_calculating():
    questions = questions_and_answers(seed="1").questions
    assert [question.marks for question in questions] == [2, 2, 2, 5, 5, 5, 10, 10, 10]
    assert len({question.topic for question in questions}) >= 6
    assert {question.parts[0].kind == "written" for question in questions} == {True, False}


def test_only_the_sizes_asked_for_appear():
    questions = questions_and_answers(marks=[10, 2, 2], count=5, seed="1").questions
    assert Counter(question.marks for question in questions) == {2: 3, 10: 2}


def test_no_question_is_repeated_to_make_up_the_count(tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "why.md").write_text(
        '+++\ntitle = "Why"\nsettings = [{ k = 1 }, { k = 2 }, { k = 3 }]\n+++\n'
        "## a\nWhy << setting.k >>?\n### rubric\n- [2] Because.\n"
    )
    booklet = questions_and_answers(topics=["mine"], banks=[tmp_path], marks=2, count=30, seed="1")
    assert sorted(question.parts[0].prompt for question in booklet.questions) == ["Why 1?", "Why 2?", "Why 3?"]
    assert "only 3 of the 30" in booklet.render(".html").decode()


@pytest.mark.parametrize("suffix", [".html", ".md", ".pdf"])
def test_the_printed_seed_reproduces_the_file(tmp_path, capsys, suffix):
    first, again = tmp_path / f"first{suffix}", tmp_path / f"again{suffix}"
    assert main(["qa", "-o", str(first), "--topic", "units", "--marks", "2", "--marks", "10", "--count", "2"]) == 0
    seed = re.search(r"seed (\d+)", capsys.readouterr().out)[1]
    assert qa(again, topics=["units"], marks=[2, 10], count=2, seed=seed) == seed
    assert first.read_bytes() == again.read_bytes()
    assert f"Seed {seed}" in text_of(first)
    copies = 4 if suffix == ".html" else 2  # a page has each answer folded, and again for printing
    assert re.findall("Model answer|Mark scheme", text_of(first)) == ["Model answer", "Mark scheme"] * copies


def test_each_printed_scheme_adds_up_and_names_follow_through():
    text = questions_and_answers(count=18, seed="2").render(".md").decode()
    sections = re.split(r"^## ", text, flags=re.MULTILINE)[1:]
    assert len(sections) == 18
    for section in sections:
        points = re.findall(r"^- .* \[([\d.]+)\]$", section.partition("### Mark scheme")[2], re.MULTILINE)
        assert sum(map(float, points)) == int(re.search(r"\[(\d+) marks\]", section)[1])
    assert "Follow-through" in text


def test_bad_requests_are_refused(tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "why.md").write_text('+++\ntitle = "Why"\n+++\n## a\nWhy?\n### rubric\n- [3] Because.\n')
    mine = {"topics": ["mine"], "banks": [tmp_path]}
    for options, message in [({"marks": [3]}, "not 3"), (mine, "Add a topic"), (mine | {"marks": 5}, "suits 5 marks")]:
        with pytest.raises(RegquizError, match=message):
            qa(tmp_path / "qa.md", **options)
    assert not (tmp_path / "qa.md").exists()
