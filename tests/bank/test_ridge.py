import re

import numpy as np
import pytest
import sympy
from as_printed import in_every_scaling, numbers, papers
from scipy.optimize import minimize
from sklearn.linear_model import Ridge

SEEDS = 15


def ridge(X, y, lam):
    return Ridge(alpha=lam, fit_intercept=False).fit(X, y).coef_


def test_ridge_intercept():
    for paper in in_every_scaling("ridge-intercept", SEEDS):
        x, y = paper.rows()
        X, lam = x[:, None], paper.factor() * paper.find(r"\lambda = #")
        fit, shifted = (Ridge(alpha=lam).fit(X, y + shift) for shift in (0, paper.find("should be # higher")))
        paper.expect("slope", fit.coef_[0])
        paper.expect("intercept", fit.intercept_)
        paper.expect("shifted", [shifted.coef_[0], shifted.intercept_])
        paper.expect("limit", Ridge(alpha=1e12).fit(X, y).predict([[paper.find("at $x = #")]])[0])
        charged = ridge(np.column_stack([np.ones_like(x), x]), y, lam)
        assert paper.mark("slope", charged[1]).mistake == "intercept_charged"


def test_ridge_two_features():
    for paper in in_every_scaling("ridge-two-features", SEEDS):
        X, y, lam = paper.matrix(0), paper.matrix(1).ravel(), paper.factor() * paper.find(r"\lambda = #")
        system = sum(np.outer(row, row) for row in X) + np.diag([lam, lam])
        paper.expect("system", system)
        paper.expect("right_side", y @ X)
        paper.expect("determinant", np.linalg.det(system))
        paper.expect("weights", ridge(X, y, lam))


def typed_objective(text):
    """The printed J(w), with its sum of squares left as RSS."""
    latex = re.search(r"J\(w\) = (.*) ,\$\$", text)[1].replace(r"\sum_i (y_i - w x_i)^2", "RSS")
    plain = re.sub(r"\\frac\{(.*?)\}\{(.*?)\}", r"((\1)/(\2))", latex.replace(r"\lambda", "lam")).replace("2n", "2*n")
    return sympy.sympify(re.sub(r"(?<=[\w)]) +(?=[\w(])", "*", plain.strip()))


def test_derive_ridge():
    w, Sxx, Sxy = sympy.symbols("w Sxx Sxy")
    for paper in papers("derive-ridge", SEEDS):
        J = typed_objective(paper.text).subs("RSS", Sxx * (w - Sxy / Sxx) ** 2)
        # Central differences are exact for a quadratic.
        below, above = J.subs(w, w - 1), J.subs(w, w + 1)
        gradient, curvature = sympy.expand((above - below) / 2), sympy.expand(above - 2 * J + below)
        paper.expect("gradient", str(gradient))
        paper.expect("curvature", str(curvature))
        paper.expect("minimiser", str(-gradient.subs(w, 0) / curvature))


def test_two_bowls():
    answers = set()
    for paper in in_every_scaling("two-bowls", SEEDS):
        ols, X = paper.matrix(0).ravel(), np.linalg.cholesky(paper.matrix(1)).T
        y = X @ ols
        w = ridge(X, y, paper.factor() * paper.find(r"\lambda = #"))
        answer = "Yes" if np.linalg.matrix_rank([w, ols], tol=1e-9) == 1 else "No"
        paper.expect("right_side", X.T @ y)
        paper.expect("minimum", w)
        paper.expect("kept", w / ols)
        paper.expect("segment", answer)
        answers.add(answer)
    assert answers == {"Yes", "No"}


def test_two_bowls_compares_curvatures_truly_in_every_scaling():
    found = 0
    for paper in in_every_scaling("two-bowls", 100):
        for text in (text for text in paper.options("general") if "more sharply" in text):
            on_error, on_penalty = paper.divisors(paper.find("$n = #$") if "$n = " in paper.text else None)
            rss = 2 * paper.matrix(1)
            total = rss / on_error + 2 * paper.find(r"\lambda = #") / on_penalty * np.eye(2)
            assert np.linalg.eigvalsh(total - (rss if "RSS" in text else rss / on_error)).min() > 0
            found += 1
    assert found


def test_singular_design():
    for paper in in_every_scaling("singular-design", 2 * SEEDS):
        X, y, lam = paper.matrix(0), paper.matrix(1).ravel(), paper.factor() * paper.find(r"For $\lambda = #")
        assert paper.matrix(2).tolist() == (X.T @ X).tolist()
        assert np.linalg.matrix_rank(X) < 3
        paper.expect("rank", np.linalg.matrix_rank(X))
        kept = np.array(paper.find("just features # and #"), int) - 1
        independent = np.linalg.matrix_rank(np.vstack([X[:, kept], paper.find("two features are # and #")])) == 2
        paper.expect("solutions", paper.option("solutions", "Just one when" if independent else "Infinitely"))
        paper.expect("eigenvalues", np.linalg.eigvalsh(X.T @ X + lam * np.eye(3))[::-1])
        paper.expect("weights", ridge(X, y, lam))
        assert paper.mark("weights", np.linalg.pinv(X, 1e-9) @ y).mistake == "no_penalty"

        doubled = np.linalg.eigvalsh(X.T @ X)[::-1] + 2 * lam
        marks = paper.mark_together(eigenvalues=doubled, weights=ridge(X, y, 2 * lam))
        assert (marks["eigenvalues"].verdict, marks["weights"].verdict) == ("wrong", "correct")


def test_ridge_spectrum():
    rng = np.random.default_rng(0)
    for paper in in_every_scaling("ridge-spectrum", SEEDS):
        d, lam = numbers(re.search(r"equal to (.*?)\. ", paper.text)[1]), paper.factor() * paper.find(r"\lambda = #")
        assert min(d) ** 2 < lam < max(d) ** 2, "a claim about the directions on one side of λ would be vacuous"
        U, V = (np.linalg.qr(rng.normal(size=(rows, 4)))[0] for rows in (9, 4))
        X, y = U * d @ V.T, rng.normal(size=9)
        paper.expect("factors", (ridge(X, y, lam) @ V) / (np.linalg.lstsq(X, y)[0] @ V))
        paper.expect("df", np.trace(X @ ridge(X, np.eye(9), lam).T))
        paper.expect("condition", np.linalg.cond(X.T @ X + lam * np.eye(4)))


def test_the_worked_table_of_factors_holds_together_in_every_scaling():
    for paper in in_every_scaling("ridge-spectrum"):
        lines = [line for line in paper.question.parts[0].solution.splitlines() if line.startswith("|")]
        d, squares, raised, factors = np.array([numbers(line) for line in lines[2:]]).T
        assert raised == pytest.approx(d**2 + paper.factor() * paper.find(r"\lambda = #"))
        assert factors == pytest.approx(squares / raised, rel=1e-3)


def entry_giving_ridge(rows, divisor, alpha):
    """The extra row that makes least squares minimise RSS/divisor + αw², for data with x = y = 1."""
    w = minimize(lambda w: rows * (1 - w[0]) ** 2 / divisor + alpha * w[0] ** 2, [0], tol=1e-12).x[0]
    return (rows / w - rows) ** 0.5


def test_augmented_data():
    for paper in papers("augmented-data", SEEDS):
        X, y, lam = paper.matrix(0), paper.matrix(1).ravel(), paper.find(r"with $\lambda = #")
        extra = lam**0.5 * np.eye(3)[1:]
        Z, fit = np.vstack([X, extra]), Ridge(alpha=lam).fit(X[:, 1:], y)
        assert np.linalg.lstsq(Z, [*y, 0, 0])[0] == pytest.approx([fit.intercept_, *fit.coef_])
        paper.expect("row", [*extra[int(paper.find(r"term $\lambda w_#")) - 1], 0])
        paper.expect("diagonal", np.diag(Z.T @ Z))
        with_ones = extra + np.array([1, 0, 0])
        row = [*with_ones[int(paper.find(r"term $\lambda w_#")) - 1], 0]
        marks = paper.mark_together(row=row, diagonal=(np.vstack([X, with_ones]) ** 2).sum(axis=0))
        assert (marks["row"].mistake, marks["diagonal"].verdict) == ("constant_one", "correct")
        rows = paper.find("has $n = #")
        paper.expect("count", rows + paper.find("and # features"))
        divisor = 2 * rows if "{2n}" in paper.text else rows
        paper.expect("entry", entry_giving_ridge(rows, divisor, paper.find(r"\rVert^2 + # \sum")))
