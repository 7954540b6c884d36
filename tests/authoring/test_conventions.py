"""The convention setting: reading it, where it reaches, and the renaming of symbols."""

import json
import re

import pytest
from as_printed import papers

from regquiz import build, qa, sheet, show
from regquiz.authoring.bank import Bank
from regquiz.authoring.conventions import ConventionTable, convention_of
from regquiz.authoring.drawing import Drawer
from regquiz.authoring.renaming import Renaming
from regquiz.cli import main
from regquiz.errors import RegquizError
from regquiz.model.marking import mark_question, right_answers
from regquiz.store.folder import ExamFolder
from regquiz.web.practice import slider
from regquiz.web.practice.library import Library

GREEK = Renaming((("lambda", "alpha"), ("w", "beta"), ("n", "m")))
EXAM = 'title = "Quiz"\n{}\n[[questions]]\nid = "lasso-lambda-max"\n'


@pytest.mark.parametrize(
    ("written", "printed"),
    [
        (r"\hat w x + wx + Xw", r"\hat \beta x + \beta x + X\beta"),
        (r"\frac{\lambda_{\text{new w}}}{2n}", r"\frac{\alpha_{\text{new w}}}{2m}"),
        (r"\min_w \ln n + x_{new}", r"\min_\beta \ln m + x_{new}"),
        (r"\begin{pmatrix}w_1 \\n\end{pmatrix}", r"\begin{pmatrix}\beta_1 \\m\end{pmatrix}"),
    ],
)
def test_maths_is_renamed_symbol_by_symbol(written, printed):
    assert GREEK.maths(written) == printed


def test_prose_keeps_its_words_and_the_names_of_columns():
    assert GREEK.prose("λ against w₁, n = 3; now n/a, isn't ![w](w)") == "α against β₁, m = 3; now n/a, isn't ![β](w)"
    assert Renaming(GREEK.moves, frozenset("n")).prose("n and w") == "n and β"
    assert Renaming((("lambda", "k"),)).maths(r"\hat\lambda") == r"\hat k"


def own(tmp_path, body, front=""):
    (tmp_path / "mine.md").write_text(
        f'+++\ntitle = "On λ"\n{front}\n+++\n{body}\n## pick\nWhich?\n- [x] $w$\n- [ ] $n$\n'
    )
    return lambda convention: show("mine", 1, banks=[tmp_path], convention=convention).question


def test_an_instructors_question_gets_the_symbols_but_keeps_its_scaling_and_its_code(tmp_path):
    drawn = own(tmp_path, 'Mix $\\alpha$, strength $\\lambda$, `w = lam`.\n<% include "_shared/lasso.md" %>')
    question = drawn("scikit-learn")
    assert question.title == "On α"
    assert question.stem.startswith("Mix $\\gamma$, strength $\\alpha$, `w = lam`.\n$$\\sum_i")
    assert "its own scaling" in question.stem
    assert "its own scaling" not in drawn("islr").stem
    assert {option.text for option in drawn("cs229").parts[0].key.options} == {"$\\theta$", "$m$"}


def test_a_question_can_follow_everything_or_nothing(tmp_path):
    stem = '<% include "_shared/lasso.md" %>'
    assert own(tmp_path, stem, 'follows = ["symbols", "scaling"]')("glmnet").stem.startswith(r"$$\frac{1}{2N}\sum")
    assert r"\lambda \sum_{j \ge 1} |w_j|" in own(tmp_path, stem, "follows = []")("cs229").stem


@pytest.mark.parametrize("family_id", [family.id for family in Bank()])
def test_symbols_reach_every_family_and_change_nothing_else(family_id):
    """These three clash with letters that the bank uses for other things."""
    plain, renamed = (
        Drawer(Bank((), each)[family_id]).study(1, figures=False).question
        for each in ("default", ConventionTable(strength="alpha", weight="theta", rows="m"))
    )
    assert renamed.data == plain.data

    def tokens(question):
        text = re.sub(r"(?s)```.*?```|`.*?`|\\(?:text|begin|end|mathrm)\{.*?\}", "", "\n".join(question.texts()))
        assert question is plain or not re.search("λ|[lL]ambda", text + question.title)
        return re.findall(r"\\[A-Za-z]+|\S", " ".join(re.findall(r"(?s)\$(.*?)\$", text.replace("$$", "$"))))

    pairs = set(zip(tokens(plain), tokens(renamed), strict=True))
    assert len(pairs) == len({old for old, _ in pairs}) == len({new for _, new in pairs}), "two symbols became one"
    assert not {new for _, new in pairs} & {"w", "n"}
    marks = mark_question(renamed, right_answers(renamed))
    assert all(
        mark.verdict == "correct" or part.key.needs_marker for mark, part in zip(marks, renamed.parts, strict=True)
    )


def test_students_type_the_courses_symbols():
    for paper in papers("bias-variance", 4, convention=ConventionTable(preset="glmnet", strength="alpha")):
        forms = ["-N α β / (Sxx + N α)", r"-\frac{N\alpha\beta}{S_{xx}+N\alpha}", "-N*alpha*beta/(Sxx+N*alpha)"]
        if "the bias of" not in paper.text:
            forms = ["sigma^2 Sxx / (Sxx + N α)^2"]
        for typed in forms:
            paper.expect("formula", typed)
        assert paper.mark("formula", "lam * w").verdict != "correct"


def test_plots_and_the_practice_slider_use_the_printed_strength():
    exercise = Library((), "scikit-learn").draw("lasso-zero-set", "1")
    frame, key = slider.frame(exercise.slider, 0), exercise.question.parts[1].key
    assert f"\\alpha = {frame.lam}$" in exercise.question.stem
    assert [float(each.value.replace("−", "-")) for each in frame.weights] == pytest.approx(key.values, rel=1e-3)
    assert not re.search("λ", "".join([*frame.pictures, *exercise.question.figures.values()]))
    plot = Drawer(Bank()["two-bowls"]).study(1, figures=False).variant.plots["bowls"]
    assert GREEK.plot(plot).x.label == "β₁"


def test_sheets_with_their_notes_and_booklets_follow(tmp_path):
    for write in (sheet, qa):
        write(tmp_path / "out.md", topics=["lasso"], count=3, seed=1, convention="scikit-learn", force=True)
        text = (tmp_path / "out.md").read_text(encoding="utf-8")
        assert "\\alpha" in text
        assert "\\lambda" not in text


def test_a_table_changes_a_preset(tmp_path):
    path = tmp_path / "exam.toml"
    path.write_text(
        '[convention]\npreset = "islr"\nstrength = "α"\nerror = "1/2n"\nridge = { penalty = "1/2" }', "utf-8"
    )
    convention = convention_of(path)
    assert convention.symbols == {"lambda": "alpha", "w": "beta"}
    assert (convention.ridge.factor(10), convention.lasso.factor(10)) == (0.5, 20)


@pytest.mark.parametrize(
    ("setting", "remedy"),
    [
        ('"sklearn"', "The presets are: default, islr, scikit-learn"),
        ('{ weight = "x" }', "Use one of: alpha"),
        ('{ strength = "beta", preset = "islr" }', "Change one"),
        ('{ penalty = "1/n" }', "its error must be too"),
        ('{ error = "1/3" }', '"1/2n"'),
        ('{ weights = "beta" }', "The settings are: preset, strength, weight"),
        ("3", "convention"),
    ],
)
def test_a_faulty_setting_is_refused(tmp_path, setting, remedy):
    (tmp_path / "exam.toml").write_text(EXAM.format(f"convention = {setting}"))
    with pytest.raises(RegquizError, match=f"exam.toml.*{remedy}"):
        build(tmp_path / "exam.toml", tmp_path / "out", variants=1)


def test_an_exam_takes_its_courses_convention_unless_it_has_its_own(tmp_path, monkeypatch, capsys):
    def built(setting, out):
        (tmp_path / "exam.toml").write_text(EXAM.format(setting))
        folder = build(tmp_path / "exam.toml", tmp_path / out, variants=1, seed="s").folder
        stored = ExamFolder(folder)
        exam = stored.read_exam()
        return stored.read_paper(exam, exam.seats[0].paper).questions[0].stem

    (tmp_path / "course.toml").write_text('convention = "glmnet"')
    assert r"\frac{1}{2N}" in built("", "first")
    assert r"\frac{1}{2}" in built('convention = "bishop"', "second")
    with pytest.raises(RegquizError, match="convention: was 'glmnet', now 'bishop'"):
        built('convention = "bishop"', "first")

    monkeypatch.chdir(tmp_path)
    for option, symbol in (
        ([], r"\beta_0"),
        (["--convention", "cs229"], r"\theta_0"),
        (["--convention", "exam.toml"], "w_0"),
    ):
        main(["show", "ridge-intercept", "--json", *option])
        assert symbol in json.loads(capsys.readouterr().out)["stem"]
