import re
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from course_files import exam_file, write
from playwright.sync_api import expect
from pypdfium2 import PdfDocument
from sklearn.linear_model import Ridge
from sklearn.preprocessing import PolynomialFeatures

from regquiz import build, qa
from regquiz.authoring.bank import Bank, Family
from regquiz.authoring.conventions import PRESETS
from regquiz.authoring.drawing import Drawer
from regquiz.cli import main
from regquiz.errors import RegquizError
from regquiz.render.markup import to_html
from regquiz.resources import QUESTION_BANK
from regquiz.store.folder import ExamFolder
from regquiz.study.notes import notes_for
from regquiz.study.sheets import revision_sheet, sheet

DOCS = Path(__file__).parents[2] / "docs" / "authoring-reference.md"
FIXED = '+++\ntitle = "Fixed"\n+++\n## pick\nWhich?\n\n- [x] This\n- [ ] That\n### solution\nThe working.\n'


def notes(name, seed, convention="default"):
    family = Family(QUESTION_BANK / "_notes" / f"{name}.md", QUESTION_BANK, PRESETS[convention])
    return Drawer(family, all_stem=True).study(seed, figures=False)


def table_in(text):
    rows = [line.strip("|").split("|") for line in text.replace("−", "-").splitlines() if line.startswith("|")]
    return [[cell.strip() for cell in row] for row in rows[2:]]


def pages(pdf):
    return [page.get_textpage().get_text_range() for page in PdfDocument(pdf)]


@pytest.fixture
def own_bank(tmp_path):
    (tmp_path / "bank" / "my_topic").mkdir(parents=True)
    (tmp_path / "bank" / "_notes").mkdir()
    (tmp_path / "bank" / "my_topic" / "fixed.md").write_text(FIXED)
    return tmp_path / "bank"


CORE = {"ridge-one-feature", "ridge-or-lasso", "pick-lambda", "compute-sweep", "lasso-zero-set"}


def headings(booklet):
    return re.findall(r"^### (.*)", "\n".join(note.stem for note in booklet.notes), re.MULTILINE)


@pytest.mark.parametrize("seed", "123")
def test_a_default_sheet_is_short_and_starts_from_the_basics(seed):
    booklet = revision_sheet(seed=seed)
    ids = [question.id for question in booklet.questions]
    assert ids[:2] == ["evaluate-objective", "ridge-one-feature"] and len(CORE.intersection(ids)) == 4
    assert [note.id for note in booklet.notes] == ["objective", "ridge", "lasso", "choosing"]
    assert "The diamond and the disc" in headings(booklet) and "Kernel ridge" not in headings(booklet)
    if seed == "1":
        assert len(pages(booklet.render(".pdf"))) <= 15


def test_a_longer_sheet_spreads_over_every_topic_before_it_turns_hard():
    questions = revision_sheet(seed="1", count=24).questions
    assert sorted({question.topic for question in questions}) == Bank().topics
    assert len({question.id for question in questions}) == 24
    levels = [question.difficulty for question in questions]
    assert levels == sorted(levels) and set(levels) == {"easy", "medium"}


def test_filters_choose_the_questions_and_the_notes():
    booklet = revision_sheet(topics=["Bias variance", "units"], difficulties="Medium", count=4, seed="1")
    assert {question.topic for question in booklet.questions} == {"bias-variance", "units"}
    assert {question.difficulty for question in booklet.questions} == {"medium"}
    assert {"objective", "units", "bias-variance"} <= {note.id for note in booklet.notes}


@pytest.mark.parametrize(
    ("family_id", "heading"),
    [
        ("kernel-ridge", "Kernel ridge"),
        ("subsets-and-criteria", "Subsets and information criteria"),
        ("ridge-from-csv", "Standardise the features first"),
        ("code-wide-data", "Cross-validation"),
    ],
)
def test_notes_follow_what_is_asked_into_other_topics(family_id, heading):
    assert heading in headings(revision_sheet(ids=[family_id], count=1, seed="1"))


def test_notes_name_only_real_families_and_an_unnamed_one_gets_its_whole_topic(tmp_path):
    texts = [path.read_text("utf-8") for path in (QUESTION_BANK / "_notes").glob("*.md")]
    named = {name for text in texts for names in re.findall(r"^###.* \{(.*)\}$", text, re.M) for name in names.split()}
    assert named <= {each.id for each in Bank()} | {f"{topic}/" for topic in Bank().topics}
    write(tmp_path / "ridge" / "fixed.md", FIXED)
    assert "Kernel ridge" in headings(revision_sheet(ids=["fixed"], count=1, seed="1", banks=[tmp_path]))


def test_a_sheet_for_an_exam_has_its_families_and_notation_but_not_its_variants(tmp_path, capsys):
    pool = 'from = ["kfold-table", "geometric-grid"]\nmarks = 4'
    exam = exam_file(tmp_path, "ridge-two-features", "lasso-lambda-max", pool, top='convention = "islr"')
    booklet = revision_sheet(exam=exam, seed="1")
    assert {each.id for each in booklet.questions} == {
        "ridge-two-features",
        "lasso-lambda-max",
        "kfold-table",
        "geometric-grid",
    }
    assert r"\beta" in booklet.notes[0].stem
    folder = ExamFolder(build(exam, tmp_path / "out", variants=3, seed="1", workers=1).folder)
    sat = {each.fingerprint() for name in "ABC" for each in folder.read_paper(folder.read_exam(), name).questions}
    assert sat.isdisjoint(each.fingerprint() for each in booklet.questions)
    assert main(["sheet", "--exam", str(exam), "--seed", "1", "-o", str(tmp_path / "s.md")]) == 0
    assert (tmp_path / "s.md").read_bytes() == booklet.render(".md")


def test_a_sheet_for_an_exam_replaces_what_would_give_it_away(tmp_path):
    write(tmp_path / "questions" / "lasso" / "fixed.md", FIXED)
    booklet = revision_sheet(exam=exam_file(tmp_path, "fixed", "code-ridge"), seed="1")
    assert sorted(each.topic for each in booklet.questions) == ["lasso", "ridge"]
    assert not {"fixed", "code-ridge"} & {each.id for each in booklet.questions} and len(booklet.advice) == 2


def test_an_answer_in_q_and_a_is_folded_on_a_screen_and_open_on_paper(page, tmp_path):
    qa(tmp_path / "qa.html", topics=["ridge"], count=2, seed=1)
    page.goto((tmp_path / "qa.html").as_uri())
    shown = page.get_by_role("heading", name="Model answer")
    expect(shown).to_have_count(0)
    page.get_by_text("Show the answer").first.click()
    expect(shown).to_have_count(1)
    page.emulate_media(media="print")
    expect(shown).to_have_count(2)


@pytest.mark.parametrize("convention", PRESETS)
def test_the_notes_state_the_courses_objective(convention):
    bank = Bank((), convention)
    texts = {each.id: each.stem for each in notes_for(bank, list(bank), "1")}
    assert sorted(texts) == bank.topics
    assert (r"\frac{1}{2n}\text{RSS} + \alpha" in texts["lasso"]) == (convention == "scikit-learn")
    for text in texts.values():
        assert not re.search(r"\$|\*\*|&lt;&lt;|\| ?:?--", to_html(text))


def test_a_count_above_the_families_gives_distinct_variants_with_their_own_data_files():
    questions = revision_sheet(ids=["ridge-one-feature", "compute-sweep"], count=8, seed="1").questions
    assert Counter(question.id for question in questions) == {"ridge-one-feature": 4, "compute-sweep": 4}
    assert len({question.stem + question.data for question in questions}) == 8
    assert len({question.data_name for question in questions}) == 8


@pytest.mark.parametrize("suffix", [".html", ".md", ".pdf"])
def test_the_printed_seed_reproduces_the_file(tmp_path, capsys, suffix):
    first, again = tmp_path / f"first{suffix}", tmp_path / f"again{suffix}"
    assert main(["sheet", "-o", str(first), "--topic", "ridge", "--count", "2"]) == 0
    seed = re.search(r"seed (\d+)", capsys.readouterr().out)[1]
    assert sheet(again, topics=["ridge"], count=2, seed=seed) == seed
    assert (
        first.read_bytes()
        == again.read_bytes()
        != revision_sheet(topics=["ridge"], count=2, seed="other").render(suffix)
    )
    assert f"Seed {seed}" in (pages(first)[0] if suffix == ".pdf" else first.read_text("utf-8"))


def test_solutions_are_folded_away_or_at_the_back(own_bank):
    options = {"ids": ["fixed"], "count": 1, "seed": "1", "banks": [own_bank]}
    front, back = revision_sheet(**options).render(".html").decode().split('<section class="back">', 1)
    assert "The working." in front and "The working." in back
    assert "The working." not in re.sub(r"<details>.*?</details>", "", front, flags=re.DOTALL)
    front, back = revision_sheet(**options).render(".md").decode().split("## Solutions")
    assert "Which?" in front and "The working." not in front and "The working." in back
    *front, back = pages(revision_sheet(**options).render(".pdf"))
    assert "Which?" in "".join(front) and "The working." not in "".join(front) and "The working." in back


def test_a_sheet_says_when_the_variants_run_out(own_bank, tmp_path, capsys):
    assert main(["sheet", "-o", str(tmp_path / "s.md"), "--topic", "my-topic", "--bank", str(own_bank)]) == 0
    text = (tmp_path / "s.md").read_text("utf-8")
    assert text.count("Which?") == 1
    assert "only 1 of the 5" in text and "only 1 of the 5" in capsys.readouterr().err


def test_an_instructors_notes_add_to_the_bundled_ones_and_replace_them(own_bank):
    example = re.search(r"```markdown\n(.*?)```", DOCS.read_text("utf-8"), re.DOTALL)[1]
    (own_bank / "_notes" / "my_topic.md").write_text(example)
    (own_bank / "_notes" / "objective.md").write_text('+++\ntitle = "Ours"\n+++\nIt is << answer >>.')
    (own_bank / "_notes" / "objective.py").write_text(
        "from regquiz import Variant\ndef draw(rng): return Variant({'answer': 6 * 7})"
    )
    ours, shrinkage = revision_sheet(topics=["my-topic"], seed="1", banks=[own_bank]).notes
    assert (ours.stem, shrinkage.title) == ("It is 42.", "Shrinkage")


@pytest.mark.parametrize("suffix", [".html", ".md"])
def test_a_seed_stays_text(suffix):
    assert b"<i>x" not in revision_sheet(ids=["ridge-one-feature"], count=1, seed="<i>x").render(suffix)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"count": 0}, "from 1 to 200"),
        ({"count": 201}, "from 1 to 200"),
        ({"topics": ["ridges"]}, "The topics are"),
        ({"difficulties": ["tough"]}, "easy, medium, hard"),
        ({"ids": ["pick-lamda"]}, "pick-lambda"),
        ({"ids": ["pick-lambda"], "topics": ["lasso"]}, "no question has"),
    ],
)
def test_bad_requests_are_refused(options, message):
    with pytest.raises(RegquizError, match=message):
        revision_sheet(seed="1", **options).render(".md")


@pytest.mark.parametrize("seed", range(8))
def test_the_table_of_errors_matches_scikit_learn(seed):
    # RSS/2n + λ/2 is RSS + nλ, and there are 12 rows.
    convention, factor = ("glmnet", 12) if seed % 2 else ("default", 1)
    drawn = notes("choosing", seed, convention)
    samples = [drawn.variant.values[name] for name in ("train", "validation")]
    powers = [PolynomialFeatures(10, include_bias=False).fit_transform(x[:, None]) for x, _ in samples]
    printed = np.array(table_in(drawn.question.stem), float)
    assert len(printed) == 5
    for lam, *row in printed:
        model = Ridge(factor * lam, solver="svd").fit(powers[0], samples[0].y)
        errors = [np.mean((model.predict(X) - sample.y) ** 2) for X, sample in zip(powers, samples, strict=True)]
        assert row == pytest.approx([*errors, np.linalg.norm(model.coef_)], abs=0.0051)
    best = re.search(r"best of the five is \$\\lambda = ([\d.]+)\$", drawn.question.stem)[1]
    assert float(best) == printed[printed[:, 2].argmin(), 0]


@pytest.mark.parametrize("seed", range(8))
def test_only_unstandardised_ridge_depends_on_the_units(seed):
    plain, raw, standardised = np.array([row[1:] for row in table_in(notes("units", seed).question.stem)], float).T
    assert np.ptp(plain) == np.ptp(standardised) == 0
    assert raw[0] < raw[1] / 2 and raw[1] <= raw[2] <= plain[0]
    assert standardised[0] == pytest.approx(plain[0] * 20 / (20 + 5), abs=0.01)  # z-scores have Σz² = n
