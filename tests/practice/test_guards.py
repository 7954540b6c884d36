import socket

import pytest

from regquiz.cli import main
from regquiz.web.guards import MOST_BYTES
from regquiz.web.practice.learners import COOKIE

SLOPE = "/q/drill-slope/1"
WRONG = {"do": "check:0", "1a": "31/14"}


@pytest.mark.parametrize(
    ("host", "alone", "for_a_class"),
    [
        ("localhost:1234", 200, 200),
        ("127.0.0.1", 200, 200),
        ("[::1]:8642", 200, 200),
        ("192.0.2.7:8642", 400, 200),
        ("Stats.example:8642", 400, 200),
        ("other.example", 400, 400),
        ("localhost.other.example", 400, 400),
        ("127.0.0.1.other.example", 400, 400),
    ],
)
def test_the_host_header_is_checked(new_app, host, alone, for_a_class):
    for shared, status in ((False, alone), (True, for_a_class)):
        client = new_app(shared=shared, names=["stats.example"]).test_client()
        assert client.get("/", headers={"Host": host}).status_code == status


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "http://localhost"}, 200),
        ({"Sec-Fetch-Site": "same-origin"}, 200),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://localhost:9"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
    ],
)
def test_only_the_sites_own_posts_count(client, headers, status):
    client.get(SLOPE)
    assert client.post(SLOPE, data=WRONG, headers=headers).status_code == status
    assert ("Not right" in client.get(SLOPE).text) == (status == 200)


def test_another_site_may_link_to_a_question_but_not_load_it(client):
    for use, status in (("document", 200), ("image", 403)):
        assert client.get(SLOPE, headers={"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": use}).status_code == status


def test_a_large_post_is_refused_with_the_policy_still_set(client):
    page = client.post(SLOPE, data={**WRONG, "more": "x" * MOST_BYTES})
    assert page.status_code == 413 and "Shorten it" in page.text
    assert page.headers["Content-Security-Policy"].startswith("default-src 'none'")


@pytest.mark.parametrize("shared", [False, True])
def test_browsers_share_a_history_only_on_loopback(new_app, shared):
    app = new_app(shared=shared)
    first, second = app.test_client(), app.test_client()
    first.get(SLOPE)
    first.post(SLOPE, data=WRONG)
    assert "31/14" in first.get(SLOPE).text
    assert ("31/14" in second.get(SLOPE).text) != shared
    assert ("No penalty" in second.get("/progress").text) != shared
    mock = first.post("/mock", data={"minutes": 15, "topic": "drill"}).location
    assert (
        second.get(mock).status_code == second.post(mock, follow_redirects=True).status_code == (404 if shared else 200)
    )


def test_a_class_cannot_see_the_instructors_own_history(client, new_app):
    client.get(SLOPE)
    client.post(SLOPE, data=WRONG)
    student = new_app(shared=True).test_client()
    student.set_cookie(COOKIE, "local")
    assert "31/14" not in student.get(SLOPE).text


def test_a_port_in_use_is_explained(tmp_path, capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        assert main(["practice", "--no-browser", "--port", port, "--history", str(tmp_path / "h")]) == 1
    assert "Choose another --port" in capsys.readouterr().err
