from itertools import product

import numpy as np
import pytest
from as_printed import numbers, papers
from scipy import optimize
from sklearn.linear_model import LinearRegression, Ridge

SEEDS = 15


def test_weight_decay_step():
    for paper in papers("weight-decay-step", SEEDS):
        w, gradient = paper.columns(start=1)
        lam, rate, rows = paper.find(r"$\lambda = #"), paper.find(r"\eta = #"), paper.find("$n = #")
        divisor = 2 * rows if r"\frac{\lambda}{2n}" in paper.text else 2 if r"\frac{\lambda}{2}" in paper.text else 1

        def step(w, gradient, charge=lam / divisor, rate=rate):
            return w - rate * optimize.approx_fprime(w, lambda v: gradient @ v + charge * (v[1:] @ v[1:]))

        paper.expect("factor", step(np.ones(3), np.zeros(3))[1])
        paper.expect("step", step(w, gradient))
        left = np.ones(3)
        for _ in range(int(paper.find("zero for # steps"))):
            left = step(left, np.zeros(3))
        paper.expect("share", left[1])


def test_logistic_penalty():
    for paper in papers("logistic-penalty", 30):
        zeros, ones = (np.column_stack([layer.x, layer.y]) for layer in paper.plots["points"].layers)
        X, y = np.r_[zeros, ones], np.r_[-np.ones(len(zeros)), np.ones(len(ones))]
        margins = y[:, None] * np.column_stack([np.ones(len(y)), X])
        assert optimize.linprog(np.zeros(3), -margins, -np.ones(len(y)), bounds=(None, None)).success

        (feature,) = np.delete(X, int(paper.find("forces $w_# = 0")) - 1, axis=1).T
        classifiers = product(np.arange(-15.25, 16, 0.5), (-1, 0, 1))
        paper.expect("errors", min(np.sum(np.sign(w0 + w * feature) != y) for w0, w in classifiers))


def test_prune_tree():
    for paper in papers("prune-tree", SEEDS):
        names = [row[0] for row in paper.table()[1:]]
        depths, nodes, leaves, rss = paper.columns(start=1)
        assert np.all((nodes == 2 * leaves - 1) & (depths < leaves) & (leaves <= 2**depths))
        costs = rss + paper.find(r"when $\alpha = #") * leaves
        paper.expect("costs", costs)
        paper.expect("best", names[costs.argmin()])
        pair = [int(number) - 1 for number in paper.find("do T# and T# have")]
        difference = np.polysub(*np.column_stack([leaves, rss])[pair])
        paper.expect("switch", np.roots(difference)[0])


def run_with_patience(losses, patience):
    """The last epoch run, and the epoch kept."""
    best, failures = 1, 0
    for epoch, loss in enumerate(losses[1:], 2):
        best, failures = (epoch, 0) if loss < losses[best - 1] else (best, failures + 1)
        if failures == patience:
            break
    return epoch, best


def test_early_stopping():
    for paper in papers("early-stopping", 60):
        _, _, losses = paper.columns()
        stopped, kept = run_with_patience(losses, paper.find("With $P = #"))
        paper.expect("stopped", stopped)
        paper.expect("restored", kept)
        paper.expect("needed", min(p for p in range(1, 18) if run_with_patience(losses, p)[1] == losses.argmin() + 1))
        assert paper.mark("stopped", run_with_patience(losses, 1)[0]).mistake == "first_rise"


def test_the_kept_epoch_follows_the_students_own_stopping_epoch():
    for paper in papers("early-stopping", SEEDS):
        _, _, losses = paper.columns()
        patience = int(paper.find("With $P = #"))
        _, kept = run_with_patience(losses, patience)
        too_soon, kept_then = run_with_patience(losses, 1)

        def earned(stopped, restored, paper=paper):
            return paper.mark_together(stopped=stopped, restored=restored)["restored"].marks

        assert earned(too_soon, kept_then) == 1
        assert earned(len(losses) + 1, losses.argmin() + 1) == 1
        assert earned(kept + patience - 1, kept - 1) == 0


def test_dropout():
    for paper in papers("dropout", SEEDS):
        _, h, w, mask = paper.rows()
        rate, masks = paper.find("$p = #"), np.array(list(product([0, 1], repeat=len(h))))
        chances = np.where(masks, 1 - rate, rate).prod(axis=1)
        scale = h[0] / (chances @ (masks[:, 0] * h[0])) if "*inverted*" in paper.text else 1
        paper.expect("training", scale * (mask * h) @ w)
        paper.expect("test", chances @ (scale * (masks * h) @ w))
        paper.expect("masks", len(list(product([0, 1], repeat=int(sum(paper.find("of # and # units")))))))


def corruptions(paper, level):
    """(factor, shift, chance) for one feature. The quadrature rules are exact for a squared error."""
    if "dropout" in paper.text:
        return [(0, 0, level), (1 / (1 - level), 0, 1 - level)]
    rule = np.polynomial.legendre.leggauss if "uniform" in paper.text else np.polynomial.hermite_e.hermegauss
    nodes, shares = rule(3)
    return [(1, level * node, share / shares.sum()) for node, share in zip(nodes, shares, strict=True)]


def test_noise_as_penalty():
    for paper in papers("noise-as-penalty", 30):
        n, level = numbers(paper.question.parts[2].prompt)
        # Four rows, each standing for n/4, make two standardised and uncorrelated features.
        X = np.array(list(product([-1.0, 1.0], repeat=2)))
        y = 3 + X @ [paper.find("gives $w_1 = #"), -2]
        outcomes = [np.array(pair).T for pair in product(corruptions(paper, level), repeat=2)]

        def excess(x, w, outcomes=outcomes):
            errors = [
                (chance.prod(), (7 - w[0] - (factor * x + shift) @ w[1:]) ** 2) for factor, shift, chance in outcomes
            ]
            return sum(chance * error for chance, error in errors) - (7 - w[0] - x @ w[1:]) ** 2

        levels, x, w = dict.fromkeys(["sigma", "a", "p"], level), np.array([0.7, -1.9]), np.array([4, 1.5, -2.5])
        at = paper.formula_at("extra", w0=w[0], w1=w[1], w2=w[2], z1=x[0], z2=x[1], **levels)
        assert at == pytest.approx(excess(x, w))

        if "dropout" in paper.text:
            assert paper.mark("extra", "p((w1z1)^2+(w2z2)^2)/(1-p)").verdict == "correct"

        rows = n if "**sum**" in paper.text else 1
        lam = rows * np.mean([excess(row, w) for row in X]) / (w[1:] @ w[1:])
        assert paper.formula_at("formula", n=n, **levels) == pytest.approx(lam)
        paper.expect("strength", lam)

        corrupted = np.concatenate([factor * X + shift for factor, shift, _ in outcomes])
        chances = np.repeat([chance.prod() for _, _, chance in outcomes], len(X))
        fit = LinearRegression().fit(corrupted, np.tile(y, len(outcomes)), sample_weight=chances)
        paper.expect("slope", fit.coef_[0])
        assert fit.coef_ == pytest.approx(Ridge(alpha=lam * len(X) / rows).fit(X, y).coef_)
