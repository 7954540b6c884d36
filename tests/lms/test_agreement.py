"""Each platform must give our marks, for the bank and for the awkward cases of every kind of part."""

import html
import random
import re
from fractions import Fraction as F
from itertools import combinations

import pytest
from lms import schemas
from lms.platforms import cloze_match
from lms.sitting import assert_agreement, exported, platform_marks

from regquiz import kinds, parsing
from regquiz.authoring.bank import Bank
from regquiz.authoring.drawing import Drawer
from regquiz.errors import RegquizError
from regquiz.exports.lms import bands, canvas
from regquiz.exports.lms.exporting import check_exports
from regquiz.exports.lms.moodle_pages import MoodlePage
from regquiz.exports.lms.text_maths import text_maths
from regquiz.kinds import Mistake, Option, Tolerance
from regquiz.kinds.selection import selection_credit
from regquiz.model.paper import Part, Question

FORMATS = ["mbz", "moodle", "canvas", "qti21"]
HUNDREDTH, ONE_PER_CENT = Tolerance(absolute=F(1, 200)), Tolerance(relative=F(1, 100))


def question(*parts, stem="Some data.", **rest):
    return Question("q", "q", "Title & <more>", "topic", "hand", "easy", 1, stem, parts, **rest)


def numbers(*values):
    return tuple(F(str(value)) for value in values)


def wrong(name, *values, credit=0):
    return Mistake(name, f"Feedback on {name}.", F(credit), numbers(*values))


def part(key, *mistakes, marks=2, name="p"):
    return Part(name, F(marks), key, mistakes, f"Prompt of {name}.", solution=f"Working of {name}.")


def number(value, tolerance=ONE_PER_CENT, rule=None):
    rules = (rule,) if rule else ()
    return kinds.NumberKey(values=numbers(value), tolerance=tolerance, rules=rules)


def vector(*values, shape=None):
    return kinds.VectorKey(shape or (len(values),), values=numbers(*values), tolerance=HUNDREDTH)


def lettered(count):
    return tuple(Option(chr(65 + at), f"$x^{{{at}}}$ ~ claim") for at in range(count))


def formula(text, *mistakes):
    def read(source):
        return parsing.read_formula(source, ("a", "b")).value

    key = kinds.FormulaKey(read(text), "as its author wrote it", {"a": "positive", "b": "positive"})
    return part(key, *(Mistake(f"m{at}", "No.", F(at % 2, 2), formula=read(each)) for at, each in enumerate(mistakes)))


TABLE = kinds.TableKey(("$a$", "b", "c"), ("d",), values=numbers(1, 2, 3), tolerance=HUNDREDTH)
ITEMS = (Option("1", "one"), Option("2", "two"), Option("3", "three"))
PLAIN = tuple(map(Option, ["λ = 1", "a_b*c", "λ = 3"]))
CASES = {
    "negative": part(number(-0.4286), wrong("sign", 0.4286), wrong("near", -0.6, credit="3/8"), marks="1/3"),
    "tiny": part(number("3.14159e-7"), wrong("none", 0)),
    "huge": part(number("6.02e23"), wrong("less", "6.02e22")),
    "zero": part(number(0), wrong("one", 1)),
    "exact third": part(number("1/3", Tolerance()), wrong("rough", 0.3)),
    "exact and small": part(number("0.000025", Tolerance()), wrong("none", 0)),
    "integer": part(kinds.NumberKey(True, values=numbers(12), tolerance=Tolerance()), wrong("next", 13)),
    "vector": part(vector(1, 2), wrong("doubled", 2, 4, credit="1/2"), marks="3/2"),
    "vector sharing entries": part(vector(1, 0, 2), wrong("first", 5, 0, 3), wrong("last", 1, 1, 4)),
    "vector with no telling entry": part(vector(1, 2), wrong("first", 5, 2), wrong("last", 1, 4, credit="1/2")),
    "zero vector": part(vector(0, 0)),
    "matrix": part(vector(3, 1, 1, 5, shape=(2, 2)), wrong("no_ridge", 2, 1, 1, 4)),
    "table": part(TABLE, wrong("last", 1, 2, 9), wrong("all", 4, 5, 6, credit="1/2"), marks=1),
    "table with a shared entry": part(TABLE, wrong("none", 4, 8, 9), wrong("half", 4, 5, 6, credit="1/2")),
    "table with near entries": part(TABLE, wrong("none", 4.004, 5.004, 9), wrong("half", 4, 5, 6, credit="1/2")),
    "table mostly shared": part(TABLE, wrong("none", 4, 5, 9), wrong("half", 4, 5, 6, credit="1/2")),
    "table with an entry that rounds out of range": part(
        kinds.TableKey(("a", "b"), ("c",), values=numbers("1.00002", 2), tolerance=HUNDREDTH),
        wrong("slight", "0.99503", 3, credit="1/2"),
    ),
    "choice": part(kinds.ChoiceKey(options=lettered(3), answer=(2,)), wrong("first", 0, credit="1/4")),
    "plain choice": part(kinds.ChoiceKey(options=PLAIN, answer=(1,)), wrong("first", 0)),
    "empty selection": part(kinds.SelectionKey(options=lettered(4), answer=()), wrong("all", 0, 1, 2, 3)),
    "empty selection, slip": part(kinds.SelectionKey(options=lettered(5), answer=()), wrong("one", 2)),
    "full selection": part(kinds.SelectionKey(options=lettered(5), answer=(0, 1, 2, 3, 4)), wrong("none")),
    "long selection": part(kinds.SelectionKey(options=lettered(14), answer=(3,))),
    "selection": part(kinds.SelectionKey(options=lettered(6), answer=(0, 2, 4)), wrong("slip", 0, 2), wrong("one", 4)),
    "ordering": part(kinds.OrderingKey(options=lettered(4), answer=(2, 0, 3, 1)), wrong("swap", 2, 0, 1, 3)),
    "first two": part(kinds.OrderingKey(options=PLAIN, answer=(2, 0)), wrong("back", 0, 2, credit="1/2")),
    "matching": part(kinds.MatchingKey(ITEMS, options=lettered(3), answer=(1, 1, 0)), wrong("swap", 0, 1, 1)),
    "formula": formula("a/(a+b)", "a/(a-b)", "a/(a+2b)"),
    "bare formula": formula("a"),
    "constant formula": formula("0"),
    "written": part(kinds.WrittenKey((kinds.Criterion(F(1), "Says why."),))),
}


@pytest.mark.parametrize("family", list(Bank()), ids=lambda family: family.id)
def test_every_family_is_marked_as_on_paper(family, tmp_path):
    drawn = Drawer(family).study(1).question
    for to in FORMATS:
        assert_agreement(drawn, to, tmp_path)


@pytest.mark.parametrize("to", FORMATS)
@pytest.mark.parametrize("case", CASES)
def test_every_kind_is_marked_as_on_paper(case, to, tmp_path):
    assert_agreement(question(part(number(1), name="first", marks="1/2"), CASES[case]), to, tmp_path)


@pytest.mark.parametrize("case", ["table", "table with a shared entry", "table with near entries"])
def test_moodle_withholds_nothing_from_a_table_that_it_can_mark(case, tmp_path):
    changes = exported(question(CASES[case]), "moodle", tmp_path)[1]
    assert [change for change in changes if "cloze weights" not in change] == []


@schemas.needed
@pytest.mark.parametrize("name", [*CASES, *(family.id for family in Bank())])
def test_every_kind_and_family_is_valid_qti(name, tmp_path):
    asked = question(CASES[name]) if name in CASES else Drawer(Bank()[name]).study(1).question
    for to in ("canvas", "qti21"):
        exported(asked, to, tmp_path)
        assert not schemas.violations(tmp_path / to)


@schemas.needed
def test_rich_text_is_valid_qti(tmp_path):
    stem = (
        "| a | b |\n|--:|:-:|\n| 1 | 2 |\n\n3. third\n4. fourth\n\n[a link](https://example.org 'title')\n\n"
        "```python\nlen(y) < 2\n```\n\n> quoted\n\n"
        r"$$\begin{cases} \log x & x > 0 \\ \tfrac12 & \text{else} \end{cases} \begin{aligned} a &= \bigl(b\bigr) \\"
        r" c &= \underbrace{\mathbf{d}}_{e}\,\mathbb{R}\!\binom{n}{k} \operatorname{sign}\mathrm{e}\end{aligned}$$"
        r" $\displaystyle\sum_{i=1}^n \left\lVert \begin{pmatrix}1&2\\3&4\end{pmatrix} \right\rVert \overline{x}'$"
    )
    for to in ("canvas", "qti21"):
        exported(question(CASES["negative"], stem=stem, data="x\n1\n"), to, tmp_path)
        assert not schemas.violations(tmp_path / to)


@pytest.mark.parametrize("places", [None, 4])
def test_a_band_holds_rounded_answers_and_nothing_that_we_refuse(places):
    rng = random.Random(0)
    for _ in range(500):
        value = F(rng.randint(-(10**6), 10**6), rng.randint(1, 999)) * F(10) ** rng.randint(-9, 0)
        digits = rng.randint(0, 6)
        margin = F(1, 2 * 10**digits)
        factor = canvas.rescaling(value, margin) if places else 1
        band = bands.band(factor * value, factor * margin, F(1), places=places)
        assert abs(F(band.centre) - factor * value) + F(band.margin) <= factor * margin
        assert abs(factor * round(value, digits) - F(band.centre)) <= F(band.margin)


@pytest.mark.parametrize("to", FORMATS)
@pytest.mark.parametrize(("mistake", "earned"), [(9, 2), (1.305, 0)])
def test_carried_rounding_is_allowed_but_never_a_mistake(to, mistake, earned, tmp_path):
    tripled = parsing.Node("mul", (parsing.constant(3), parsing.symbol("slope[0]")))
    later = part(number("1.2753", HUNDREDTH, tripled), wrong("other", mistake - 0.01))
    asked = question(part(number("0.4251", HUNDREDTH), name="slope"), later)
    items, changes = assert_agreement(asked, to, tmp_path)
    assert platform_marks(items, asked, later, wrong("three times 0.43", 1.29)) == earned
    assert platform_marks(items, asked, later, wrong("three times 0.44", 1.32)) == 0
    assert any("widened" in change for change in changes)


@pytest.mark.parametrize("to", FORMATS)
def test_only_the_key_of_a_selection_earns_full_marks(to, tmp_path):
    for case in ("empty selection", "empty selection, slip", "full selection", "selection"):
        asked = CASES[case]
        items, _ = exported(question(asked), to, tmp_path)
        count = len(asked.key.options)
        for given in (each for size in range(count + 1) for each in combinations(range(count), size)):
            marks = platform_marks(items, question(asked), asked, wrong("any", *given))
            assert (marks > 1.999) == (given == asked.key.answer)
            if to == "qti21" or (to != "canvas" and case == "selection"):
                assert marks == 2 * selection_credit(asked.key.answer, given, count)[0]


@pytest.mark.parametrize("case", ["formula", "bare formula", "constant formula", "zero vector"])
def test_a_computed_choice_has_one_right_answer_in_no_fixed_place(case, tmp_path):
    places = set()
    for variant in range(20):
        (item,), _ = exported(question(CASES[case], stem=f"Variant {variant}."), "moodle", tmp_path)
        (box,) = item.asked["a"][1]
        assert 5 <= len(set(box.options)) == len(box.options) <= 9
        assert "author" not in item.text
        (place,) = [at for at, (fraction, _, _) in enumerate(box.answers) if fraction == 1]
        places.add(place)
    assert len(places) >= 4


def test_the_commonest_entries_of_a_choice_among_vectors_do_not_give_the_key_away(tmp_path):
    slips = [wrong("a", 7, 16), wrong("b", 7, 1.5), wrong("c", 0.1, 1.3), wrong("d", 2, 1.3)]
    wins = 0
    for variant in range(30):
        (item,), _ = exported(question(part(vector(7, 1.3), *slips), stem=f"Variant {variant}."), "moodle", tmp_path)
        (box,) = item.asked["a"][1]
        vectors = [re.findall(r"-?[\d.]+", option) for option in box.options]
        votes = [sum(a == b for other in vectors for a, b in zip(each, other, strict=True)) for each in vectors]
        if box.answers[votes.index(max(votes))][0] == 1:
            wins += 1
    assert wins <= 12  # a blind guess among the five would win six times


def test_a_canvas_item_repeats_what_it_refers_to_but_no_earlier_answer(tmp_path):
    asked = question(part(number(71.25), name="first"), part(number(2), name="second"), data="x\n1\n")
    (first, second), _ = exported(asked, "canvas", tmp_path)
    assert all(text in second.text for text in ("Some data.", "Prompt of first.", "Prompt of second."))
    assert "71.25" not in second.text
    assert "Prompt of second." not in first.text
    assert list(second.files.values()) == [b"x\n1\n"]
    assert "Working of second." in second.solution


def test_moodle_keeps_awkward_text_in_and_around_fields(tmp_path):
    text = r"=y ~ x # 5% & {1:NUMERICAL:=1} $\frac{a}{b} < \{c\}$"
    key = kinds.ChoiceKey(options=(Option("A", text, text), Option("B", "other")), answer=(1,))
    (item,), _ = exported(question(part(key), stem=text + " {#1} len(y) 8-) (a > b;))"), "moodle", tmp_path)
    (box,) = item.asked["a"][1]
    shown = r"=y &#126; x # 5% &amp; &#123;1:NUMERICAL:=1&#125; \(\frac{a}{b} &lt; \lbrace c\rbrace \)"
    assert box.options[0].endswith(f"<strong>A.</strong> {shown}</span>")
    assert cloze_match(box, 0) == (0, shown)
    assert not re.search(r"\{#1\}|\(y\)|8-\)|;\)", item.text)


def test_random_awkward_options_and_feedback_reach_moodle_unchanged(tmp_path):
    rng = random.Random(0)
    bits = [*"{}~#=%&;:<a ", "\\", "&#38;", "&amp;", r"$\frac{a}{b}$", r"$\#\%~$"]
    for _ in range(25):
        texts = ["".join(rng.choices(bits, k=rng.randint(1, 8))).strip() or "a" for _ in range(6)]
        options = tuple(Option(chr(65 + at), text, text) for at, text in enumerate(texts))
        (item,), _ = exported(question(part(kinds.ChoiceKey(options=options, answer=(1,)))), "moodle", tmp_path)
        (box,) = item.asked["a"][1]
        assert [fraction for fraction, _, _ in box.answers] == [0, 1, 0, 0, 0, 0]
        for option, (_, answer, feedback) in zip(options, box.answers, strict=True):
            assert html.unescape(answer) == html.unescape(MoodlePage().option(f"**{option.label}.** {option.text}"))
            assert html.unescape(feedback) == html.unescape(MoodlePage().inline(option.text))


def test_moodle_finds_no_picture_or_field_in_a_title_or_stem(tmp_path):
    signs = ["(n)", "(y)", "( )", "(grr)", ":-/", ":o)", ":(", ":-X", "8-.", "8-[", "V-.", "|-.", "xx-P", ":-D", "{#1}"]
    text = " and ".join(signs)
    asked = Question("q", "q", text, "topic", "hand", "easy", 1, text, (part(number(1)),))
    (item,), _ = exported(asked, "moodle", tmp_path)
    assert [each for each in signs if each in item.text] == []
    assert html.unescape(item.text).count(text) == 2


def test_moodle_explains_a_mistake_and_hides_a_zero_in_a_box_of_full_width(tmp_path):
    (item,), _ = exported(question(CASES["zero"], part(number(-123.456), name="long")), "moodle", tmp_path)
    (zero,), (long,) = item.asked["a"][1], item.asked["b"][1]
    assert cloze_match(zero, "1") == (0, "Feedback on one.")
    assert len({max(len(answer.split(":")[0]) for answer in box.options) for box in (zero, long)}) == 1


@pytest.mark.parametrize("to", ["mbz", "moodle"])
def test_moodle_pops_up_feedback_without_latex(to, tmp_path):
    mistake = Mistake("m", r"You used $\frac{\lambda}{2n}$ for $\hat w_1^2 \le -3$.", F(0), numbers(2))
    (item,), _ = exported(question(part(number(1), mistake)), to, tmp_path)
    feedback = cloze_match(item.asked["a"][1][0], "2")[1]
    assert feedback == "You used <i>λ</i>/(2<i>n</i>) for <i>w\u0302</i><sub>1</sub><sup>2</sup> ≤ −3."


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"\frac{1}{2}n", "(1/2)n"),
        (r"a = \frac{b+c}{d}", "a = (b + c)/d"),
        (r"\frac{1}{\frac{a}{b}}", "1/(a/b)"),
        (r"\frac{a}{b}^2", "(a/b)2"),
        (r"\sqrt{a+b}", "√(a + b)"),
        (r"\begin{pmatrix}1&2\\3&4\end{pmatrix}", "(1, 2; 3, 4)"),
        (r"a < b", "a &lt; b"),
    ],
)
def test_maths_as_text_keeps_its_meaning(latex, text):
    assert re.sub("<[^>]*>", "", text_maths(latex)) == text


def test_moodle_shows_a_part_out_of_what_its_label_says(tmp_path):
    asked = question(part(number(1), name="first", marks=1), CASES["table"])
    (item,), _ = exported(asked, "mbz", tmp_path)
    assert "[1 mark]" in item.text
    assert item.asked["a"][1][0].weight == 1
    (item,), _ = exported(asked, "moodle", tmp_path)
    assert "[1 mark, shown in feedback as 3 points]" in item.text
    assert item.asked["a"][1][0].weight == 3


@pytest.mark.parametrize("to", ["mbz", "moodle", "canvas"])
def test_typed_labels_may_be_spaced_unevenly(to, tmp_path):
    (item,), _ = exported(question(CASES["ordering"]), to, tmp_path)
    (box,) = item.asked["a"][1]
    right = ["C, A,D, B", "c,a, d,b", "CADB"] + (["C > A > D > B.", "C ,A  D,B"] if to != "canvas" else [])
    for typed in [*right, "C, A, B, D", "C, A, D", "C, A, D, B, C", "ABCD" * 4]:
        assert item.score({id(box): typed}) == (2 if typed in right else 0), typed


@pytest.mark.parametrize("ordered", [False, True])
def test_a_wildcard_never_hides_a_label(ordered, tmp_path):
    rng = random.Random(0)
    options = tuple(Option(f"x{at + 1}") for at in range(14))
    kind = kinds.OrderingKey if ordered else kinds.SelectionKey
    asked = part(kind(options=options, answer=(0, 3, 9)))
    (item,), _ = exported(question(asked), "mbz", tmp_path)
    (box,) = item.asked["a"][1]
    for _ in range(300):
        given = sorted({0, 3, 9} ^ set(rng.sample(range(14), rng.randint(0, 2))))
        all_or_nothing = 2 if given == [0, 3, 9] else 0
        earned = all_or_nothing if ordered else 2 * selection_credit((0, 3, 9), tuple(given), 14)[0]
        commas, anyhow = (
            "".join(f"x{at + 1}{rng.choice(gaps)}" for at in given).rstrip(",; ")
            for gaps in ([",", ", ", ",  "], [",", ", ", " ", ";"])
        )
        assert item.score({id(box): commas}) == earned, commas
        assert item.score({id(box): anyhow}) in (0, earned), anyhow


def test_canvas_takes_a_rounded_answer_at_the_end_of_its_range(tmp_path):
    (item,), _ = exported(question(part(number("1.595", HUNDREDTH))), "canvas", tmp_path)
    (box,) = item.asked["a"][1]
    assert [item.score({id(box): typed}) for typed in ("1.5899", "1.59", "1.60", "1.6001")] == [0, 2, 2, 0]


@pytest.mark.parametrize("to", FORMATS)
def test_a_coding_question_comes_with_its_starters(to, tmp_path):
    family = next(each for each in Bank() if each.id.startswith("code-"))
    items, changes = exported(Drawer(family).study(1).question, to, tmp_path)
    assert {name.rpartition(".")[2] for name in items[0].files} >= {"ipynb", "py", "Rmd", "R"}
    assert any("their code is not collected" in change for change in changes)


def test_a_control_character_is_refused_by_name():
    check_exports([question(each) for each in CASES.values()])
    with pytest.raises(RegquizError, match=r"q: XML cannot hold.*eta"):
        check_exports([question(CASES["zero"], stem="Find \beta.")])
