import multiprocessing
import shutil
import sqlite3
from contextlib import closing

import pytest

from regquiz import RegquizError
from regquiz.store.ledger import Entry, Ledger, Undo


class Word(Entry, frozen=True, tag="word"):
    text: str


def words(ledger, **options):
    return [each.entry.text for each in ledger.read(Word, **options)]


@pytest.fixture
def ledger(tmp_path):
    with Ledger(tmp_path / "it's a #ledger?.sqlite") as opened:
        opened.append("file", "one.csv", [Word("1", student="a"), Word("2", student="b")], author="me")
        yield opened


def undo(ledger, *what):
    with ledger.writing("undo", "") as batch:
        batch.undo = Undo(*what)


def test_entries_keep_their_source_author_and_time(ledger):
    (found,) = ledger.read(Word, student="b")
    assert (found.entry.text, found.intake[:4]) == ("2", (1, "file", "one.csv", "me"))
    assert found.intake.time.endswith("+00:00")
    assert ledger.append("file", "empty.csv", []) is None


def test_an_undo_withdraws_and_can_be_put_back(ledger):
    undo(ledger, 1, "a", True)
    assert (words(ledger), words(ledger, withdrawn=True), ledger.changed_since(1) >= {"a"}) == (["2"], ["1", "2"], True)
    undo(ledger, 1, "", True)
    assert (words(ledger), ledger.holds(Word), ledger.last_id(Word)) == ([], False, 2)
    undo(ledger, 1, "", False)
    assert words(ledger) == ["2"]
    undo(ledger, 1, "a", False)
    assert words(ledger) == ["1", "2"]


def test_an_intake_is_stored_whole_or_not_at_all(ledger):
    with pytest.raises(ZeroDivisionError), ledger.writing("file", "two.csv") as batch:
        batch.add(Word("3"))
        raise ZeroDivisionError
    with ledger.scratch_copy() as copy:
        copy.append("file", "three.csv", [Word("4")])
        assert words(copy) == ["1", "2", "4"]
    assert (words(ledger), ledger.latest()) == (["1", "2"], 1)


@pytest.mark.parametrize("change", ["DELETE FROM entries", "UPDATE entries SET body = ''", "DELETE FROM intakes"])
def test_nothing_can_be_changed_or_deleted(ledger, change):
    with closing(sqlite3.connect(ledger.path)) as connection, pytest.raises(sqlite3.IntegrityError):
        connection.execute(change)


def count_up(path):
    with Ledger(path, durable=False) as ledger:
        for _ in range(25):
            with ledger.writing("staff", "") as batch:
                batch.add(Word(str(len(ledger.read(Word)))))


def test_processes_write_at_once_and_leave_one_file(tmp_path):
    path = tmp_path / "ledger.sqlite"
    writers = [multiprocessing.get_context("fork").Process(target=count_up, args=(path,)) for _ in range(4)]
    for act in ("start", "join"):
        for writer in writers:
            getattr(writer, act)()
    with Ledger(path) as last:  # two that close at the same moment may each leave the tidying to the other
        assert last.latest() == 100
    with Ledger(shutil.copy(path, tmp_path / "copy.sqlite")) as copy:
        assert words(copy) == [str(number) for number in range(100)]


def test_a_damaged_or_newer_ledger_is_refused_and_left_alone(ledger, tmp_path):
    for contents in (b"", b"my notes " * 100):
        (tmp_path / "bad.sqlite").write_bytes(contents)
        with pytest.raises(RegquizError, match="damaged"):
            Ledger(tmp_path / "bad.sqlite").latest()
        assert (tmp_path / "bad.sqlite").read_bytes() == contents
    with closing(sqlite3.connect(ledger.path)) as connection:
        connection.execute("PRAGMA user_version = 2")
    with pytest.raises(RegquizError, match="newer regquiz"):
        Ledger(ledger.path).latest()
