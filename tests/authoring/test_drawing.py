from collections import Counter

import pytest
from course_files import family

import regquiz
from regquiz.authoring.bank import Bank
from regquiz.authoring.drawing import Drawer
from regquiz.errors import AuthoringError

TOP = '+++\ntitle = "T"\n+++\n'
IMPORTS = "from fractions import Fraction\nimport numpy as np\nfrom regquiz import *\n"


def drawer(tmp_path, markdown, body=None, plan=""):
    python = body and f"{IMPORTS}{plan}def draw(rng{', plan' * bool(plan)}):\n    {body}\n"
    return Drawer(Bank([family(tmp_path, "q", markdown if markdown.startswith("+") else TOP + markdown, python)])["q"])


@pytest.mark.parametrize(
    ("source", "printed"),
    [
        (r"$\frac{<< 12 >>}{2}$", r"$\frac{12}{2}$"),
        (r"$3 - << n >> \times << n >> + << n >>^2 = << n >>$", r"$3 - (-2) \times (-2) + (-2)^2 = -2$"),
        (r"$<< n >>^2$ and << n >> and `<< n >>`", "$(-2)^2$ and −2 and `-2`"),
        (
            r"$1 + << third | frac >>$, $<< -third | frac | replace('x', 'y') if false else 0 >>$",
            r"$1 + \left(-\frac{1}{3}\right)$, $0$",
        ),
        ("<< third >> << 123.456 >> << 0.1 + 0.2 >> << 1e-7 >> << x >>", "−0.3333 123.456 0.3 0.0000001 (1, −2)"),
        ("<< 2.5 | dp(0) >> << 0.125 | dp(2) >> << (-0.001) | dp(2) >> << 6 | sf(3) >>", "3 0.13 0.00 6.00"),
        ("a<% if n %> b<% endif %>\n<% if n %>\nc\n<% endif %>\nd", "a b\nc\nd"),
    ],
)
def test_values_print_properly(tmp_path, source, printed):
    values = "{'n': np.int64(-2), 'third': Fraction(-1, 3), 'x': np.array([1, -2])}"
    made = drawer(tmp_path, f"{source}\n## a\nA?", f"return Variant({values}, {{'a': Number(1)}})")
    assert made.study(0).question.stem == printed


@pytest.mark.parametrize(
    ("markdown", "body", "words"),
    [
        ("## a\n<< a >>", "return Variant(parts={'a': Number(1)})", ["q.md", "## a", "seed 7", "only `values`"]),
        ("## a\n<< w >>", "return Variant(parts={'a': Number(1)}, working={'w': 1})", ["'w' is undefined"]),
        ("## a\nA\n### solution\n<< nope >>", "return Variant(parts={'a': Number(1)})", ["a / solution", "seed 7"]),
        ("## a\nA", "return 1 / 0", ["q.py", "line 5", "seed 7", "ZeroDivisionError"]),
        ("## a\nA", "return (", ["q.py", "SyntaxError"]),
        ("## a\nA", "require(False, 'never fair')", ["q.py", "seed 7", "never fair (1000 times)"]),
        ("## a\nA", "return Variant(parts={'b': Number(1)})", ["'## b'"]),
        ("## a\nA", "return Variant(parts={'a': Number(float('nan'))})", ["not a finite number"]),
        ("## a\nA", "return Variant(parts={'a': Number(1, mistakes={'near': 1.02})})", ["near is too near the key"]),
        ("## a\nA\n## b\nB", "b = Number(1); return Variant(parts={'a': Number(b.answer), 'b': b})", ["come before"]),
        ("![alt](missing)\n## a\nA", "return Variant(parts={'a': Number(1)})", ["figure 'missing'"]),
        ("## a\nA\n### answer\nB", None, ["q.md", "### answer"]),
        ("## a\nA", None, ["q.md", "## a", "pool"]),
        ('+++\ntitle = "T"\nmode = "oral"\n+++\n## a', None, ["q.md", "front matter", "mode"]),
    ],
)
def test_an_authoring_error_says_where_it_is(tmp_path, markdown, body, words):
    with pytest.raises(AuthoringError) as error:
        drawer(tmp_path, markdown, body).study(7)
    assert all(word in str(error.value) for word in words), error.value


def test_a_plan_stays_uniform_through_biased_redraws(tmp_path):
    body = "require(plan or rng.random() < 0.1, 'hard'); return Variant(parts={'a': Choice(plan, options=[0, 1])})"
    made = drawer(tmp_path, "## a\nA", body, plan="def plan(rng):\n    return int(rng.integers(2))\n")
    assert 0.4 < sum(made.study(seed).question.parts[0].key.answer[0] for seed in range(300)) / 300 < 0.6


def test_a_hand_question_is_redrawn_if_careful_rounding_would_lose_a_mark(tmp_path):
    body = "a = Number(Fraction(100004, 100000)); return Variant(parts={'a': a, 'b': Number(a.answer - 1)})"
    with pytest.raises(AuthoringError, match="rounding loses the mark"):
        drawer(tmp_path, '+++\ntitle = "T"\nmode = "hand"\n+++\n## a\nA\n## b\nB', body).study(0)


def test_a_pool_keeps_each_items_truth_and_tags_apart(tmp_path):
    items = "".join(f"- [x] @t{n} true {n}\n  > yes\n- [ ] @t{n} false {n}\n  > no\n" for n in range(7))
    made, counts = drawer(tmp_path, f"## a\nWhich?\n\n{items}"), Counter()
    for seed in range(200):
        key = made.study(seed).question.parts[0].key
        assert [at for at, option in enumerate(key.options) if "true" in option.text] == list(key.answer)
        assert len({option.text[-1] for option in key.options}) == 5
        counts[len(key.answer)] += 1
    assert sorted(counts) == [1, 2, 3, 4]
    assert min(counts.values()) > 30


def test_matching_and_ordering_pools(tmp_path):
    made = drawer(tmp_path, "## a\n?\n\n- [p] p1\n- [q] q1\n- [q] q2\n## b\n?\n\n- [2] two\n- [1] one\n- [3] three")
    for seed in range(20):
        matching, ordering = (part.key for part in made.study(seed).question.parts)
        assert [matching.options[at].text for at in matching.answer] == [item.text[0] for item in matching.items]
        assert [ordering.options[at].text for at in ordering.answer] == ["one", "two", "three"]


def test_a_reused_figure_keeps_nothing_from_the_plot_before():
    first = regquiz.show("pick-lambda", 1).question.figures
    for family_id in ("pick-lambda", "read-paths", "early-stopping", "constraint-geometry"):
        regquiz.show(family_id, 2)
    assert regquiz.show("pick-lambda", 1).question.figures == first


def test_a_variant_displays_itself():
    preview = regquiz.show("ridge-one-feature", 1)
    assert "&lt;math" in preview._repr_html_()
    assert preview.answers["ridge-one-feature.slope"] in str(preview)
