import numpy as np
import pytest
from as_printed import in_every_scaling
from sklearn.datasets import load_diabetes
from sklearn.linear_model import Ridge
from sklearn.model_selection import PredefinedSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from regquiz.authoring.datasets import Dataset

_diabetes = load_diabetes(scaled=False)
_X, _y, _names = _diabetes.data, _diabetes.target, tuple(_diabetes.feature_names)
TABLES = {
    "simulated": None,
    "diabetes": Dataset(_names, "progress", _X, _y),
    "40 rows, tiny centred target": Dataset(("split", "y", "fold"), "x1", _X[:40, 1:4], (_y[:40] - 150) * 1e-7),
    "one feature, huge target": Dataset(("bmi",), "cost", _X[:, 2:3], _y * 1e9),
    "standardised, binary target": Dataset(
        _names, "high", StandardScaler().fit_transform(_X), np.where(_y > 140, 1.0, 0.0)
    ),
}
on_every_table = pytest.mark.parametrize("data", TABLES.values(), ids=TABLES)


def read(paper):
    columns = paper.csv()
    X = np.column_stack([values for name, values in columns.items() if name.startswith("x")])
    return X, columns["y"], columns["split"] == "train"


def ridge(lam):
    return make_pipeline(StandardScaler(), Ridge(alpha=lam))


@on_every_table
def test_ridge_from_csv(data):
    for paper in in_every_scaling("ridge-from-csv", 6 if data else 15, data):
        (X, y, train), lam = read(paper), paper.find(r"\lambda = #")
        lam *= paper.factor(24, y=y[train])
        model = ridge(lam).fit(X[train], y[train])
        squares = (y - model.predict(X)) ** 2
        paper.expect("weights", model[-1].coef_)
        paper.expect("intercept", model[-1].intercept_)
        paper.expect("prediction", model.predict(X[~train])[0])
        paper.expect("errors", [squares[train].mean(), squares[~train].mean()])
        as_pandas = (X[train] - X[train].mean(axis=0)) / X[train].std(axis=0, ddof=1)
        assert paper.mark("weights", Ridge(alpha=lam).fit(as_pandas, y[train]).coef_).mistake == "sample_sd"


def fit(paper, model, lam, X, y):
    """Each fit scales the printed objective by its own rows."""
    return model(paper.factor(len(y), y=y) * lam).fit(X, y)


def cross_validate(paper, model, lam, X, y, folds):
    splits = PredefinedSplit(folds).split()
    return np.mean([(y[out] - fit(paper, model, lam, X[kept], y[kept]).predict(X[out])) ** 2 for kept, out in splits])


@on_every_table
def test_cv_from_csv(data):
    for paper in in_every_scaling("cv-from-csv", 3 if data else 12, data):
        X, y, train = read(paper)
        folds, lambdas = paper.csv()["fold"][train], [float(text) for text in paper.headings("errors")]
        errors = [cross_validate(paper, ridge, lam, X[train], y[train], folds) for lam in lambdas]
        best = lambdas[np.argmin(errors)]
        paper.expect("errors", errors)
        paper.expect("best", best)
        paper.expect("test", np.mean((y - fit(paper, ridge, best, X[train], y[train]).predict(X))[~train] ** 2))


def test_scaling_outside_the_folds_is_named():
    for paper in in_every_scaling("cv-from-csv", 3):
        X, y, train = read(paper)
        Z, folds = StandardScaler().fit_transform(X[train]), paper.csv()["fold"][train]
        leaky = [cross_validate(paper, Ridge, float(lam), Z, y[train], folds) for lam in paper.headings("errors")]
        assert paper.mark("errors", leaky).mistake == "scaled_outside"
