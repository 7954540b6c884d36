"""Random runs of intake, review, amendment, undo and kill, against a model simple enough to check by eye."""

import csv
import itertools
import os
import random
import signal
import sys
from fractions import Fraction

import pytest
from course_files import rows, table
from sittings import cells

from regquiz import amend, grade, gradebook, log, undo
from regquiz.store.ledger import Ledger

STUDENTS = ["b", "c", "d"]
# Boxes that follow from no other, with what each text earns. The essays need a person.
EARNS = {
    "slope": {"3/7": 2, "0.6": Fraction(1, 2), "0.45": 0, "9": 0},
    "zeros": {"x1, x3": 2, "x1": 1, "x2": 0},
    "why": {"Bias.": None, "Variance.": None},
}


class Model:
    """A list of acts. Marks come from replaying those that have not been undone."""

    def __init__(self):
        self.acts = {}

    def replay(self):
        texts, said, decided, changes = {}, {}, {}, []
        for kind, what in self.acts.values():
            if kind == "table":
                name, given = what
                for place, text in given.items():
                    if said.get((name, place)) != text:
                        said[name, place] = text
                        texts[place] = "" if text == "[clear]" else text
            elif kind == "review":
                decided |= what
            else:
                changes.append((kind, what))
        return texts, decided, changes

    def totals(self):
        texts, decided, changes = self.replay()
        found = {}
        for student in {student for student, _ in texts}:
            earned = {}
            for box, earns in EARNS.items():
                text = texts.get((student, box), "")
                earned[box] = decided.get((student, text)) if box == "why" and text else earns.get(text, 0)
            if ("widen", None) in changes and texts.get((student, "slope")) == "0.45":
                earned["slope"] = 2
            for kind, what in changes:
                if kind == "override" and what[0] == student:
                    earned["zeros"] = what[1]
            out_of = 13
            if ("drop", None) in changes:
                earned["why"], out_of = 0, 10
            status = "provisional" if earned["why"] is None else "marked"
            found[student] = sum(each or 0 for each in earned.values()), out_of, status
        return found


def killed(act, after):
    """Run it in another process, which dies without warning at its `after`th call into SQLite or the file system."""
    if child := os.fork():
        os.waitpid(child, 0)
        return
    signal.alarm(60)  # a lock that another thread held at the fork would stop it for ever
    calls = itertools.count()

    def watch(frame, event, function):
        if event != "c_call":
            return
        is_counted = function is os.replace or function.__name__ in ("execute", "executemany", "__exit__", "open")
        if is_counted and next(calls) >= after:
            os.kill(os.getpid(), signal.SIGKILL)

    try:
        sys.setprofile(watch)
        act()
    finally:
        os._exit(0)


def random_act(rng, out, model, folder):
    """What to do, and what it means to the model."""
    texts, _, _ = model.replay()
    present, roll = sorted({student for student, _ in texts}), rng.random()
    listed = rows(out / "staff/review.csv") if (out / "staff/review.csv").exists() else []
    if roll < 0.25 and listed:
        row, given = rng.choice(listed), rng.choice([0, 1, 2, 3])
        if row["marks"] != str(given):
            row["marks"] = str(given)
            copy = table(rng.choice([folder / "copy.csv", out / "staff/review.csv"]), listed)
            what = {(student, row["typed"]): given for student in row["students"].split(", ")}
            return lambda: grade(out, copy), ("review", what)
    elif 0.25 <= roll < 0.4 and present:
        student, given = rng.choice(present), rng.choice([0, 1, 2])
        return rng.choice(
            [
                (lambda: amend(out, "widen", "1a", rel_tol=0.1, reason="R"), ("widen", None)),
                (lambda: amend(out, "drop", "1g", reason="R"), ("drop", None)),
                (
                    lambda: amend(out, "override", "1e", student=student, marks=given, reason="R"),
                    ("override", (student, given)),
                ),
            ]
        )
    elif 0.4 <= roll < 0.55 and (undoable := [at for at, (kind, _) in model.acts.items() if kind != "review"]):
        number = rng.choice(undoable)
        return lambda: undo(out, number), ("undo", number)
    # One student to a table: a table that repeats most rows of another is a copy, which the model leaves out.
    student, name = rng.choice(STUDENTS), rng.choice(["all.csv", "fix.csv"])
    given = {box: rng.choice([*EARNS[box], "[clear]"]) for box in rng.sample(list(EARNS), rng.randint(1, 3))}
    path = table(folder / name, [cells(student, **dict.fromkeys(EARNS, "") | given)])
    return lambda: grade(out, path), ("table", (name, {(student, box): text for box, text in given.items()}))


@pytest.mark.skipif(not hasattr(os, "fork"), reason="a kill is simulated in a forked process")
@pytest.mark.parametrize("seed", range(int(os.environ.get("MODEL_SEEDS", 6))))
def test_random_runs_agree_with_the_model(out, tmp_path, seed):
    rng, model = random.Random(seed), Model()
    grade(out, table(tmp_path / "first.csv", [cells("e", best="1")]))

    def latest():
        with Ledger(out / "staff/ledger.sqlite") as ledger:
            return ledger.latest()

    for _ in range(25):
        (act, (kind, what)), before = random_act(rng, out, model, tmp_path), latest()
        if was_killed := rng.random() < 0.3:
            killed(act, rng.randrange(120))
        else:
            act()
        gradebook(out, "moodle", tmp_path / "book.csv", out_of=130, force=True)
        stored = [each.intake.number for each in log(out) if each.intake.number > before]
        assert stored or was_killed or kind == "table"  # a table that says what it said last time is not stored
        if stored and kind == "undo":
            del model.acts[what]
        elif stored:
            model.acts[stored[0]] = kind, what

        expected = model.totals()
        with (tmp_path / "book.csv").open(encoding="utf-8") as stream:
            uploaded = {key: Fraction(mark) for key, mark in list(csv.reader(stream))[1:] if key != "e"}
        assert uploaded == {
            key: 130 * Fraction(got) / most for key, (got, most, status) in expected.items() if status == "marked"
        }
        totals = grade(out).totals
        assert {key: (totals[key].marks, totals[key].out_of, totals[key].status) for key in expected} == expected
        assert {key for key, total in totals.items() if total.status != "absent"} == {"e", *expected}
