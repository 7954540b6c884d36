import numpy as np
import pytest
from as_printed import in_every_scaling, papers
from sklearn.datasets import load_diabetes
from sklearn.linear_model import Lasso, Ridge

from regquiz.authoring.datasets import Dataset

_diabetes = load_diabetes(scaled=False)
DIABETES = Dataset(tuple(_diabetes.feature_names), "progress", _diabetes.data, _diabetes.target)


@pytest.mark.parametrize("data", [None, DIABETES])
def test_compute_sweep(data):
    for paper in in_every_scaling("compute-sweep", data=data):
        x, y, x_valid, y_valid = paper.columns()
        assert paper.csv()["y"].tolist() == [*y, *y_valid]
        X, X_valid = (values[:, None] ** np.arange(1, 11) for values in (x, x_valid))
        lambdas = [float(text) for text in paper.headings("errors")]
        fits = [Ridge(alpha=paper.factor(12, y=y) * lam, solver="svd").fit(X, y) for lam in lambdas]
        errors = np.array(
            [[np.mean((y - f.predict(X)) ** 2), np.mean((y_valid - f.predict(X_valid)) ** 2)] for f in fits]
        )
        best = errors[:, 1].argmin()
        paper.expect("errors", errors)
        paper.expect("best", lambdas[best])
        paper.expect("norm", np.linalg.norm(fits[best].coef_))
        assert paper.mark("errors", 12 * errors).mistake == "summed"


def test_pick_lambda():
    for paper in papers("pick-lambda"):
        lambdas, training, validation, test = paper.columns()
        paper.expect("choice", lambdas[validation.argmin()])
        paper.expect("report", test[validation.argmin()])
        assert paper.mark("choice", lambdas[training.argmin()]).mistake == "least_training_error"
        if test.argmin() not in (0, validation.argmin()):
            assert paper.mark("choice", lambdas[test.argmin()]).mistake == "least_test_error"
        assert paper.plots["errors"].layers[1].y.tolist() == validation.tolist()


@pytest.mark.parametrize("data", [None, DIABETES])
def test_lasso_zero_set_accepts_scikit_learn_at_its_default_tolerance(data):
    for paper in in_every_scaling("lasso-zero-set", 60, data):
        *names, target = columns = paper.csv()
        X = np.column_stack([columns[name] for name in names])
        assert len(X) == 40
        weights = (
            Lasso(alpha=paper.factor(40, lasso=True) * paper.find(r"\lambda = #") / 80).fit(X, columns[target]).coef_
        )
        study = paper.text.split("An earlier study kept ")[1].split(", and dropped")[0].replace(",", "").split()
        paper.expect("zeros", [name for name, weight in zip(names, weights, strict=True) if weight == 0])
        paper.expect("weights", weights)
        paper.expect("compare", sum((name in study) != bool(w) for name, w in zip(names, weights, strict=True)))


def test_ridge_one_feature():
    for paper in in_every_scaling("ridge-one-feature"):
        x, y = paper.rows()
        lam = paper.find(r"slope when $\lambda = #")
        slope = Ridge(alpha=paper.factor() * lam, fit_intercept=False).fit(x[:, None], y).coef_[0]
        paper.expect("least_squares", np.linalg.lstsq(x[:, None], y)[0][0])
        paper.expect("slope", slope)
        paper.expect("prediction", slope * paper.find("at $x = #"))
