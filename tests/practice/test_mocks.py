import time

import pytest

from regquiz.web.practice import mocks

RIGHT = {"drill-slope.slope": "31/17", "drill-slope.prediction": "3100/17"}


def start(client):
    return client.post("/mock", data={"minutes": 15, "topic": "drill"}).location


def sitting_of(history, address):
    with history.of("local") as diary:
        return diary.sitting(address.rpartition("/")[2])


def test_a_mock_is_marked_only_at_the_end_and_only_once(client, history):
    address = start(client)
    client.post(f"{address}/save", data=RIGHT)
    assert "1.82" not in client.get(address).text
    assert "You scored 8 of 10" in client.post(address, data={**RIGHT, "do": "hand-in"}, follow_redirects=True).text
    assert client.post(f"{address}/save", data={"drill-slope.slope": "0"}).status_code == 409
    client.post(address, data={"do": "hand-in"})
    assert sitting_of(history, address).earned == 8
    with history.of("local") as diary:
        assert {each.family: each.score for each in diary.results()} == {"drill-slope": 1, "drill-choice": 0}


def test_no_other_page_is_a_way_round_a_running_mock(client, history):
    client.get("/q/drill-slope/earlier")
    client.post("/q/drill-slope/earlier", data={"do": "reveal:all"})
    address = start(client)
    seed = sitting_of(history, address).seeds["drill-slope"]
    assert not any(seed in client.get(page).text for page in (address, "/", "/mock", "/progress"))
    for question in (f"/q/drill-slope/{seed}", "/q/drill-slope/earlier", "/q/drill-slope/new"):
        assert client.get(question).status_code == 409
        assert client.post(question, data={"do": "reveal:all"}).status_code == 409
        assert client.get(f"{question}/slider/0").status_code == 409
    assert client.get("/sheet.md").status_code == 409
    assert "drill-essay" in client.get("/next?topic=drill").location
    assert start(client) == address


def test_saving_one_box_keeps_the_others(client, history):
    address = start(client)
    for box, text in [*RIGHT.items(), ("stray", "x")]:
        client.post(f"{address}/save", data={box: text})
    assert sitting_of(history, address).answers == RIGHT


def test_answers_after_the_deadline_do_not_count(client, monkeypatch):
    address = start(client)
    client.post(f"{address}/save", data={"drill-slope.slope": "31/17"})
    late = time.time() + 15 * 60 + mocks.GRACE_SECONDS + 1
    monkeypatch.setattr(time, "time", lambda: late)
    assert "You scored 4 of 10" in client.post(address, data={**RIGHT, "do": "hand-in"}, follow_redirects=True).text


def test_handing_in_queries_an_unreadable_answer_first(client):
    address, answers = start(client), {"drill-slope.slope": "1 or 2"}
    assert "Not handed in yet" in client.post(address, data={**answers, "do": "hand-in"}, follow_redirects=True).text
    assert "You scored 0" in client.post(address, data={**answers, "do": "hand-in-anyway"}, follow_redirects=True).text


@pytest.mark.parametrize("form", [{}, {"minutes": 7}, {"minutes": 90, "topic": "drill"}, {"minutes": 15, "topic": "x"}])
def test_an_impossible_blueprint_returns_to_the_form(client, form):
    page = client.post("/mock", data=form)
    assert page.status_code == 422 and 'role="alert"' in page.text and "Start the clock" in page.text
