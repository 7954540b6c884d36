import shutil
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest

from regquiz.errors import RegquizError
from regquiz.web.practice.app import create_app
from regquiz.web.practice.history import History
from regquiz.web.practice.library import Library

VERSION_1 = Path(__file__).parents[1] / "fixtures" / "history-v1.sqlite"


@pytest.fixture
def old(tmp_path):
    return Path(shutil.copy(VERSION_1, tmp_path))


def run(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.execute(statement)


@pytest.mark.parametrize("version", [1, 2])
def test_a_stored_history_opens_and_can_be_carried_on(version, tmp_path, bank):
    old = Path(shutil.copy(VERSION_1.with_name(f"history-v{version}.sqlite"), tmp_path))
    with closing(History(old)) as history:
        client = create_app(Library([bank]), history).test_client()
        assert "No penalty" in client.get("/progress").text
        assert "8 of 10 marks" in client.get("/mock").text
        assert "You marked this yourself" in client.get("/q/drill-essay/1").text
        assert 'value="31/14"' in client.get("/q/drill-slope/1").text
        answers = {"do": "check:all", "1a": "31/17", "1b": "3100/17"}
        assert "2 of 4 marks at the first try" in client.post("/q/drill-slope/1", data=answers).text
        assert "1.824" in client.get("/q/drill-slope/1/slider/0").text


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: run(path, "PRAGMA user_version = 3"), "format 3.*Upgrade regquiz"),
        (lambda path: run(path, "PRAGMA application_id = 0"), "not a practice history"),
        (lambda path: path.write_bytes(path.read_bytes()[:9000]), "damaged"),
        (lambda path: run(path, "UPDATE attempts SET work = x'00' WHERE family = 'drill-essay'"), "damaged"),
        (lambda path: path.write_text("student_id,name\n" * 50), "damaged"),
    ],
)
def test_a_file_that_cannot_be_used_is_explained_and_left_alone(old, spoil, message):
    spoil(old)
    before = old.read_bytes()
    with pytest.raises(RegquizError, match=f"{old.name}.*{message}"):
        History(old)
    assert old.read_bytes() == before


def test_a_version_1_mock_under_way_keeps_its_answers_and_its_clock(old, bank, monkeypatch):
    run(old, "UPDATE mocks SET running = 1, sitting = CAST(json_remove(CAST(sitting AS TEXT), '$.earned') AS BLOB)")
    with closing(History(old)) as history:
        with history.of("local") as diary:
            (mock,) = diary.mocks(running=True)
        client = create_app(Library([bank]), history).test_client()
        monkeypatch.setattr(time, "time", lambda: mock.started + 60)
        page = client.get(f"/mock/{mock.id}").text
        assert 'value="3100/17"' in page and ">14 min<" in page
        monkeypatch.setattr(time, "time", lambda: mock.started + 3600)
        assert "You scored 8 of 10" in client.get(f"/mock/{mock.id}").text


def test_a_damaged_record_gets_a_clear_page(old):
    History(old).close()
    run(old, "UPDATE attempts SET work = x'00'")
    with closing(History(old)) as history:
        page = create_app(Library(), history).test_client().get("/q/drill-slope/1")
    assert page.status_code == 503 and "damaged" in page.text


def test_an_answer_that_cannot_be_stored_is_not_acknowledged(client, history):
    client.get("/q/drill-slope/1")
    run(history.path, "CREATE TRIGGER full BEFORE INSERT ON attempts BEGIN SELECT RAISE(ABORT, 'no room'); END")
    page = client.post("/q/drill-slope/1", data={"do": "check:0", "1a": "31/17"})
    assert page.status_code == 503 and "nothing was saved" in page.text and "Correct" not in page.text
