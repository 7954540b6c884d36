import html
import itertools
import json
import random
import re
import time

import pytest

from regquiz.authoring.bank import Bank
from regquiz.errors import RegquizError
from regquiz.exams.blueprint import choose_questions
from regquiz.grading.deadlines import GRACE_SECONDS

# The drill paper is the choice (1a, 1 mark), then the slope (2a) and the prediction (2b), of 2 marks each.
RIGHT = {"2a": "31/17", "2b": "3100/17"}


class Tab:
    """A mock's page as its script would use it."""

    def __init__(self, client, address=None):
        self.client = client
        self.address = address or client.post("/mock", data={"minutes": 15, "topic": "drill"}).location
        page = client.get(self.address).text
        self.form = re.search(r'data-form="(\w+)"', page)[1]
        self.shown = re.search(r"""name="shown" value='(.*?)'""", page)[1]

    def send(self, texts=(), at=None, **more):
        edits = {box: {"text": text, "at": at or time.time()} for box, text in dict(texts).items()}
        return self.client.post(self.address, json={"form": self.form, "edits": edits, **more})

    def saved(self):
        return {box: edit["text"] for box, edit in self.send().json["boxes"].items()}

    def post(self, do, texts=()):
        """As a browser with no script."""
        data = {"form": self.form, "shown": self.shown, "do": do, **dict(texts)}
        return self.client.post(self.address, data=data, follow_redirects=True).text

    def page(self):
        return self.client.get(self.address).text


@pytest.fixture
def tab(client, bank):
    return Tab(client)


@pytest.fixture
def wait(monkeypatch):
    def forward(seconds):
        later = time.time() + seconds
        monkeypatch.setattr(time, "time", lambda: later)

    return forward


def stored(history, tab):
    with history.of("local") as diary:
        return diary.mock(tab.address.rpartition("/")[2])


def test_a_mock_is_marked_only_at_the_end_and_only_once(tab, history):
    tab.send(RIGHT)
    assert "1.82" not in tab.page() and "drill-slope" not in tab.page()
    assert tab.send(hand_in=True).json["closed"]
    assert "You scored 4 of 5" in tab.page() and "Time ran out" not in tab.page()
    tab.send({"2a": "0"}, hand_in=True)
    assert stored(history, tab).earned == 4
    with history.of("local") as diary:
        assert {each.family: each.score for each in diary.outcomes()} == {"drill-slope": 1, "drill-choice": 0}


def test_no_other_page_is_a_way_round_a_running_mock(client, history):
    client.get("/q/drill-slope/earlier")
    client.post("/q/drill-slope/earlier", data={"do": "reveal:all"})
    tab = Tab(client)
    seed = stored(history, tab).seeds["drill-slope"]
    assert not any(seed in client.get(page).text for page in (tab.address, "/", "/mock", "/progress"))
    for question in (f"/q/drill-slope/{seed}", "/q/drill-slope/earlier", "/q/drill-slope/new"):
        assert client.get(question).status_code == 409
        assert client.post(question, data={"do": "reveal:all"}).status_code == 409
        assert client.get(f"{question}/slider/0").status_code == 409
    assert client.get("/sheet.md").status_code == 409
    assert "drill-essay" in client.get("/next?topic=drill").location
    assert Tab(client).address == tab.address


@pytest.mark.parametrize("seed", range(5))
def test_in_whatever_order_edits_arrive_the_last_typed_stands(tab, seed):
    rng, began = random.Random(seed), time.time() - 100
    typed = [(rng.choice(["2a", "2b"]), rng.choice(["", "1", "2", "3"]), began + step) for step in range(12)]
    for box, text, at in rng.sample(2 * typed, 2 * len(typed)):
        tab.send({box: text, "stray": "x"}, at)
    assert tab.saved() == {box: text for box, text, _ in typed}


def test_a_clock_that_runs_ahead_does_not_outrank_later_typing(tab, wait):
    tab.send({"2a": "1"}, at=time.time() + 600)
    wait(1)
    tab.send({"2a": "2"})
    assert tab.saved() == {"2a": "2"}


def test_an_old_page_with_no_script_changes_only_what_was_changed_on_it(tab, client):
    tab.send({"2a": "1", "1a": "A"})
    old = Tab(client, tab.address)
    tab.send(RIGHT)
    old.post("hand-in", {"2a": "1", "2b": "", "1a": ""})
    assert tab.saved() == {**RIGHT, "1a": ""} and "You scored 4 of 5" in tab.page()


def test_answers_typed_after_the_deadline_do_not_count(tab, wait):
    tab.send({"2a": "31/17"})
    wait(15 * 60 + GRACE_SECONDS + 1)
    tab.send(RIGHT)
    page = tab.post("hand-in", RIGHT)
    assert "You scored 2 of 5" in page and "Time ran out" in page and "arrived late" not in page


@pytest.mark.parametrize("handed_in_elsewhere", [False, True])
def test_answers_typed_in_time_are_kept_and_flagged_if_they_arrive_late(tab, wait, handed_in_elsewhere):
    typed_at = time.time()
    tab.send({"2a": "31/17"}, hand_in=handed_in_elsewhere)
    wait(3600)
    tab.send({"2a": "7", "2b": "3100/17"}, at=typed_at)
    assert "You scored 4 of 5" in tab.page() and "arrived late: 2b." in tab.page()


def test_a_keystroke_on_the_stroke_of_time_does_not_cost_its_box(tab, wait, history):
    wait(3600)
    tab.send({"2a": "31/17"}, at=stored(history, tab).deadline + 0.2)
    assert "You scored 2 of 5" in tab.page()


def test_handing_in_with_no_script_points_out_an_unreadable_answer_first(tab):
    page = tab.post("hand-in", {"2a": "1 or 2"})
    lists = dict(re.findall(r'<p id="(\w+)" class="box-list">(.*)', page))
    assert re.findall("#box-(\\w+)", lists["unreadable"]) == ["2a"]
    assert re.findall("#box-(\\w+)", lists["empty"]) == ["1a", "2b"]
    assert "You scored 0" in tab.post("hand-in-anyway")


@pytest.mark.parametrize(
    ("message", "status"),
    [
        ({"form": "someone else's"}, 409),
        ({"edits": []}, 400),
        ({"edits": {"2a": {"text": 7, "at": 1}}}, 400),
        ({"edits": {"2a": {"text": "7", "at": float("nan")}}}, 400),
        ({"edits": {"2a": {"text": "7" * 20_001, "at": 1}}}, 400),
    ],
)
def test_a_faulty_message_is_refused_and_changes_nothing(tab, message, status):
    body = json.dumps({"form": tab.form, "hand_in": True, **message})
    assert tab.client.post(tab.address, data=body, content_type="application/json").status_code == status
    reply = tab.send().json
    assert not reply["closed"] and not reply["boxes"]


def test_a_tutor_sees_a_mocks_question_with_the_same_marks(tab, new_app):
    tab.send(hand_in=True)
    own = tab.client.get(re.findall(r'href="(/q/drill-slope/\w+)"', tab.page())[0]).text
    link = html.unescape(re.search(r'value="http://localhost(/q/[^"]+)"', own)[1])
    tutor = new_app(shared=True).test_client().get(link).text
    marks = [re.findall(r'class="marks">\[(\d+)', page) for page in (own, tutor)]
    assert marks[0] == marks[1] == ["2", "2"] and "not quite" not in tutor


def test_a_short_mock_on_three_topics_is_set_and_says_what_it_left_out(client):
    page = client.post("/mock", data={"minutes": 15, "topic": ["ridge", "lasso", "units"]}, follow_redirects=True).text
    assert "2 questions" in page and "There was no room for a question on" in page


@pytest.mark.parametrize("topics", list(itertools.combinations(["ridge", "lasso", "choosing", "bias-variance"], 3)))
def test_a_blueprint_is_refused_only_when_its_topics_cannot_all_fit(topics):
    bank, modes = Bank(), ["hand"]
    least = sum(
        min(each.about.minutes for each in bank.in_topics([topic]) if each.about.mode in modes) for topic in topics
    )
    chosen = choose_questions(bank, topics=topics, modes=modes, minutes=least, seed="1", written=True)
    assert {bank[family].topic for family, _ in chosen} == set(topics)
    with pytest.raises(RegquizError, match=f"at least {least} minutes"):
        choose_questions(bank, topics=topics, modes=modes, minutes=least - 1, seed="1", written=True)


@pytest.mark.parametrize("form", [{}, {"minutes": 7}, {"minutes": 90, "topic": "drill"}, {"minutes": 15, "topic": "x"}])
def test_an_impossible_blueprint_returns_to_the_form(client, form):
    page = client.post("/mock", data=form)
    assert page.status_code == 422 and 'role="alert"' in page.text and "Start the clock" in page.text
