import random
import re
from fractions import Fraction

import pytest

from regquiz.authoring.drawing import Drawer
from regquiz.web.practice import slider, steps
from regquiz.web.practice.library import Library
from regquiz.web.practice.records import Attempt

SLOPE = "/q/drill-slope/1"
ANSWERS = re.compile(r"1\.82|182\.")  # 31/17 and 3100/17


def step(client, do, slope="", prediction=""):
    client.get(SLOPE)
    return client.post(SLOPE, data={"do": do, "drill-slope.slope": slope, "drill-slope.prediction": prediction}).text


def stored(history, family="drill-slope"):
    with history.of("local") as diary:
        return diary.attempt(family, "1")


def test_a_wrong_answer_gets_its_mistake_then_a_hint_and_never_the_answer(client):
    wrong = step(client, "check:0", "31/14")
    assert "no penalty" in wrong and "That is least squares" in wrong and "below the line" not in wrong
    hinted = step(client, "hint:0", "31/14")
    assert "below the line" in hinted
    assert not ANSWERS.search(wrong + hinted + client.get(SLOPE).text)


def test_only_the_first_try_earns_marks(client):
    step(client, "check:0", "5")
    step(client, "check:0", "31/17")
    assert "2 of 4 marks at the first try" in step(client, "check:1", prediction="3100/17")


def test_a_wrong_slope_follows_through(client, history):
    step(client, "check:0", "5")
    assert "Follow-through" in step(client, "check:1", "5", "500")
    assert [work.earned for work in stored(history).work] == [0, 2]


@pytest.mark.parametrize("text", ["", "1 or 2", "1,823", "3 +"])
def test_an_unclear_answer_is_queried_and_costs_nothing(client, history, text):
    assert "costs you nothing" in step(client, "check:0", text)
    step(client, "check:0", "31/17")
    assert stored(history).earned == 2


def test_an_unclear_earlier_part_does_not_make_later_guesses_free(client):
    assert "Not right" in step(client, "check:1", "1 or 2", "7")


def test_feedback_that_quotes_another_part_waits_for_it(client):
    early = step(client, "check:0", "31/11")
    assert "subtracted" in early and not ANSWERS.search(early + client.get("/progress").text)
    assert "would not predict" in step(client, "check:1", "31/11", "1")


def test_giving_up_one_part_shows_its_answer_and_no_other(client):
    page = step(client, "reveal:0")
    assert "1.82" in page and "182." not in page
    assert client.get(f"{SLOPE}/slider/0").status_code == 403
    assert "The working gives" in step(client, "reveal:1")
    assert client.get(f"{SLOPE}/slider/0").status_code == 200
    assert client.get(f"{SLOPE}/slider/13").status_code == 404


def test_a_revealed_answer_earns_nothing(client, history):
    step(client, "reveal:0")
    step(client, "check:0", "31/17")
    assert stored(history).earned == 0


def test_the_preview_typesets_or_queries_and_does_not_mark(client, history):
    client.get(SLOPE)

    def read(text):
        return client.post(f"{SLOPE}/read", data={"box": "drill-slope.slope", "text": text}).text

    assert "<math" in read("31/17") and "Not clear yet" in read("1 or 2")
    assert re.sub(r"\d", "", read("1.824")) == re.sub(r"\d", "", read("5.555"))
    assert not stored(history).work[0].tried


def test_typed_markup_stays_text(client):
    text = '"><img src=x>{{ 7*7 }}'
    preview = client.get(SLOPE) and client.post(f"{SLOPE}/read", data={"box": "drill-slope.slope", "text": text})
    assert "<img src=x" not in step(client, "check:0", text) + preview.text


def test_a_written_answer_is_self_marked_once(client, history):
    address = "/q/drill-essay/1"
    assert "variance" not in client.get(address).text
    assert "Says that variance falls" in client.post(address, data={"do": "check:0", "drill-essay.why": "Calm."}).text
    client.post(address, data={"do": "self:0", "met:0": ["0", "0", "9"]})
    client.post(address, data={"do": "self:0", "met:0": ["0", "1"]})
    attempt = stored(history, "drill-essay")
    assert attempt.finished and attempt.earned / attempt.item.question.marks == Fraction(3, 4)


def test_editing_the_bank_changes_nothing_under_a_student(client, new_app, bank):
    link = re.search(r'value="http://localhost(/q/[^"]+)"', client.get(SLOPE).text)[1]
    source = bank / "drill" / "drill_slope.md"
    source.write_text(source.read_text().replace("Find the ridge slope", "Something else"))
    assert "Find the ridge slope" in new_app().test_client().get(link).text
    assert "not quite the question" in new_app(shared=True).test_client().get(link).text
    source.unlink()
    assert "Correct" in step(new_app().test_client(), "check:0", "31/17")


def test_practice_draws_from_the_study_seeds():
    library = Library()
    assert (
        library.draw("ridge-one-feature", "7").question == Drawer(library.bank["ridge-one-feature"]).study(7).question
    )


def test_a_family_that_cannot_be_drawn_gets_a_friendly_page_and_is_passed_over(new_app, bank):
    (bank / "drill" / "drill_slope.py").write_text("def draw(rng):\n    return 1 / 0\n")
    (bank / "drill" / "drill_unfinished.md").write_text("no front matter")
    client = new_app().test_client()
    page = client.get(SLOPE)
    assert page.status_code == 500 and "could not be made" in page.text and "ZeroDivisionError" in page.text
    assert not any("drill-slope" in client.get("/next?topic=drill").location for _ in range(10))
    assert str(bank) not in new_app(shared=True).test_client().get(SLOPE).text


@pytest.mark.parametrize("address", ["/q/nothing/1", "/q/drill-slope/a b", "/next?topic=x", "/mock/x", "/sheet.md"])
def test_what_is_not_there_is_explained(client, address):
    page = client.get(address)
    assert page.status_code == 404 and "Nothing here" in page.text


@pytest.mark.parametrize("do", ["", "check", "check:2", "check:-1", "other:0"])
def test_an_unknown_step_is_refused(client, do):
    client.get(SLOPE)
    assert client.post(SLOPE, data={"do": do}).status_code == 400


def test_the_slider_shows_the_ridge_slope_at_every_position(bank):
    model = Library([bank]).draw("drill-slope", "1").model
    fits = slider.sweep(model).fits
    assert fits.coefs[:, 0] == pytest.approx(31 / (14 + fits.lambdas))
    middle = slider.frame(model, slider.REACH)
    error = sum((y - 31 / 17 * x) ** 2 for x, y in [(1, 2), (2, 4), (3, 7)]) / 3
    assert (middle.lam, middle.weights) == ("3", {"w1": "1.824"})
    assert float(middle.errors["training"]) == pytest.approx(error, rel=1e-3)


def test_the_lasso_slider_ends_with_every_weight_at_zero():
    coefs = slider.sweep(Library().draw("lasso-zero-set", "1").model).fits.coefs
    assert coefs[0].any() and not coefs[-1].any()


def test_no_sequence_of_steps_changes_a_first_try(bank):
    item, rng = Library([bank]).draw("drill-slope", "1"), random.Random(1)
    for _ in range(30):
        attempt = Attempt.fresh(item)
        for _ in range(30):
            before, at = attempt, rng.randrange(2)
            texts = ["31/17", "3100/17", "", "?", *map(str, range(30))]
            typed = {f"drill-slope.{name}": rng.choice(texts) for name in ("slope", "prediction")}
            moves = [steps.check(attempt, typed, [at])[0], steps.hint(attempt, at), steps.give_up(attempt, [at])]
            (attempt,) = rng.choices(moves, [30, 2, 1])
            for old, new in zip(before.work, attempt.work, strict=True):
                assert not old.tried or new.tries[:1] == old.tries[:1]
                assert not old.closed or new == old
