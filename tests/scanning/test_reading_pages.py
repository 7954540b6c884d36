"""From ink on a printed page to the answers in the ledger."""

import random
from functools import partial

import numpy as np
import pytest
from course_files import by_id
from handwritten import PIXELS, Hand, black_and_white, copier, moved, phone, struck_out
from PIL import Image, ImageDraw

import regquiz
from regquiz.scanning.records import REASONS


def test_a_script_is_marked_as_its_typed_answers_would_be(scripts):
    ann, bob = scripts.booklet("ann"), scripts.booklet("bob", slope="40", prediction="1200", best="10", count="")
    scripts.scan(*reversed([*ann.pages.values(), *bob.pages.values()]))
    regquiz.grade(scripts.root)
    grades = by_id(scripts.root / "results/grades.csv")
    # Bob's prediction follows through from his slope.
    assert [(grades[each]["total"], grades[each]["status"]) for each in ("ann", "bob")] == [
        ("7", "marked"),
        ("3", "marked"),
    ]


def test_readings_have_a_row_for_each_box_or_entry_and_feedback_shows_the_ink(scripts):
    scripts.scan(*scripts.booklet(formula="x+1").pages.values())
    readings = {cell: (row["text"], row["status"]) for cell, row in scripts.readings().items()}
    assert readings == {
        ("slope", ""): ("2.5", "read"),
        ("prediction", ""): ("75", "read"),
        ("weights", "1"): ("-1.5", "read"),
        ("weights", "2"): ("0", "read"),
        ("weights", "3"): ("48", "read"),
        ("best", ""): ("1", "read"),
        ("zeros", ""): ("x1; x3", "read"),
        ("count", ""): ("36", "read"),
        ("formula", ""): ("", "to confirm"),
        ("why", ""): ("", "read"),
    }
    regquiz.grade(scripts.root, formats="html,pdf")
    feedback = scripts.root / "results/feedback"
    assert (feedback / "ann.html").read_text(encoding="utf-8").count('src="data:image/jpeg') == 8
    assert (feedback / "ann.pdf").read_bytes().count(b"/DCTDecode") == 8
    assert "data:image/jpeg" not in (feedback / "bob.html").read_text(encoding="utf-8")


def turned(degrees):
    return lambda page, rng: copier(page, rng).rotate(degrees, Image.BICUBIC, expand=True, fillcolor=240)


def torn(page, rng):
    """The staple's corner is gone, and a thumb covers one code."""
    page = page.copy()
    ImageDraw.Draw(page).polygon([(0, 0), (260, 0), (0, 260)], fill=255)
    ImageDraw.Draw(page).circle((page.width - 200, page.height - 150), 55, fill=150)
    return copier(page, rng)


def in_blue(page, rng):
    grey = copier(page, rng)
    return Image.merge("RGB", [grey, grey, grey.point(lambda shade: max(shade, 170))])


SCANNERS = {
    "upside down": (turned(180), "cross"),
    "sideways and askew": (turned(97), "tick"),
    "150 dpi and shrunk": (partial(copier, dpi=150, shrink=0.8), "fill"),
    "600 dpi": (partial(copier, dpi=600), "tick"),
    "black and white": (black_and_white, "cross"),
    "colour": (in_blue, "fill"),
    "phone": (phone, "tick"),
    "torn": (torn, "cross"),
}


@pytest.mark.parametrize("name", SCANNERS)
def test_any_scanner_gives_the_same_answers(make_scripts, right, name):
    scanner, tick = SCANNERS[name]
    scripts = make_scripts("answer_sheet = true")
    scripts.scan(*scripts.booklet(hand=Hand(tick=tick)).pages.values(), scanner=scanner)
    assert scripts.texts() == right


def test_an_open_booklet_gives_both_its_pages(scripts, right):
    first, second = scripts.booklet().pages.values()
    scripts.scan(Image.fromarray(np.hstack([first, second])))
    assert scripts.texts() == right


@pytest.mark.parametrize(("top", "stored"), [("", "2.501"), ('decimal = "comma"', "2,501")])
def test_a_comma_and_a_point_are_both_the_decimal_mark(make_scripts, top, stored):
    scripts = make_scripts(top) if top else make_scripts(spares=1)
    for student, text in (("ann", "2,501"), ("bob", "2.501")):
        scripts.scan(scripts.booklet(student, right=False, slope=text).pages[2])
        assert scripts.texts(student) == {"slope": stored}
        assert scripts.script(student).parts["q.slope"].marks == 2


def writing(make, shift=(0, 0)):
    def spoil(booklet):
        ((number, area),) = booklet.areas("q.slope")
        booklet.write(number, area.rect, make(booklet.hand.strokes), shift)

    return spoil


def stacked(strokes):
    return [*strokes("5"), np.array([(-20, 125), (80, 125)]), *moved(strokes("2"), down=150)]


def only_working(booklet):
    ((number, area),) = booklet.areas("q.slope", ["working"])
    booklet.write(number, area.rect, booklet.hand.strokes("5/2=2.5"))


def in_hard_pencil(booklet):
    booklet.hand.shade = 222
    booklet.answer("q.slope", "2.5")


def under_glare(booklet):
    ((number, area),) = booklet.areas("q.slope")
    x, y, width, height = (PIXELS * side for side in (area.rect.x, area.rect.y, area.rect.width, area.rect.height))
    ImageDraw.Draw(booklet.pages[number]).rectangle([x - 5, y - 5, x + 0.8 * width, y + height + 5], fill=255)


SPOILT = {
    "struck out": (writing(lambda strokes: struck_out(strokes("2.5"))), "crossed out"),
    "changed": (writing(lambda strokes: [*struck_out(strokes("38")), *moved(strokes("2.5"), 220)]), "crossed out"),
    "two answers": (writing(lambda strokes: strokes("3   2.5")), "two answers"),
    "stacked fraction": (writing(stacked), "stacked"),
    "power": (writing(lambda strokes: [*strokes("5"), *moved(strokes("2"), 70, -30, 0.55)]), "stacked"),
    "product": (writing(lambda strokes: strokes("2(0.5)")), "not a number"),
    "root": (writing(lambda strokes: strokes("√6.25")), "not a number"),
    "equation": (writing(lambda strokes: strokes("x=2.5")), "not a number"),
    "below the box": (writing(lambda strokes: strokes("2.5"), (0, 30)), "outside"),
    "across the border": (writing(lambda strokes: strokes("-2.500"), (55, 0)), "outside"),
    "only working": (only_working, "working only"),
    "hard pencil": (in_hard_pencil, "faint"),
    "glare": (under_glare, "obscured"),
}


@pytest.mark.parametrize("name", SPOILT)
def test_anything_but_a_plain_number_waits_for_a_person(scripts, name):
    spoil, doubt = SPOILT[name]
    booklet = scripts.booklet(right=False)
    spoil(booklet)
    scripts.scan(booklet.pages[2])
    script = scripts.script()
    assert script.unsure["q.slope"] == REASONS[doubt]
    assert (script.parts["q.slope"].mark.verdict, script.total.status) == ("review", "provisional")


def test_a_half_filled_vector_and_prose_wait(scripts):
    booklet = scripts.booklet(right=False, weights="-1.5; ; 48", why="no no")
    scripts.scan(*booklet.pages.values())
    assert scripts.script().unsure == {"q.weights": REASONS["entry missing"], "q.why": REASONS["for a person"]}
    assert [scripts.readings()["weights", entry]["status"] for entry in "123"] == ["read", "to confirm", "read"]


def two_choices(booklet):
    booklet.answer("q.best", "1; 10")
    return "q.best"


def scribbled_out(booklet):
    booklet.answer("q.zeros", "x1; x2")
    booklet.tick(booklet.page_of("q.zeros"), booklet.areas("q.zeros")[1][1].rect, "fill")
    return "q.zeros"


def struck_through(booklet):
    booklet.answer("q.zeros", "x1; x2")
    number, area = booklet.areas("q.zeros")[1]
    booklet.line(number, [(area.rect.x - 12, area.rect.y + 7), (area.rect.x + 28, area.rect.y + 3)])
    return "q.zeros"


def circled(booklet):
    number, area = booklet.areas("q.best")[1]
    angles = np.linspace(0, 2 * np.pi, 30)
    booklet.line(
        number, zip(area.rect.x + 10 + 17 * np.cos(angles), area.rect.y + 5 + 11 * np.sin(angles), strict=True)
    )
    return "q.best"


def dotted(booklet):
    number, area = booklet.areas("q.best")[1]
    booklet.line(number, [(area.rect.x + 5, area.rect.y + 5), (area.rect.x + 6, area.rect.y + 5)])
    return "q.best"


def none_and_one(booklet):
    booklet.answer("q.zeros", "x1; none")
    return "q.zeros"


@pytest.mark.parametrize("spoil", [two_choices, scribbled_out, struck_through, circled, dotted, none_and_one])
def test_an_unclear_tick_waits_for_a_person(scripts, spoil):
    booklet = scripts.booklet(right=False, hand=Hand(tick="tick"))
    box = spoil(booklet)
    scripts.scan(booklet.pages[booklet.page_of(box)])
    assert scripts.readings()[box.removeprefix("q."), ""]["status"] == "to confirm"


def test_dust_is_not_ink(scripts):
    def dusty(page, rng):
        page, spots = page.copy(), random.Random(2)
        ImageDraw.Draw(page).point(
            [(spots.randrange(page.width), spots.randrange(page.height)) for _ in range(2000)], 0
        )
        return copier(page, rng)

    done = scripts.scan(*scripts.booklet(right=False).pages.values(), scanner=dusty)
    assert (scripts.script().total.status, done.problems.empty) == ("marked", ["ann"])


def test_an_amendment_reopens_a_reading_but_never_changes_it(scripts):
    scripts.scan(*scripts.booklet(count="148").pages.values())
    assert (scripts.texts()["count"], scripts.script().total.status) == ("148", "marked")
    regquiz.amend(scripts.root, "accept", "q.count", answer="14.8", reason="A point could hide between the digits.")
    script = scripts.script()
    assert (list(script.unsure), script.answers.texts["q.count"]) == (["q.count"], "148")
    assert scripts.readings()["count", ""]["status"] == "to confirm"


@pytest.mark.parametrize("seed", range(3))
def test_any_scrawl_is_read_or_left_to_a_person_but_earns_nothing(scripts, seed):
    rng = random.Random(seed)
    booklet = scripts.booklet(right=False, hand=Hand(pen=rng.randint(1, 9)))
    for name in ("slope", "prediction", "weights", "count"):
        for number, area in booklet.areas(f"q.{name}"):
            x, y, width = area.rect.x, area.rect.y, rng.uniform(1, area.rect.width)
            for _ in range(rng.randint(1, 5)):
                booklet.line(
                    number, [(x + rng.uniform(0, width), y + rng.uniform(0, 27)) for _ in range(rng.randint(2, 9))]
                )
    scripts.scan(*booklet.pages.values())
    script = scripts.script()
    assert script.total.marks == 0
    assert all(
        script.parts[f"q.{name}"].mark.verdict != "blank" for name in ("slope", "prediction", "weights", "count")
    )
