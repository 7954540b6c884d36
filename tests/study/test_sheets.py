import re
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from pypdfium2 import PdfDocument
from sklearn.linear_model import Ridge
from sklearn.preprocessing import PolynomialFeatures

from regquiz.authoring.bank import Bank, Family
from regquiz.authoring.drawing import Drawer
from regquiz.cli import main
from regquiz.errors import RegquizError
from regquiz.render.markup import to_html
from regquiz.resources import QUESTION_BANK
from regquiz.study.sheets import revision_sheet, sheet

DOCS = Path(__file__).parents[2] / "docs" / "revision.md"
FIXED = '+++\ntitle = "Fixed"\n+++\n## pick\nWhich?\n\n- [x] This\n- [ ] That\n### solution\nThe working.\n'


def notes(name, seed):
    family = Family(QUESTION_BANK / "_notes" / f"{name}.md", QUESTION_BANK)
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


def test_a_default_sheet_spreads_over_every_topic_and_has_notes_on_each():
    booklet = revision_sheet(seed="1")
    topics = Counter(question.topic for question in booklet.questions)
    assert sorted(topics) == Bank().topics
    assert topics.total() == len({question.id for question in booklet.questions}) == 10
    assert max(topics.values()) == 2
    assert [note.id for note in booklet.notes] == list(topics)


def test_filters_choose_the_questions_and_the_notes():
    booklet = revision_sheet(topics=["Bias variance", "units"], difficulties="Medium", count=4, seed="1")
    assert Counter(question.topic for question in booklet.questions) == {"bias-variance": 2, "units": 2}
    assert {question.difficulty for question in booklet.questions} == {"medium"}
    assert [note.id for note in booklet.notes] == ["objective", "units", "bias-variance"]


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
    assert "only 1 of the 10" in text and "only 1 of the 10" in capsys.readouterr().err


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


@pytest.mark.parametrize("topic", Bank().topics)
def test_every_topics_notes_typeset(topic):
    for seed in range(5):
        assert not re.search(r"\$|\*\*|&lt;&lt;|\| ?:?--", to_html(notes(topic.replace("-", "_"), seed).question.stem))


@pytest.mark.parametrize("seed", range(8))
def test_the_table_of_errors_matches_scikit_learn(seed):
    drawn = notes("choosing", seed)
    samples = [drawn.variant.values[name] for name in ("train", "validation")]
    powers = [PolynomialFeatures(10, include_bias=False).fit_transform(x[:, None]) for x, _ in samples]
    printed = np.array(table_in(drawn.question.stem), float)
    assert len(printed) == 5
    for lam, *row in printed:
        model = Ridge(lam, solver="svd").fit(powers[0], samples[0].y)
        errors = [np.mean((model.predict(X) - sample.y) ** 2) for X, sample in zip(powers, samples, strict=True)]
        assert row == pytest.approx([*errors, np.linalg.norm(model.coef_)], abs=0.0051)
    assert rf"best of the five is $\lambda = {printed[printed[:, 2].argmin(), 0]:g}$" in drawn.question.stem


@pytest.mark.parametrize("seed", range(8))
def test_only_unstandardised_ridge_depends_on_the_units(seed):
    plain, raw, standardised = np.array([row[1:] for row in table_in(notes("units", seed).question.stem)], float).T
    assert np.ptp(plain) == np.ptp(standardised) == 0
    assert raw[0] < raw[1] / 2 and raw[1] <= raw[2] <= plain[0]
    assert standardised[0] == pytest.approx(plain[0] * 20 / (20 + 5), abs=0.01)  # z-scores have Σz² = n
