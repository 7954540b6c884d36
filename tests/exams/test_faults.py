"""Kills, rivals, full disks and damaged files, through the real command line where that matters."""

import errno
import json
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path
from random import Random

import pytest
from course_files import contents, exam_file, roster, write

from regquiz import RegquizError, build, grade
from regquiz.cli import main

SPAWNING = (
    "import multiprocessing as m, sys; m.set_start_method('spawn'); from regquiz.cli import main; sys.exit(main())"
)


def start(*arguments, program=("-m", "regquiz")):
    command = [sys.executable, *program, *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)


def finish(process):
    errors = process.communicate(timeout=120)[1]
    assert process.returncode == 0, errors


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    home = tmp_path_factory.mktemp("course")
    exam = exam_file(home, "ridge-one-feature", "lasso-zero-set")
    listed = roster(home, [f"s{number}" for number in range(80)])
    build(exam, home / "built", roster=listed, seed="x", workers=1)
    answers = shutil.copy(home / "built/staff/answers.csv", home / "answers.csv")
    shutil.copytree(home / "built", home / "graded")
    grade(home / "graded", answers, workers=1)
    return home, ["build", exam, "--roster", listed, "--seed", "x", "--workers", 2, "--out"], answers


def kill_when(process, sign, delay):
    while process.poll() is None and not sign.exists():
        time.sleep(0.002)
    time.sleep(delay)
    process.kill()
    process.communicate()


def repeatable(folder):
    """Without the files that hold times."""
    return {name: data for name, data in contents(folder).items() if "ledger" not in name and ".cache" not in name}


def visible(folder):
    return {name: data for name, data in repeatable(folder).items() if "/." not in name}


def test_a_killed_build_or_grade_leaves_only_whole_files_and_can_be_rerun(course, tmp_path):
    (home, building, answers), rng = course, Random(1)
    for number, sign in enumerate(["staff/.incoming", "staff/.incoming", "staff/secret.txt", "staff/key.json"]):
        out = tmp_path / str(number)
        kill_when(start(*building, out), out / sign, rng.uniform(0, 0.4) if number < 2 else 0)
        assert visible(out).items() <= contents(home / "built").items()
        assert (out / "staff/key.json").exists() or not (out / "students").exists()
        assert main([*map(str, building[:-3]), "--workers", "1", "--out", str(out)]) == 0
        assert contents(out) == contents(home / "built")

        sign = out / ("staff/.results" if number < 2 else "results")
        kill_when(start("grade", out, answers), sign, rng.uniform(0, 0.2) if number < 2 else 0)
        assert visible(out).items() <= contents(home / "graded").items()
        grade(out, answers, workers=1)
        assert repeatable(out) == repeatable(home / "graded")


def test_two_at_once_give_the_same_as_one(course, tmp_path):
    home, building, answers = course
    for arguments, expected in [([*building, tmp_path], "built"), (["grade", tmp_path, answers], "graded")]:
        for process in [start(*arguments), start(*arguments)]:
            finish(process)
        assert repeatable(tmp_path) == repeatable(home / expected)


def test_spawned_workers_write_the_same_bytes_plots_and_pdfs_included(tmp_path):
    exam = exam_file(tmp_path, "pick-lambda")
    build(exam, tmp_path / "one", variants=24, seed="x", formats="html,pdf", workers=1)
    options = ["--variants", 24, "--seed", "x", "--format", "html,pdf", "--workers", 2, "--out", tmp_path / "two"]
    finish(start("build", exam, *options, program=("-c", SPAWNING)))
    assert contents(tmp_path / "two") == contents(tmp_path / "one")


@pytest.mark.parametrize(("code", "remedy"), [(errno.ENOSPC, "Free some disk"), (errno.EROFS, "may write to")])
def test_a_full_or_read_only_disk_changes_nothing(course, tmp_path, monkeypatch, code, remedy):
    home, _, answers = course
    shutil.copytree(home / "graded", tmp_path / "out")
    real, writes = Path.write_bytes, iter(range(10**6))

    def failing(path, data):
        if next(writes) > 2:
            real(path, data[:10])
            raise OSError(code, "refused")
        return real(path, data)

    monkeypatch.setattr(Path, "write_bytes", failing)
    with pytest.raises(RegquizError, match=remedy):
        build(home / "exam.toml", tmp_path / "out", roster=roster(tmp_path, "abc"), workers=1)
    with pytest.raises(RegquizError, match=remedy):
        grade(tmp_path / "out", answers, workers=1)
    assert repeatable(tmp_path / "out") == repeatable(home / "graded")


@pytest.mark.parametrize(
    ("name", "damage", "words"),
    [
        ("key.json", lambda text: text[:-40], "key.json is damaged"),
        ("key.json", lambda text: "[]", "key.json is damaged"),
        ("key.json", lambda text: text.replace('"s1"', '"s2"'), "key.json is damaged"),
        ("key.json", lambda text: json.dumps(json.loads(text) | {"version": 99}), "newer regquiz"),
        ("keys/s3.json", lambda text: re.sub(r'"values":\["-?', r"\g<0>1", text), "s3.json is damaged"),
    ],
)
def test_a_damaged_or_newer_key_is_a_clear_error(course, tmp_path, capsys, name, damage, words):
    home, _, answers = course
    shutil.copytree(home / "built", tmp_path / "out")
    path = tmp_path / "out/staff" / name
    write(path, damage(path.read_text(encoding="utf-8")))
    assert main(["grade", str(tmp_path / "out"), str(answers), "--workers", "1"]) == 1
    assert words in capsys.readouterr().err
    assert not (tmp_path / "out/results").exists()


def test_grading_again_clears_what_a_kill_in_mid_write_left(course, tmp_path):
    home, _, answers = course
    out = shutil.copytree(home / "graded", tmp_path / "out")
    for folder in ("staff", "results"):
        write(out / folder / ".0123456789abcdef.regquiz-tmp", "half of a file")
    grade(out, answers, workers=1)
    assert not list(out.rglob("*.regquiz-tmp"))
