"""A term's work, in order: each command with the function behind it, and the two sizes at which they are timed."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import harness
import scanning

from regquiz.course.simulation import simulate_class
from regquiz.store.folder import ExamFolder


class Size(NamedTuple):
    students: int  # who sit the final
    printed: int  # students whose midterms are PDF
    scanned: int  # booklets
    own: int  # questions in the instructor's own bank
    rows: int  # of the instructor's own table
    questions: int  # on a sheet
    marks: int  # in a blueprint
    seeds: int
    topics: int  # in a gallery


SMALL = Size(10, 2, 1, 2, 50, 2, 10, 5, 1)
LARGE = Size(300, 20, 10, 500, 50_000, 100, 200, 200, 7)
TOPICS = ["units", "objective", "ridge", "lasso", "choosing", "bias-variance", "other-models"]


def _answer_in_a_table(_: Size) -> None:
    simulate_class(Path("final"), Path("responses.csv"), absent=0)


def _hand_in_again(_: Size) -> None:
    """An answers file that disagrees with the table leaves a doubt for `pick` to settle."""
    exam = ExamFolder(Path("final")).read_exam()
    seat = next(seat for seat in exam.seats if seat.student.id == "s00001")
    saved = {"student_id": seat.student.id, "paper_code": seat.code, "answers": {exam.boxes[0]: "1"}}
    Path("again.json").write_text(json.dumps({"format": "regquiz-answers", "version": 1, **saved}))
    harness.regquiz("grade", "final", "again.json")


def _scan_booklets(size: Size) -> None:
    exam, _ = scanning.simulate(Path.cwd(), size.scanned, "copier", None, "")
    exam.rename("scanned")


class Step(NamedTuple):
    """`command` and `grows` may name fields of a Size. `call` is given the function and the Size.

    `prepare` makes the step's input, and is not timed.
    """

    command: str
    function: str
    call: Callable[[Callable[..., object], Size], object]
    grows: str = ""  # what differs between the sizes; empty if the step takes no such input
    prepare: Callable[[Size], None] = lambda _: None


_CLASS = "the final, {students} students"
_PRINTED = "the midterm, {printed} students"
_OWN = "{own} questions of one's own"
STEPS = [
    Step("demo demo", "demo", lambda demo, _: demo("demo")),
    Step("init other", "init", lambda init, _: init("other")),
    Step("new another --bank own", "new", lambda new, _: new("another", bank="own"), _OWN),
    Step("list --bank own", "list_questions", lambda listed, _: listed(banks=["own"]), _OWN),
    Step(
        "show lasso-zero-set --data table.csv --target y",
        "show",
        lambda show, _: str(show("lasso-zero-set", data="table.csv", target="y")),
        "a table of {rows} rows",
    ),
    Step(
        "gallery -o gallery.html {topic_options}",
        "gallery",
        lambda gallery, size: gallery("gallery.html", topics=TOPICS[: size.topics]),
        "{topics} topics",
    ),
    Step(
        "check read-paths one-se-rule --seeds {seeds}",
        "check",
        lambda check, size: check(["read-paths", "one-se-rule"], size.seeds),
        "two families, {seeds} seeds",
    ),
    Step(
        "sheet -o sheet.html --count {questions}",
        "sheet",
        lambda sheet, size: sheet("sheet.html", count=size.questions),
        "{questions} questions",
    ),
    Step(
        "qa -o qa.pdf --count {questions}",
        "qa",
        lambda qa, size: qa("qa.pdf", count=size.questions),
        "PDF, {questions} questions",
    ),
    Step(
        "blueprint -o planned.toml --marks {marks}",
        "blueprint",
        lambda blueprint, size: blueprint("planned.toml", marks=size.marks),
        "{marks} marks",
    ),
    Step(
        "build midterm.toml --roster printed.csv --format pdf -o midterm",
        "build",
        lambda build, _: build("midterm.toml", "midterm", roster="printed.csv", formats="pdf"),
        f"PDF, {_PRINTED}",
    ),
    Step("print midterm", "print_pack", lambda print_pack, _: print_pack("midterm"), _PRINTED),
    Step(
        "scan scanned scans.pdf",
        "scan",
        lambda scan, _: scan("scanned", "scans.pdf"),
        "{scanned} booklets",
        _scan_booklets,
    ),
    Step(
        "build final.toml --roster roster.csv --spares 1 -o final",
        "build",
        lambda build, _: build("final.toml", "final", roster="roster.csv", spares=1),
        _CLASS,
    ),
    Step("moderate final", "moderation_pack", lambda moderate, _: moderate("final"), _CLASS),
    Step(
        "export final --to canvas -o quiz.zip",
        "export",
        lambda export, _: export("final", "canvas", "quiz.zip"),
        f"Canvas, {_CLASS}",
    ),
    Step("links -o links.csv", "links", lambda links, _: links(), "{students} students"),
    Step(
        "grade final responses.csv",
        "grade",
        lambda grade, _: grade("final", "responses.csv"),
        _CLASS,
        _answer_in_a_table,
    ),
    Step(
        "amend final credit 2a --reason Unclear",
        "amend",
        lambda amend, _: amend("final", "credit", "2a", reason="Unclear"),
        f"everyone's mark changes, {_CLASS}",
    ),
    Step(
        "amend final withdraw 1 --reason Mistaken",
        "withdraw",
        lambda withdraw, _: withdraw("final", 1, reason="Mistaken"),
        f"withdrawing that, {_CLASS}",
    ),
    Step("pick final s00001", "pick", lambda pick, _: pick("final", "s00001"), _CLASS, _hand_in_again),
    Step("undo final", "undo", lambda undo, _: undo("final"), _CLASS),
    Step(
        "assign final late s00002 --roster late.csv",
        "assign",
        lambda assign, _: assign("final", "late", "s00002", roster="late.csv"),
        _CLASS,
    ),
    Step("log final", "log", lambda log, _: log("final"), _CLASS),
    Step(
        "gradebook final --to moodle -o grades.csv",
        "gradebook",
        lambda gradebook, _: gradebook("final", "moodle", "grades.csv"),
        _CLASS,
    ),
]


class Site(NamedTuple):
    """A command and a function that serve until they are stopped. They are timed to their first page."""

    command: str
    function: str
    arguments: str
    grows: str


SITES = [
    Site("classroom", "classroom", "", "first page, {students} students"),
    Site("practice --bank own --history history", "serve", "banks=['own'], history='history', ", f"first page, {_OWN}"),
]
COMMANDS = {f"regquiz {each.command.split()[0]}" for each in (*STEPS, *SITES)}
FUNCTIONS = {each.function for each in (*STEPS, *SITES)}
