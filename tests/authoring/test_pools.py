from random import Random

import pytest
from course_files import family
from numpy.random import default_rng

from regquiz.authoring.bank import Bank
from regquiz.authoring.drawing import Drawer
from regquiz.authoring.pools import deal, read_items


def drawer(place, items, settings=""):
    text = f'+++\ntitle = "T"\n{settings}\n+++\n## a\nWhich?\n\n' + "\n".join(items)
    return Drawer(Bank([family(place, "q", text)])["q"])


def shown(drawer, half):
    keys = [drawer.draw(default_rng(seed), "", half=half).question.parts[0].key for seed in range(40)]
    return {option.text for key in keys for option in key.to_match or key.options}


def halves(items):
    pool = "\n".join(items)
    return {half: {item.text for item in each} for half, each in deal(read_items(pool), pool, "selection").items()}


def test_a_claim_stays_with_its_negation_and_adding_items_moves_none():
    pairs = [f"- [{mark}] @t{n} {word} {n}" for n in range(9) for mark, word in (("x", "Yes"), (" ", "No"))]
    before, after = halves(pairs), halves([*pairs, "- [ ] @t1 Never 1", "- [x] Extra"])
    assert before["revision"] == {f"{word} {n}" for n in (1, 3, 5, 7) for word in ("Yes", "No")}
    assert before["exam"] < after["exam"] | {"Extra"} and before["revision"] | {"Never 1"} <= after["revision"]


def test_an_item_keeps_its_half_when_its_mark_follows_the_numbers(tmp_path):
    items = [f'- [<< "x" if setting.k == {n % 3} else " " >>] Item {n}' for n in range(24)]
    pool = drawer(tmp_path, items, 'settings = [{k = 0}, {k = 1}, {k = 2}]\n[parts.a]\nkind = "selection"')
    assert len(shown(pool, "exam")) == len(shown(pool, "revision")) == 12
    assert not shown(pool, "exam") & shown(pool, "revision")


def test_a_pool_too_small_to_split_is_used_whole(tmp_path):
    pool = drawer(tmp_path, [f"- [{'x' if n < 4 else ' '}] Item {n}" for n in range(8)], "[parts.a]\nshow = 4")
    assert shown(pool, "exam") == shown(pool, "revision") == {f"Item {n}" for n in range(8)}


@pytest.mark.parametrize("kind", ["choice", "selection", "matching", "ordering"])
def test_a_pool_of_any_size_gives_both_halves_the_same_boxes_and_all_or_none_of_each_others_items(tmp_path, kind):
    rng = Random(kind)
    for size in range(4, 22):
        marks = {"matching": ["P", "Q", *rng.choices("PQRS", k=size)], "ordering": range(1, size + 1)}
        marks = marks.get(kind, ["x", " ", " ", " ", *rng.choices("x  ", k=size)])
        tags = ["", "", "", "", *rng.choices(["", "", "@a ", "@b "], k=size)]
        items = [f"- [{marks[n]}] {tags[n]}Item {n}" for n in range(size)]
        pool = drawer(tmp_path / str(size), items, f'[parts.a]\nkind = "{kind}"\nshow = {rng.randint(2, 4)}')
        exam, revision = shown(pool, "exam"), shown(pool, "revision")
        assert exam == revision or not exam & revision
        assert pool.study(0).question.layout() == pool.study(0, half="exam").question.layout()
