"""Exporting a built exam."""

from xml.etree.ElementTree import fromstring

import pytest
from lms import schemas
from lms.platforms import READERS, unpack

from regquiz.cli import main
from regquiz.errors import RegquizError
from regquiz.exams.building import build
from regquiz.exports.lms.exporting import export
from regquiz.store.folder import ExamFolder

FILES = {"mbz": "quiz.mbz", "moodle": "quiz.xml", "canvas": "canvas.zip", "qti21": "qti.zip"}
EXAM = """
title = "Ridge/lasso & <more>"
instructions = "Answer **all** questions on $\\\\lambda$."
duration = 50
shuffle = true
banks = ["own"]
[[questions]]
id = "pick-lambda"
[[questions]]
id = "fixed"
[[questions]]
from = ["ridge-one-feature", "lasso-zero-set", "compute-sweep"]
pick = 2
marks = 5
"""
FIXED = (
    '+++\ntitle = "The same for all"\n+++\nThink.\n## why\nWhy?\n### solution\nBecause.\n### rubric\n- [1] Says so.\n'
)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    root = tmp_path_factory.mktemp("exam")
    (root / "own" / "topic").mkdir(parents=True)
    (root / "own" / "topic" / "fixed.md").write_text(FIXED)
    (root / "exam.toml").write_text(EXAM)
    (root / "class.csv").write_text("student_id,name\n" + "".join(f"pupil{n},Surname{n}\n" for n in range(5)))
    build(root / "exam.toml", root / "out", roster=root / "class.csv", seed="hush-hush", workers=1)
    return root / "out"


@pytest.mark.parametrize("to", FILES)
def test_the_quiz_has_a_papers_total_whatever_is_drawn(built, to, tmp_path):
    out, folder = tmp_path / FILES[to], ExamFolder(built)
    platform = "moodle" if to == "mbz" else to
    changes = export(built, platform, out, workers=1)
    groups = READERS[to](out)
    assert all(len({item.marks for item in group}) == 1 for group in groups)
    total = folder.read_paper(folder.read_exam(), "pupil0").marks
    assert sum(group[0].marks for group in groups) == pytest.approx(total)
    assert [len(group) for group in groups if group[0].name.startswith("fixed")] == [1]
    assert {len(group) for group in groups if group[0].name.startswith("pick-lambda")} == {5}
    assert any(b"<svg" in content for item in groups[0] for content in item.files.values())
    saved = out.with_name(out.name + ".changes.txt").read_text(encoding="utf-8")
    assert changes
    assert all(change in saved for change in changes)

    files = {"quiz": out.read_bytes()} if to == "moodle" else unpack(out)
    everything = b"".join(name.encode() + content for name, content in files.items()) + saved.encode()
    assert not any(private in everything for private in (b"pupil", b"Surname", b"hush-hush"))
    first = out.read_bytes()
    export(built, platform, out, workers=1)
    assert out.read_bytes() == first


@schemas.needed
@pytest.mark.parametrize("to", ["canvas", "qti21"])
def test_a_whole_exam_is_valid_qti(built, tmp_path, to):
    export(built, to, tmp_path / "quiz.zip", workers=1)
    assert not schemas.violations(tmp_path / "quiz.zip")


def test_a_moodle_backup_is_a_finished_quiz_that_shows_nothing_before_it_closes(built, tmp_path):
    changes = export(built, "moodle", tmp_path / "quiz.mbz", workers=1)
    assert not any("Set " in change or "not in the file" in change for change in changes)
    activity = {name: fromstring(data) for name, data in unpack(tmp_path / "quiz.mbz").items() if "quiz_1" in name}
    quiz, module, grades = (activity[f"activities/quiz_1/{name}.xml"] for name in ("quiz", "module", "grades"))
    settings = {each.tag: each.text for each in quiz.find("quiz")}
    assert (settings["name"], settings["timelimit"], settings["attempts_number"]) == (
        "Ridge/lasso & <more>",
        "3000",
        "1",
    )
    assert r"<strong>all</strong> questions on \(\lambda\)" in settings["intro"]
    total = sum(float(each.text) for each in quiz.iter("maxmark"))
    assert float(settings["grade"]) == float(settings["sumgrades"]) == float(grades.findtext(".//grademax")) == total
    for shown in ("correctness", "marks", "specificfeedback", "generalfeedback", "rightanswer"):
        assert int(settings[f"review{shown}"]) == 0x10  # only after closing
    assert (module.findtext("visible"), grades.findtext(".//hidden")) == ("0", "1")


def test_the_command_prints_the_changes(built, tmp_path, capsys):
    assert not main(["export", str(built), "--to", "Moodle", "-o", str(tmp_path / "new" / "q.xml")])
    printed = " ".join(capsys.readouterr().out.split())
    assert all(text in printed for text in ("no follow-through", "description: Answer **all**", "to 50 minutes"))


@pytest.mark.parametrize(
    ("to", "name", "message"),
    [
        ("moodle", "staff/../students/pupil0/quiz.xml", "among the papers"),
        ("canvas", "staff/key.json", r"ending in \.zip"),
        ("moodle", "quiz.zip", r"ending in \.mbz or \.xml"),
        ("blackboard", "quiz.zip", "Choose from"),
    ],
)
def test_a_bad_request_writes_nothing(built, to, name, message):
    before = {path: path.stat().st_mtime_ns for path in built.rglob("*")}
    with pytest.raises(RegquizError, match=message):
        export(built, to, built / name)
    assert {path: path.stat().st_mtime_ns for path in built.rglob("*")} == before


def test_a_failed_export_leaves_the_earlier_file(built, tmp_path, monkeypatch):
    def fail(page, name, alt):
        raise RegquizError("no picture")

    out = tmp_path / "quiz.zip"
    out.write_text("earlier")
    monkeypatch.setattr("regquiz.exports.lms.pages.LmsPage._figure", fail)
    with pytest.raises(RegquizError, match=r"[a-z-]+: no picture"):
        export(built, "canvas", out, workers=1, force=True)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]
