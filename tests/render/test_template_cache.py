"""Compiled templates are kept between commands, and must never outlive what they were compiled from."""

import pytest

from regquiz.render import template_cache
from regquiz.render.templates import fill, new_environment


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(template_cache, "user_cache_path", lambda *_, **__: tmp_path / "cache")
    (tmp_path / "page.html").write_text("{{ text }} {{ 'a' | twist }}")
    return tmp_path / "cache"


def page(cache, purpose="test", autoescape=True, twist=str.upper):
    environment = new_environment(purpose, [str(cache.parent)], autoescape=autoescape)
    environment.filters["twist"] = twist
    return fill(environment, "page.html", text="<")


def test_a_template_is_compiled_once_until_regquiz_changes(cache, monkeypatch):
    assert page(cache) == "&lt; A"
    assert page(cache, twist=str.lower) == "&lt; A"
    monkeypatch.setattr(template_cache, "_installation", lambda: "upgraded")
    assert page(cache, twist=str.lower) == "&lt; a"


def test_an_edit_shows_at_once(cache):
    page(cache)
    (cache.parent / "page.html").write_text("{{ text }}!")
    assert page(cache) == "&lt;!"


def test_a_page_never_gets_the_unescaped_form_of_its_template(cache):
    assert page(cache, "plain", autoescape=False) == "< A"
    assert page(cache) == "&lt; A"


@pytest.mark.parametrize("kept", [0, 10, 30, 200])
def test_a_file_that_was_cut_short_is_compiled_again(cache, kept):
    page(cache)
    (stored,) = (path for path in cache.rglob("*") if path.is_file())
    stored.write_bytes(stored.read_bytes()[:kept])
    assert page(cache) == "&lt; A"


def test_a_cache_that_cannot_be_written_is_no_error(cache):
    cache.write_text("a file where the folder should be")
    assert page(cache) == "&lt; A"
