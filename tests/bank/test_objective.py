import re

import numpy as np
import pytest
from as_printed import in_every_scaling, papers
from scipy.optimize import brentq, minimize_scalar

SEEDS = 15


def test_objective_anatomy():
    for paper in in_every_scaling("objective-anatomy", 30):
        letter, prompt = re.search(r"\\hat y = \\?(\w+)_0", paper.text)[1], paper.question.parts[1].prompt
        ridge, lasso = f"{letter}1^2 + {letter}2^2", f"|{letter}1| + |{letter}2|"
        asked, other = (ridge, lasso) if "**ridge**" in prompt else (lasso, ridge)
        (error,) = re.findall(r"divided by \$(\w+)\$", prompt) or ["1"]
        (penalty,) = re.findall(r"\\lambda\}\{(\w+)\}", prompt) or ["1"]
        paper.expect("write", f"R/({error}) + lam/({penalty})*({asked})")
        assert paper.mark("write", f"R/({error}) + lam/({penalty})*({other})").mistake == "other_penalty"


def test_evaluate_objective():
    for paper in in_every_scaling("evaluate-objective", SEEDS):
        x1, x2, y = paper.columns(start=1)
        w0, w1, w2 = paper.find("$w_0 = #$, $w_1 = #$ and $w_2 = #$")
        residuals = y - w0 - w1 * x1 - w2 * x2
        power = 1 if "**lasso**" in paper.text else 2
        rss = np.linalg.norm(residuals) ** 2
        under_error, under_penalty = paper.divisors(len(y))
        penalty = paper.find(r"\lambda = #") / under_penalty * np.linalg.norm([w1, w2], power) ** power
        paper.expect("residuals", residuals)
        paper.expect("rss", rss)
        paper.expect("penalty", penalty)
        paper.expect("total", rss / under_error + penalty)


def test_compare_candidates():
    for paper in papers("compare-candidates", SEEDS):
        _, *weights, rss = paper.columns(start=1)
        penalties = {"lasso": np.abs(weights).sum(axis=0), "ridge": np.square(weights).sum(axis=0)}
        scores = {name: rss + paper.find(r"\lambda = #") * penalty for name, penalty in penalties.items()}
        paper.expect("scores", np.column_stack(list(scores.values())))
        for name, score in scores.items():
            paper.expect(name, "ABC"[score.argmin()])
            assert penalties[name][rss.argmin()] > penalties[name].min()
        *pair, name = re.search(r"fits (\w) and (\w) have the same \*\*(\w+)", paper.text).groups()
        first, second = map("ABC".index, pair)
        difference = np.poly1d([penalties[name][first] - penalties[name][second], rss[first] - rss[second]])
        paper.expect("tie", brentq(difference, 0, 1000))


def printed_objective(text, strength, n):
    """The coefficients of the RSS, and of the strength times the penalty."""
    terms = re.search(rf"\$\$(.*)\\text\{{RSS\}} \+ (.*{strength}.*) P", text).groups()
    divisors = [re.search(r"\}\{(\w+)\}", term) for term in terms]
    return [1 / {"2": 2, "n": n, "2n": 2 * n}[divisor[1]] if divisor else 1 for divisor in divisors]


def slope(on_error, on_penalty):
    """Of a small ridge problem, by search. Two objectives are equivalent when they give the same slope."""
    return minimize_scalar(lambda w: on_error * 20 * (3 - w) ** 2 + on_penalty * w**2).x


def matching_strength(target, coefficients):
    return brentq(lambda strength: slope(*coefficients(strength)) - target, 1e-4, 1e4)


def test_convert_lambda():
    for paper in papers("convert-lambda", 2 * SEEDS):
        n, alpha = paper.find("$n = #$"), paper.find(r"\alpha = #")
        (a, b), (c, d) = (printed_objective(paper.text, name, n) for name in ("alpha", "gamma"))
        target = slope(a, b * alpha)
        paper.expect("plain", round(matching_strength(target, lambda lam: (1, lam)), 3))
        paper.expect("other", matching_strength(target, lambda gamma, c=c, d=d: (c, d * gamma)))
        paper.expect("inverse", matching_strength(target, lambda C: (C, 0.5)))

        name = "alpha" if "Program A is run again" in paper.text else "gamma"
        (a, b), (c, d) = (printed_objective(paper.text, name, rows) for rows in (n, 2 * n))
        unchanged = slope(2 * c, d) == pytest.approx(slope(a, b))
        assert unchanged or slope(2 * c, d) == pytest.approx(slope(a, b / 2))
        options = paper.options("duplicated")
        (right,) = [text for text, label in options.items() if paper.mark("duplicated", label).verdict == "correct"]
        assert ("unchanged" if unchanged else "were halved") in right


def test_penalty_or_budget():
    for paper in in_every_scaling("penalty-or-budget", SEEDS):
        x, y = paper.rows()

        def objective(w, lam=0, x=x, y=y, paper=paper):
            return np.sum((y - w * x) ** 2) + paper.factor() * lam * w**2

        radius = paper.find("$s = #$") ** 0.5
        w = minimize_scalar(objective, bounds=(-radius, radius), options={"xatol": 1e-9}).x
        paper.expect("free", minimize_scalar(objective).x)
        paper.expect("constrained", w)
        paper.expect("strength", brentq(lambda lam, w=w: minimize_scalar(objective, args=(lam,)).x - w, 0, 1000))


def components(name):
    """Worked out from the method's name alone."""
    classifier = "classifier" in name
    l1, l2 = re.search("lasso|elastic", name), re.search("ridge|elastic|l2", name)
    return {
        "Task": classifier,
        "Model structure": re.findall("cubic|neural|logistic", name),
        "Score function": (classifier, bool(l1), bool(l2)),
        "Optimiser": bool(l1 or re.search("descent|neural|logistic", name)),
    }


def test_four_components():
    for paper in papers("four-components", 3 * SEEDS):
        methods = [components(name.lower()) for name in re.findall(r"^[12]\. (.*)", paper.text, re.MULTILINE)]
        for part, (one, two) in {"first": methods[:2], "second": methods[2:]}.items():
            paper.expect(part, [paper.option(part, name) for name in one if one[name] != two[name]])
