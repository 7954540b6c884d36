import itertools

import pytest

from regquiz.parsing import Unreadable, read_choice, read_selection, read_sequence

LETTERS = list("ABCDEF")
XS = [f"x{i}" for i in range(1, 13)]
NAMES = ["age", "floor area", "floor", "price ($)", "R&D spend", "Größe", "x1^2", "no. of rooms"]
GRID = ["0", "0.01", "0.1", "1", "10", "1000"]

# fmt: off
SELECTIONS = [
    (LETTERS, {0, 2, 3}, ["ACD", "acd", "DCA", "a, c, d", "A C D", "(a), (c) and (d)", "a) c) d)", "A,C&D", "A+C+D",
                          "options A, C and D", "A, C-D", "A\nC\nD", "A. C. D.", "A;C;D", "c(A, C, D)",
                          "all but B, E, F"]),
    (XS, {0, 2}, ["x1,x3", "x1x3", "1, 3", "1 and 3", "only x1 and x3", "x 1, x 3", "𝑥₁, 𝑥₃", 'c("x1", "x3")',
                  "S = {x1, x3}", '[1] "x1" "x3"', "features 1 and 3", "Index(['x1', 'x3'], dtype='object')",
                  "x1 + x3", "x1, and x3.", "array(['x1', 'x3'], dtype='<U2')", r"x_1 \text{ and } x_3",
                  "Answer: x1; x3", "both x1 and x3", "1,3"]),
    (XS, {0, 1, 2}, ["x1-x3", "x1 to x3", "x1–x3", "1-3", "x1..x3", "x1, ..., x3", "x1 through x3"]),
    (XS, set(), ["None", "none of these", "None of the above", "neither", "{}", "[]", r"\emptyset", r"\{\}", "set()",
                 "no features", "the empty set", "character(0)", "nothing", "(none)", "Ø"]),
    (XS, set(range(12)), ["ALL", "all of them", "all features", "all of the above", "all 12", "all twelve"]),
    (NAMES, {0, 1}, ["Floor Area, AGE", "age floor_area", "floor-area and age", "floorarea; age", "age, floor.area"]),
    (NAMES, {3, 4, 5, 6, 7}, ["price ($), r&d spend, größe, x1^2, No. of rooms",
                              "x1², Größe, no. of rooms, R&D spend, Price ($)"]),
    (GRID, {1, 5}, ["1e-2, 1e3", "λ = 0.01 and λ = 1000", "{0,01; 1000}", ".01 1000", "0.01,1000", "λ = 0.01, 10^3",
                    "(0.01), (1000)"]),
]
REFUSED = [
    (LETTERS, ["G", "A or B", "A/B", "not A", "bad", "A?", "A, A", "A-C-D", "C-A", "1", "a lasso", "the", "none but A",
    "A, none"]),
    (XS, ["x13", "x0", "0, 2", "w1", "x1 = 0", "dropped: x1", "x1 not x3", "x1.5", "x", "-x1", "1, 1, 1", "all except",
    "x1*x3", "all 3"]),
    (["x2", "x1", "x5"], ["1", "x2-x5"]),
    (GRID, ["0,1", "1,000", "0.5", "0.1-10", "0.1 or 1", "0.01 to 1"]),
]
# fmt: on


@pytest.mark.parametrize(("labels", "chosen", "text"), [(*case, text) for *case, texts in SELECTIONS for text in texts])
def test_selections(labels, chosen, text):
    assert read_selection(text, labels).value == chosen


@pytest.mark.parametrize(("labels", "text"), [(labels, text) for labels, texts in REFUSED for text in texts])
def test_refused_selections(labels, text):
    with pytest.raises(Unreadable):
        read_selection(text, labels)


@pytest.mark.parametrize(
    "text", ["B", "b", "(b)", "b)", "B.", "[B]", "option B", "The answer is B", "Ｂ", r"\text{(B)}"]
)
def test_letter_choices(text):
    assert read_choice(text, LETTERS).value == 1


@pytest.mark.parametrize(
    "text", ["0.1", "(0.1)", ".10", "0,1", "1/10", "λ = 10^-1", "best lambda: 1e-1", r"$\lambda=10^{-1}$"]
)
def test_number_choices(text):
    assert read_choice(text, GRID).value == 2


@pytest.mark.parametrize(("labels", "text"), [(LETTERS, "AB"), (LETTERS, "none"), (GRID, "1,000"), (GRID, "0.1 = 1")])
def test_refused_choices(labels, text):
    with pytest.raises(Unreadable):
        read_choice(text, labels)


@pytest.mark.parametrize(
    "text",
    [
        *["B, A, C", "BAC", "bac", "B > A > C", "B→A→C", "B -> A -> C", "B then A, then C", "b-a-c", "1-B 2-A 3-C"],
        *[
            "2: A, 1: B, 3: C",
            "1. B\n2. A\n3. C",
            "1B 2A 3C",
            "(1) B (2) A (3) C",
            "first B, then A, finally C",
            "A2 B1 C3",
        ],
    ],
)
def test_sequences(text):
    assert read_sequence(text, LETTERS, 3).value == (1, 0, 2)


@pytest.mark.parametrize("text", ["B, A", "B < A < C", "1-B 1-A 3-C", "B = A > C", "A, C, B first", "C last, B, A"])
def test_refused_sequences(text):
    with pytest.raises(Unreadable):
        read_sequence(text, LETTERS, 3)


def test_sequences_of_names_and_numbers():
    assert read_sequence("x3 > x1 > x2", XS, 3).value == read_sequence("3,1,2", XS, 3).value == (2, 0, 1)
    assert read_sequence("10 -> 0.1 -> 1e3", GRID, 3).value == (4, 2, 5)
    assert read_sequence("AAB", LETTERS, 3).value == (0, 0, 1)


def test_the_form_reads_back_whatever_the_labels():
    labels = ["a; b", "A", "a ", "all", "None", "1,000", "1.0", "1", "x or y?", "2-Jan", r"\frac{", "<b>", "~", "#N/A"]
    assert read_selection("none", labels).value == frozenset()
    for order in itertools.permutations(range(len(labels)), 2):
        sent = "; ".join(labels[at] for at in order)
        assert read_selection(sent, labels).value == set(order)
        assert read_sequence(sent, labels, 2).value == order
    for at, label in enumerate(labels):
        assert read_choice(label, labels).value == at
        assert read_selection(label, labels).value == {at}
