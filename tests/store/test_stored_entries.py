"""Every field of every kind of entry is in a fixture, so that renaming one cannot shut users out of their ledgers."""

import importlib
import json
import pkgutil
import sqlite3
from collections import defaultdict
from contextlib import closing
from pathlib import Path

import pytest

import regquiz
from regquiz.model import codec
from regquiz.store.ledger import Entry

FIXTURES = Path(__file__).parents[1] / "fixtures"


def subclasses(kind):
    for each in kind.__subclasses__():
        yield each
        yield from subclasses(each)


@pytest.fixture(scope="module")
def kinds():
    """By their tags. Only the modules that define some are imported, since others need the optional extras."""
    for module in pkgutil.walk_packages(regquiz.__path__, "regquiz."):
        if "(Entry, " in Path(module.module_finder.find_spec(module.name).origin).read_text(encoding="utf-8"):
            importlib.import_module(module.name)
    ours = (each for each in subclasses(Entry) if each.__module__.startswith("regquiz."))
    return {each.__struct_config__.tag: each for each in ours if each.__struct_config__.tag}


@pytest.fixture(scope="module")
def stored():
    """The entries of the stored ledgers, and further ones that have the fields which those lack."""
    bodies = (FIXTURES / "entries-v1.jsonl").read_text(encoding="utf-8").splitlines()
    for path in FIXTURES.rglob("*.sqlite"):
        with closing(sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)) as connection:
            if connection.execute("PRAGMA table_info(intakes)").fetchall():
                bodies += [body for (body,) in connection.execute("SELECT body FROM entries")]
    return bodies


def test_every_stored_entry_is_read_whole(kinds, stored):
    for body in stored:
        written = json.loads(body)
        assert json.loads(codec.encode(codec.decode(body, kinds[written["type"]]))) == written


def test_every_field_of_every_kind_is_stored_somewhere(kinds, stored):
    fields = defaultdict(lambda: {"student"})
    for written in map(json.loads, stored):
        fields[written["type"]].update(written)
    missing = [f"{tag}: {name}" for tag, kind in kinds.items() for name in set(kind.__struct_fields__) - fields[tag]]
    assert not missing, "add a line that has these to entries-v1.jsonl"
