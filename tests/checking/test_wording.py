import re
from contextlib import suppress
from statistics import fmean

import pytest
from course_files import family
from numpy.random import default_rng

from regquiz import check
from regquiz.authoring.bank import Bank
from regquiz.authoring.checking.guessing import ALLOWED_EDGE
from regquiz.authoring.checking.wording import cues_in, wording_scores
from regquiz.authoring.drawing import Drawer
from regquiz.authoring.fairness import Unfair
from regquiz.authoring.pools import pool_part
from regquiz.authoring.source import split_sections
from regquiz.model.marking import mark_part

FIXED_POOLS = [
    pytest.param(section.pool, each.about.parts[name], id=f"{each.id}.{name}")
    for each in Bank()
    for name, section in split_sections(each.path, each.body)[1].items()
    if section.pool and "- [<" not in section.pool and "<%" not in section.pool and "- [Method" not in section.pool
]


def faults(place, kind, true, false):
    marks = ("Yes", "No") if kind == "matching" else ("x", " ")
    items = [
        f"- [{mark}] {text:.<30} {n}" for n in range(10, 26) for mark, text in zip(marks, (true, false), strict=True)
    ]
    text = f'+++\ntitle = "T"\n[parts.a]\nkind = "{kind}"\nshow = 4\n+++\n## a\nWhich?\n\n' + "\n".join(items)
    return " ".join(check("q", 100, banks=[family(place, "q", text)])[0].faults)


@pytest.mark.parametrize(
    ("kind", "true", "false", "words"),
    [
        ("selection", "It may rise", "It rises", "hedged wording"),
        ("choice", "It rises", "It always rises", "no absolute"),
        ("choice", "It never falls", "It falls", "absolutes and not hedges"),
        ("choice", "It rises, but slowly", "It rises", "a caveat"),
        ("selection", "It rises because of that", "It rises", "a reason"),
        ("choice", "It does not rise", "It rises", "a denial"),
        ("matching", "It can rise", "It only rises", "matching by hedges"),
    ],
)
def test_wording_that_marks_the_key_is_a_fault(tmp_path, kind, true, false, words):
    assert words in faults(tmp_path, kind, true, false)


def test_the_same_words_on_both_sides_are_no_fault(tmp_path):
    assert faults(tmp_path, "selection", "It may rise", "It may fall") == ""


def test_maths_code_and_parts_of_words_are_not_cues():
    assert not any(cues_in(r"A small $\text{all}$ candidate, `any(x)`, is soon allowed"))


def test_ticking_can_and_may_earns_no_more_than_luck_on_ridge_or_lasso():
    def credit(part):
        hedged = [each for each in part.key.options if re.search(r"\b(can|may)\b", each.text)]
        ticked = [each.label for each in hedged if not re.search(r"\b(always|only)\b", each.text)]
        return mark_part(part, [", ".join(ticked)]).marks / part.marks

    drawer = Drawer(Bank()["ridge-or-lasso"])
    for half in ("exam", "revision"):
        assert fmean(credit(drawer.study(seed, half=half).question.parts[1]) for seed in range(400)) < 0.1


@pytest.mark.parametrize(("pool", "settings"), FIXED_POOLS)
def test_no_half_of_a_bundled_pool_has_a_wording_cue(pool, settings):
    for half in ("exam", "revision"):
        keys, rng = [], default_rng(0)
        for _ in range(300):
            with suppress(Unfair):
                keys.append(pool_part("a", pool, pool, settings, half, rng).key)
        guesses = keys[0].guesses(keys, [[]] * len(keys), True)
        assert [name for name, score in wording_scores(keys) if score > guesses.chance + ALLOWED_EDGE] == []
