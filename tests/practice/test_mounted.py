import re

import pytest
from flask import abort, request

from regquiz.web.app import new_app
from regquiz.web.practice.app import mount
from regquiz.web.practice.library import Library

SLOPE = "/practice/q/drill-slope/1"


@pytest.fixture
def in_exams():
    return set()


@pytest.fixture
def sign_in(bank, history, in_exams):
    app = new_app()

    def learner():
        return request.cookies.get("who") or abort(403)

    mount(app, Library([bank]), history, prefix="/practice", learner=learner, withheld=lambda: in_exams)

    def client_of(who):
        client = app.test_client()
        client.set_cookie("who", who)
        return client

    return client_of


def sit_a_mock(client):
    mock = client.post("/practice/mock", data={"minutes": 15, "topic": "drill"}).location
    paper = client.get(mock).text
    client.post(mock, data={"do": "hand-in"})
    return mock, paper


def test_the_history_follows_the_learner_that_the_host_names(sign_in):
    sign_in("ann").get(SLOPE)
    sign_in("ann").post(SLOPE, data={"do": "check:0", "1a": "31/14"})
    assert "31/14" in sign_in("ann").get(SLOPE).text
    assert "31/14" not in sign_in("bob").get(SLOPE).text
    assert sign_in("").get(SLOPE).status_code == 403


def test_every_address_stays_under_the_prefix(sign_in):
    client = sign_in("ann")
    client.get(SLOPE)
    pages = [client.post(SLOPE, data={"do": "check:0", "1a": "31/14"}).text, client.get("/practice/").text]
    pages.append(client.post(SLOPE, data={"do": "reveal:all"}).text)
    mock, paper = sit_a_mock(client)
    pages += [paper, *(client.get(page).text for page in (mock, "/practice/mock", "/practice/progress"))]
    addresses = set(re.findall(r'(?:href|src|action|data-\w+)="(/[^"]*)"', "".join(pages)))
    assert {each for each in addresses if not each.startswith("/practice/")} == {"/", "/form.js"}


def test_an_instructors_own_question_is_withheld_while_an_exam_uses_it(sign_in, in_exams):
    client = sign_in("ann")
    client.get(SLOPE)
    client.post(SLOPE, data={"do": "check:0", "1a": "31/14"})
    mock, _ = sit_a_mock(client)
    in_exams |= {"drill-slope", "ridge-one-feature"}

    for address in (SLOPE, "/practice/q/drill-slope/2", f"{SLOPE}/slider/0", "/practice/next?family=drill-slope"):
        assert client.get(address, follow_redirects=True).status_code == 404
    assert client.post(SLOPE, data={"do": "reveal:all"}).status_code == 404
    for address in ("/practice/", "/practice/progress", "/practice/sheet.md", mock):
        assert not re.search(
            "drill.slope|find the ridge slope|that is least squares", client.get(address).text, re.IGNORECASE
        )
    assert not any("slope" in client.get("/practice/next?topic=drill").location for _ in range(10))
    assert client.post("/practice/mock", data={"minutes": 15, "topic": "drill"}).status_code == 422
    assert client.get("/practice/q/ridge-one-feature/1").status_code == 200

    in_exams.clear()
    assert "31/14" in client.get(SLOPE).text
