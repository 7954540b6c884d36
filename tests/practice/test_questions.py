import html
import random
import re
import time
from fractions import Fraction

import numpy as np
import pytest
from msgspec.structs import replace

from regquiz.authoring.drawing import Drawer
from regquiz.web.form import Edit
from regquiz.web.practice import slider, steps
from regquiz.web.practice.library import Library
from regquiz.web.practice.records import Attempt

SLOPE = "/q/drill-slope/1"
ANSWERS = re.compile(r"1\.82|182\.")  # 31/17 and 3100/17


def step(client, do, slope="", prediction=""):
    client.get(SLOPE)
    return client.post(SLOPE, data={"do": do, "1a": slope, "1b": prediction}).text


def tutor_link(page):
    return html.unescape(re.search(r'value="http://localhost(/q/[^"]+)"', page)[1])


def stored(history, family="drill-slope"):
    with history.of("local") as diary:
        return diary.attempt(family, "1")


def test_a_wrong_answer_gets_its_mistake_then_a_hint_and_never_the_answer(client):
    wrong = step(client, "check:0", "31/14")
    assert "No penalty" in wrong and "That is least squares" in wrong and "below the line" not in wrong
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


def test_a_tables_empty_cells_are_named(client):
    client.get("/q/evaluate-objective/1")
    page = client.post("/q/evaluate-objective/1", data={"do": "check:0", "1a.r1c1": "1", "1a.r1c3": "1"}).text
    assert "Empty: Residual, Row 2; Residual, Row 4." in page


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
        return client.post(f"{SLOPE}/read", json={"1a": text}).json["1a"]["html"]

    assert "<math" in read("31/17") and "Not clear yet" in read("1 or 2")
    assert re.sub(r"\d", "", read("1.824")) == re.sub(r"\d", "", read("5.555"))
    assert not stored(history).work[0].tried


def test_typed_markup_stays_text(client):
    text = '"><img src=x>{{ 7*7 }}'
    preview = client.get(SLOPE) and client.post(f"{SLOPE}/read", json={"1a": text})
    assert "<img src=x" not in step(client, "check:0", text) + preview.json["1a"]["html"]


def test_a_written_answer_is_self_marked_once(client, history):
    address = "/q/drill-essay/1"
    assert "variance" not in client.get(address).text
    assert "Says that variance falls" in client.post(address, data={"do": "check:0", "1a": "Calm."}).text
    client.post(address, data={"do": "self:0", "met:0": ["0", "0", "9"]})
    client.post(address, data={"do": "self:0", "met:0": ["0", "1"]})
    attempt = stored(history, "drill-essay")
    assert attempt.finished and attempt.earned / attempt.question.marks == Fraction(3, 4)


def test_editing_the_bank_changes_nothing_under_a_student(client, new_app, bank):
    link = tutor_link(client.get(SLOPE).text)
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
    model = Library([bank]).draw("drill-slope", "1").slider
    fits = slider.sweep(model).fits
    assert fits.coefs[:, 0] == pytest.approx(31 / (14 + fits.lambdas))
    middle = slider.frame(model, 0)
    error = sum((y - 31 / 17 * x) ** 2 for x, y in [(1, 2), (2, 4), (3, 7)]) / 3
    assert (middle.lam, [(each.name, each.value) for each in middle.weights]) == ("3", [("w1", "1.824")])
    assert float(middle.errors["training"]) == pytest.approx(error, rel=1e-3)


def test_the_lasso_slider_ends_with_every_weight_at_zero():
    coefs = slider.sweep(Library().draw("lasso-zero-set", "1").slider).fits.coefs
    assert coefs[0].any() and not coefs[-1].any()


def test_no_sequence_of_steps_changes_a_first_try(bank):
    exercise, rng = Library([bank]).draw("drill-slope", "1"), random.Random(1)
    for _ in range(30):
        attempt = Attempt.fresh(exercise)
        for _ in range(30):
            before, at = attempt, rng.randrange(2)
            texts = ["31/17", "3100/17", "", "?", *map(str, range(30))]
            typed = {f"drill-slope.{name}": Edit(rng.choice(texts), 1) for name in ("slope", "prediction")}
            moves = [
                steps.check(steps.type_in(attempt, typed), [at])[0],
                steps.hint(attempt, at),
                steps.give_up(attempt, [at]),
            ]
            (attempt,) = rng.choices(moves, [30, 2, 1])
            for old, new in zip(before.work, attempt.work, strict=True):
                assert not old.tried or new.tries[:1] == old.tries[:1]
                assert not old.closed or new.tries == old.tries


def test_follow_through_ends_when_the_earlier_part_is_put_right(client, history):
    step(client, "check:0", "5")
    assert "Correct" in step(client, "check:1", "5", "500")
    second = step(client, "check:0", "31/17").partition('id="feedback-1"')[2]
    assert "Work this out again" in second and "Correct" not in second
    assert not stored(history).finished
    assert "Not right" in step(client, "check:1", prediction="500")
    assert "2 of 4 marks at the first try" in step(client, "check:1", prediction="3100/17")


@pytest.mark.parametrize("checked_first", ["", "4"])
def test_nothing_follows_from_text_that_was_never_checked(client, history, checked_first):
    step(client, "check:0", checked_first)
    step(client, "check:1", "5", "500")
    assert stored(history).work[1].last.verdict == "wrong"


def test_checking_every_part_at_once_follows_through(client, history):
    step(client, "check:all", "5", "500")
    assert [work.earned for work in stored(history).work] == [0, 2]


def test_a_retry_shows_what_the_first_try_earned(client):
    step(client, "check:0", "5")
    page = step(client, "check:0", "31/17")
    assert "Correct" in page and "Your first earned 0 of 2 marks" in page and "2 of 2" not in page


def test_every_wrong_try_gets_a_new_response(client):
    def response(text):
        return step(client, "check:0", text).partition('id="feedback-0"')[2].partition("<button")[0]

    assert len({response(str(guess)) for guess in range(5, 30)}) == 25
    assert "the same answer as your last try" in response("29")


def test_a_hint_or_a_retry_leaves_an_outcome_as_it_was(client, history, monkeypatch):
    step(client, "check:0", "5")
    first = stored(history).outcome
    monkeypatch.setattr(time, "time", lambda: first.when + 9e5)
    step(client, "hint:0")
    step(client, "check:0", "6")
    assert stored(history).outcome == first
    step(client, "check:1", prediction="1")
    assert stored(history).outcome.when == first.when + 9e5


def test_skipping_goes_round_every_family(client):
    seen, address = [], "/next?topic=drill"
    for _ in range(6):
        page = client.get(address, follow_redirects=True)
        seen.append(page.request.path.split("/")[2])
        address = html.unescape(re.search(r'href="([^"]+)">Skip this', page.text)[1])
    assert len(set(seen[:3])) == 3 and seen[3:] == seen[:3]


def test_a_half_done_question_has_a_link_until_it_is_finished(client):
    def linked():
        return [f'href="{SLOPE}"' in client.get(page).text for page in ("/", "/progress")]

    client.get(SLOPE)
    assert linked() == [False, False]
    step(client, "check:0", "31/17")
    assert linked() == [True, True]
    step(client, "reveal:1")
    assert linked() == [False, False]


@pytest.mark.parametrize("seed", "123")
def test_at_the_questions_own_lambda_the_slider_shows_the_key(seed):
    library = Library()
    exercise = library.draw("ridge-from-csv", seed)
    key = {part.name: [float(value) for value in part.key.values] for part in exercise.question.parts}
    shown = slider.frame(exercise.slider, 0)
    numbers = [*(weight.value for weight in shown.weights), shown.intercept, *shown.errors.values()]
    assert [float(text.replace("−", "-")) for text in numbers] == pytest.approx(
        key["weights"] + key["intercept"] + key["errors"], rel=1e-3
    )

    exercise = library.draw("cv-from-csv", seed)
    data, shown = exercise.slider, slider.frame(exercise.slider, 0)
    X, y = np.array(data.train.X), np.array(data.train.y)
    Z = (X - X.mean(axis=0)) / X.std(axis=0)
    weights = np.linalg.solve(Z.T @ Z + data.lam * np.eye(len(Z.T)), Z.T @ y)
    assert [float(each.value.replace("−", "-")) for each in shown.weights] == pytest.approx(weights, rel=1e-3)
    assert float(shown.errors["test"]) == pytest.approx(float(exercise.question.parts[-1].key.values[0]), rel=1e-3)


def test_each_weight_has_its_own_line_and_test_points_are_thinned():
    shown = slider.frame(Library().draw("chapter-experiment", "1").slider, 0)
    assert len({(each.colour, each.dashes, each.beaded) for each in shown.weights}) == 10
    assert next(iter(shown.pictures.values())).count("<use") < 200


def test_a_slider_can_start_at_no_penalty(bank):
    data = replace(Library([bank]).draw("drill-slope", "1").slider, lam=0)
    assert slider.offsets(data)[0] == 0
    assert slider.frame(data, 0).weights[0].value == "2.214"  # 31 / 14
