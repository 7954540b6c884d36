"""The keys come from the solver. The model solutions share no code with it, and must earn every mark."""

import json

import numpy as np
import pytest
from programs import SUFFIXES, both_languages, filled_in, model_code, run
from sklearn.linear_model import Lasso, Ridge
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from regquiz.authoring.bank import Bank
from regquiz.authoring.drawing import Drawer
from regquiz.model.marking import mark_part, mark_question
from regquiz.render.starters import starters

FAMILIES = [family.id for family in Bank() if family.id.startswith("code-")]


def variants(family_id, count):
    drawer = Drawer(Bank()[family_id])
    return [drawer.study(seed, figures=False).question for seed in range(count)]


def script(question, language):
    return next(each.text for each in starters(question) if each.name.endswith(SUFFIXES[language]))


def inputs(part):
    return {each.name: np.reshape(each.values, each.shape)[()] for each in part.key.call.inputs}


def marked(part, outputs):
    return mark_part(part, ["outputs: " + " ".join(map(str, np.hstack([np.ravel(each) for each in outputs])))])


def with_code(question, part, code):
    """The mark of one part, with the Python in `code` run here and not in a starter."""
    names = {"np": np}
    exec(code, names)
    result = names[part.key.call.name](**inputs(part))
    return marked(part, [result])


@both_languages
@pytest.mark.parametrize("family_id", FAMILIES)
def test_the_model_solution_earns_every_mark_through_the_starter(family_id, language, tmp_path):
    (question,) = variants(family_id, 1)
    printed, result = run(filled_in(script(question, language), model_code(question, language)), language, tmp_path)
    marks = mark_question(question, json.loads(result.read_text())["answers"])
    assert [mark.verdict for mark in marks] == ["correct"] * len(question.parts), printed
    for part, mark in zip(question.parts, marks, strict=True):
        assert part.key.call.name in part.key.split_source(mark.typed)[1]


@pytest.mark.parametrize("family_id", FAMILIES)
def test_the_model_solution_suits_other_variants(family_id):
    for question in variants(family_id, 3 if family_id == "code-wide-data" else 12):
        code = model_code(question, "python")
        assert [with_code(question, part, code).verdict for part in question.parts] == ["correct"] * 3


SLIPS = [
    ("code-ridge", "origin", "lam * np.eye(X.shape[1])", "lam", "every_entry"),
    ("code-ridge", "free", "[0] + [1]", "[1] + [1]", "intercept_penalised"),
    ("code-weight-decay", "gradient", "np.append(0, w[1:])", "w", "intercept_decayed"),
    ("code-weight-decay", "descend", "range(steps)", "range(1, steps)", "one_step_short"),
    ("code-lasso", "sweep", "lam / 2", "lam", "cut_at_lambda"),
    ("code-lasso", "sweep", " + x * w[j]", "", "own_term"),
    ("code-lasso", "fit", "lam / 2", "lam", "cut_at_lambda"),
    ("code-cross-validation", "folds", "z_scores(X[train], X)\n        A, centre = Z[train], y[train].mean()",
     "z_scores(X, X)\n        Z = Z - Z[train].mean(axis=0)\n        A, centre = Z[train], y[train].mean()", "leak"),
    ("code-cross-validation", "folds", "std(axis=0)", "std(axis=0, ddof=1)", "sample_sd"),
    ("code-bias-variance", "simulation", "var(axis=0)", "var(axis=0, ddof=1)", "sample_variance"),
    ("code-bias-variance", "simulation", "[0] + [1]", "[1] + [1]", "intercept_penalised"),
    ("code-wide-data", "lasso", "lam / 2", "lam", "cut_at_lambda"),
]  # fmt: skip


@pytest.mark.parametrize(("family_id", "name", "right", "wrong", "mistake"), SLIPS)
def test_a_slip_in_the_program_is_named(family_id, name, right, wrong, mistake):
    (question,) = variants(family_id, 1)
    part, code = next(part for part in question.parts if part.name == name), model_code(question, "python")
    assert right in code
    assert with_code(question, part, code.replace(right, wrong)).mistake == mistake


def test_a_scikit_learn_pipeline_does_not_leak():
    for question in variants("code-cross-validation", 3):
        part = question.parts[1]
        X, y, folds, lam = inputs(part).values()
        model = make_pipeline(StandardScaler(), Ridge(lam))
        scores = cross_val_score(model, X, y, cv=PredefinedSplit(folds), scoring="neg_mean_squared_error")
        assert marked(part, -scores).verdict == "correct"


def test_scikit_learns_lasso_at_its_default_tolerance_is_near_enough():
    def fitted(X, y, lam):
        return Lasso(lam / (2 * len(y)), fit_intercept=False, max_iter=100_000).fit(X, y)

    def error(model, X, y):
        return np.mean((y - model.predict(X)) ** 2)

    for question in variants("code-wide-data", 5):
        X, y, X_test, y_test, folds, lams = inputs(question.parts[2]).values()
        outs = [folds == fold for fold in set(folds)]
        best = min(lams, key=lambda lam: sum(error(fitted(X[~o], y[~o], lam), X[o], y[o]) for o in outs))
        model = fitted(X, y, best)
        outputs = [best, np.count_nonzero(model.coef_), error(model, X_test, y_test)]
        assert marked(question.parts[2], outputs).verdict == "correct"
