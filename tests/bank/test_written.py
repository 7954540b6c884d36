"""Each written family's rubric, against the conclusion that its printed material leads to by another route."""

import re
from functools import cache

import numpy as np
import pytest
from as_printed import numbers, papers
from scipy import optimize
from sklearn.linear_model import Lasso, LinearRegression, Ridge

from regquiz.authoring.bank import Bank
from regquiz.study.booklet import Booklet

WRITTEN = [family.id for family in Bank() if family.id.startswith("explain-")]
WORDS = {2: (20, 75), 5: (75, 190), 10: (90, 300)}  # a formula counts as one word


drawn = cache(papers)


def marked(family_id, count=40, having=""):
    """The papers whose text has those words, each with its rubric's points."""
    found = [paper for paper in drawn(family_id, count) if having in paper.text]
    assert found
    return [(paper, [each.text.replace("−", "-") for each in paper.question.parts[0].key.rubric]) for paper in found]


def state(training, validation, noise):
    return "underfits" if training > 1.5 * noise else "overfits" if validation > 1.5 * noise else "fits well"


def least(function, low=-50, high=50):
    return optimize.minimize_scalar(function, bounds=(low, high), method="bounded", options={"xatol": 1e-9}).x


@pytest.mark.parametrize("family_id", WRITTEN)
def test_forty_students_get_ten_different_arguments_of_fitting_length(family_id):
    arguments = set()
    for paper, points in marked(family_id):
        (part,) = paper.question.parts
        fewest, most = WORDS[part.marks]
        assert [point.weight for point in part.key.rubric] == [1] * int(part.marks)
        assert fewest <= len(re.sub(r"\$\$?[^$]+\$\$?", "maths", part.solution).split()) <= most
        arguments.add(re.sub(r"\$[^$]*\$|\b[ABC]\b|[^A-Za-z]", "", " ".join(points)))  # no numbers, maths or labels
    assert len(arguments) >= 10


def test_they_all_typeset():
    questions = [paper.question for family_id in WRITTEN for paper in papers(family_id, 4)]
    booklet = Booklet("qa", "1", questions, len(questions))
    assert booklet.render(".pdf").startswith(b"%PDF")


def test_objective_terms():
    for paper, points in marked("explain-objective-terms", 60, "fits one linear model"):
        training, validation = (column[1] / column[0] for column in paper.columns(start=1))
        verdict = "mistake" if training < 1 else "helped" if validation < 0.9 else "worse" if validation > 1.1 else "no"
        assert verdict in points[1]
    for paper, points in marked("explain-objective-terms", 60, "Does this budget"):
        w, s = paper.find("slopes $(#, #)$"), paper.find(r"\le #")
        size = np.abs(w).sum() if "|w_1|" in paper.text else np.square(w).sum()
        assert ("fit changes" in points[0]) == (size > s) == ("positive" in points[1])
    for paper, points in marked("explain-objective-terms", 60, "Two candidate fits"):
        rss, penalty = paper.columns(start=1)
        now, weak, strong = ((rss + lam * penalty).argmin() for lam in (paper.find(r"\lambda = #"), 1e-9, 1e9))
        assert f"Prefers {'AB'[now]}" in points[0]
        assert ("weaker" if weak != now else "stronger" if strong != now else "nothing") in points[1]
    for paper, points in marked("explain-objective-terms", 60, "prediction for that row"):
        mean = paper.find("have mean #") if paper.find(r"j \ge #") else 0
        limit = paper.find("predicts #") if "falls towards" in paper.text else mean
        assert (numbers(points[0]) or [0]) == [limit]


def test_lasso_zeros():
    for paper, points in marked("explain-lasso-zeros", 60, "One weight minimises"):
        z, lam, power = paper.find("z = #"), paper.find(r"\lambda = #"), 1 if "|w|" in paper.text else 2
        best = least(lambda w, z=z, lam=lam, power=power: (w - z) ** 2 + lam * abs(w) ** power)
        assert numbers(points[0]) == pytest.approx([best], abs=0.006)
    for paper, points in marked("explain-lasso-zeros", 60, "slope of the RSS"):
        slope, lam, power = paper.find("$ is #"), paper.find(r"\lambda = #"), 1 if "|w|" in paper.text else 2
        best = least(lambda w, slope=slope, lam=lam, power=power: 3 * w**2 + slope * w + lam * abs(w) ** power)
        assert ("zero" if abs(best) < 1e-6 else "positive" if best > 0 else "negative") in points[0]
    for paper, points in marked("explain-lasso-zeros", 60, "are circles"):
        centre, budget, power = paper.find("$(#, #)$"), paper.find(r"\le #"), 1 if "|w_1|" in paper.text else 2
        if (np.abs(centre) ** power).sum() < budget:
            assert "within the budget" in points[0]
            continue
        angles = np.linspace(0, 2 * np.pi, 4001)
        rim = np.column_stack([np.cos(angles), np.sin(angles)])
        rim *= (budget / (np.abs(rim) ** power).sum(axis=1, keepdims=True)) ** (1 / power)
        zeros = np.flatnonzero(abs(rim[np.linalg.norm(rim - centre, axis=1).argmin()]) < 1e-9)
        assert (f"only $w_{zeros[0] + 1}$" if len(zeros) else "neither") in points[1]


def test_ridge_facts():
    for paper, points in marked("explain-ridge-facts", 60, "suspects a bug"):
        _, *w, rss = paper.columns()
        size = np.square(w).sum(axis=0)
        assert ("Says yes" in points[0]) == (size[1] > size[0] or rss[1] < rss[0])
    for paper, points in marked("explain-ridge-facts", 60, "In every row"):
        factor = re.search(r"x_2 = (.*?)x_1", paper.text)[1]
        x = np.array([-1.0, 0, 1])
        fit = Ridge().fit(np.column_stack([x, float({"": 1, "-": -1}.get(factor, factor)) * x]), x).coef_
        assert numbers(points[0])[-1] == pytest.approx(paper.find("w_1 = #") * fit[1] / fit[0])
    for paper, points in marked("explain-ridge-facts", 60, "exactly one best"):
        rows, features = paper.find("There are # rows and # features")
        dependent = rows <= features or "sum of two" in paper.text
        assert ("is unique" in points[1]) == (paper.find(r"\lambda = #") > 0 or not dependent)


def test_scaling():
    for paper, points in marked("explain-scaling", 60, "is added to every value"):
        rows, lam, amount = int(paper.find("to # rows")), paper.find(r"\lambda = #"), paper.find("Then # is")
        X = np.column_stack([np.ones(rows), np.linspace(-1, 1, rows)])
        charges, y = lam * np.diag([1 - paper.find(r"j \ge #"), 1]), X[:, 1].copy()
        before = np.linalg.solve(X.T @ X + charges, X.T @ y)
        y *= paper.find("w_1 = #") / before[1]
        if "of the target" in paper.text:
            y += amount
        else:
            X[:, 1] += amount
        after = np.linalg.solve(X.T @ X + charges, X.T @ y)
        assert numbers(points[0])[-1] == pytest.approx(after[0] - before[0], abs=0.051)
    for paper, points in marked("explain-scaling", 60, "A test row has"):
        means, sds = paper.columns(start=1)
        z = (paper.find("the value #") - means[0]) / sds[0]
        if abs(z - paper.find("the model # for")) < 0.006:
            assert "this is right" in points[1]
        else:
            assert numbers(points[1]) == pytest.approx([z], abs=0.0051)
    for paper, points in marked("explain-scaling", 60, "A change of units"):
        k = paper.find("values by #") ** (-1 if "divides" in paper.text else 1)
        weight = LinearRegression().fit([[0], [k]], [0, paper.find("the weight #")]).coef_
        assert numbers(points[0]) == pytest.approx(weight)
        assert ("stay the same" in points[1]) == bool(re.search("least squares|standardised", paper.text))


def test_fit():
    for paper, points in marked("explain-fit", 60, "A colleague proposes"):
        found = state(*paper.find("MSE of # and a validation MSE of #"), paper.find("variance #"))
        assert found in points[0]
        helps = {"overfits": "stronger|more training", "underfits": "weaker"}.get(found)
        assert ("Accepts" in points[1]) == bool(helps and re.search(helps, paper.text))
    for paper, points in marked("explain-fit", 60, "five fits predict"):
        predictions = np.array(paper.find("predict #, #, #, # and #"))
        biased = (predictions.mean() - paper.find("equals #")) ** 2 > predictions.var()
        assert ("Names bias" in points[0]) == biased == ("Lowers" in points[1])
    for paper, points in marked("explain-fit", 60, "one thing is changed"):
        bias, variance = np.diff(paper.columns(start=1))[:, 0]
        assert ("raised" if bias > 0 else "lowered" if variance > 0 else "grew") in points[0]
        assert ("fell" if bias + variance < 0 else "rose") in points[1]


def test_choosing_lambda():
    for paper, points in marked("explain-choosing-lambda"):
        lambdas, training, validation, test = paper.columns()
        reason = re.search(r"gives the least (\w+)", paper.text)[1]
        column = {"validation": validation, "test": test}.get(reason, training)
        assert paper.find(r"favour $\lambda = #") == lambdas[column.argmin()]
        assert ("Accepts" in points[0]) == (reason == "validation")
        assert (np.diff(training) > 0).all() and (training < validation).all()
        action = {0: "grid below", 4: "grid above"}.get(validation.argmin(), "Settles")
        assert ("much wider" if lambdas[-1] < 2 * lambdas[0] else action) in points[1]


def test_technique():
    for paper, points in marked("explain-technique", 60, "saved at six points"):
        epochs, _, validation = paper.rows()
        assert ("longer" if validation.argmin() == 5 else f"epoch {epochs[validation.argmin()]:g}.") in points[0]
    for paper, points in marked("explain-technique", 60, "is dropped with"):
        rate, h = paper.find("probability #"), paper.find("activation #")
        average = (1 - rate) * (h / paper.find("divided by #") if "divided" in paper.text else h)
        assert ("is right" in points[1]) == (paper.find("passes on #") == pytest.approx(average))
    for paper, points in marked("explain-technique", 60, "is pruned by"):
        charge, leaves, rise = paper.find("plus # for"), paper.find("in # leaves"), paper.find("RSS by #")
        assert ("Keeps" in points[0]) == (charge * leaves < rise + charge)
    for paper, points in marked("explain-technique", 60, "Gradient descent"):
        w, lam = paper.find("One weight is #"), paper.find(r"\lambda = #")
        new = (1 - 0.2 * lam) * w - 0.1 * paper.find("for it is #")
        assert numbers(points[0]) == pytest.approx([new], abs=6e-4)
        assert ("balances" if new == pytest.approx(w) else "weaker" if abs(new) > abs(w) else "stronger") in points[1]
    for paper, points in marked("explain-technique", 60, "Logistic regression"):
        overlap = max(paper.find("Class 0 has $x$ = #, # and #")) > min(paper.find("class 1 has $x$ = #, # and #"))
        assert ("is finite" in points[1]) == (overlap or "no penalty" not in paper.text)


def test_objective():
    for paper, points in marked("explain-objective"):
        _, *slopes = paper.find("= (#, #, #, #)")
        power = 1 if "**lasso**" in paper.text else 2
        total = paper.find("add up to #") + paper.find(r"\lambda = #") * np.linalg.norm(slopes, power) ** power
        assert numbers(points[3]) == pytest.approx([total])
        right = r"$$\sum_i (y_i - \hat y_i)^2 + \lambda \sum_{j=1}^3 " + ("|w_j|" if power == 1 else "w_j^2")
        assert (right in paper.text) == ("is right" in points[0])


def test_ridge_and_lasso():
    for paper, points in marked("explain-ridge-and-lasso"):
        fits = paper.columns(start=1)
        (lasso,) = np.flatnonzero((fits == 0).any(axis=1))
        assert f"Fit {'AB'[lasso]}" in points[0]
        assert ["drops both", "just one", "keeps both"][np.count_nonzero(fits[lasso, :2])] in points[1]
        gap = (fits[1 - lasso, -1] - fits[lasso, -1]) / paper.find("about #")
        assert not 0.7 < abs(gap) < 3
        assert ("Chooses lasso" in points[4]) == (gap > 0 if abs(gap) > 3 else "as few features" in paper.text)


def test_ridge_is_preferred_for_steadiness_only_where_it_is_the_steadier():
    gram = 20 * np.eye(2) + 18 * np.eye(2)[::-1]
    X, noise = np.linalg.cholesky(gram).T, np.random.default_rng(0).normal(size=(2, 60))
    for paper, _ in marked("explain-ridge-and-lasso", having="change little from sample to sample"):
        fits = paper.columns(start=1)
        ridge = fits[(fits != 0).all(axis=1)][0, :2]
        samples = (X @ np.linalg.solve(gram, (gram + 6 * np.eye(2)) @ ridge))[:, None] + noise
        models = Ridge(6, fit_intercept=False), Lasso(30 / 4, fit_intercept=False)
        of_ridge, of_lasso = (model.fit(X, samples).coef_.var(axis=0).sum() for model in models)
        assert of_ridge < of_lasso


def test_two_rules():
    sizes = dict.fromkeys(["grams", "minutes", "millimetres", "days"], 1)
    sizes |= {"kilograms": 1000, "hours": 60, "centimetres": 10, "weeks": 7, "metres": 1000, "kilometres": 10**6}
    for paper, points in marked("explain-two-rules"):
        old, new = re.search(r", in (\w+)\. A coll.* feature is changed to (\w+)", paper.text, re.DOTALL).groups()
        assert numbers(points[2]) == pytest.approx([paper.find("feature is #") * sizes[new] / sizes[old]])
        assert ("do not" in points[0]) == ("every column" in paper.text) == ("intercept" in points[4])
        assert ("stay the same" in points[3]) == ("is divided by" in paper.text)


def test_two_rules_says_what_a_shifted_target_really_does():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(30, 3))
    X -= X.mean(axis=0)
    y = 40 + X @ [3, -2, 1] + rng.normal(size=30)
    for paper, points in marked("explain-two-rules"):
        charged = "every column" in paper.text
        model = (Ridge(5) if "A ridge model" in paper.text else Lasso(0.5)).set_params(fit_intercept=not charged)
        columns = np.column_stack([np.ones(30), X]) if charged else X
        before, after = (model.fit(columns, y + shift).predict(columns) for shift in (0, 273.15))
        assert ("do not" in points[0]) == (not np.allclose(after - before, 273.15, atol=0.01))


def test_large_weights():
    for paper, points in marked("explain-large-weights"):
        for at, text in enumerate(paper.question.stem.replace("−", "-").split("**Model")[1:]):
            w = float(re.search(r"(?:the weight|\$ is|weight is|column, is) (-?\d+)", text)[1])
            assert ("it is overfitting" in points[2 * at + 1]) == (abs(numbers(text)[-1] / w - 1) > 0.5)
            if "constant column" in text:  # two means of so many targets differ by a few standard errors at most
                rows, spread = numbers(text)[1:3]
                assert abs(numbers(text)[-1] - w) < 4 * spread * (2 / rows) ** 0.5
            if twin := re.search(r"above ([\d.]+), has the weight (-?\d+)", text):
                correlation, partner = map(float, twin.groups())
                spread = float(re.search(r"deviation of (\d+)", text)[1])
                assert w**2 + partner**2 + 2 * correlation * w * partner < spread**2


def test_sweep():
    for paper, points in marked("explain-sweep", 20):
        lambdas, training, validation, norms = paper.columns()
        start, end = (list(lambdas).index(lam) for lam in paper.find(r"$\lambda$ from # to #"))
        for point, column in ((points[0], norms), (points[1], training)):
            assert ("falls" in point) == (column[end] < column[start])
            assert numbers(point) == [column[start], column[end]]
        assert ("was good" in points[2]) == (validation[end] < validation[start])


def test_regularization():
    for paper, points in marked("explain-regularization"):
        errors = paper.find("of # on the training rows and # on")
        assert state(*errors, paper.find("variance #")) in points[0]
        power = 1 if "pick out a few" in paper.text else 2
        fits = np.array([paper.find(name + " has $(#, #)$ and an RSS of #") for name in "AB"])
        assert fits[:, 2].min() > 30 * errors[0]  # no RSS beats that of least squares on a modest training set
        totals = fits[:, 2] + paper.find(r"\lambda = #") * (abs(fits[:, :2]) ** power).sum(axis=1)
        assert f"Prefers {'AB'[totals.argmin()]}" in points[4] and numbers(points[4]) == list(totals)
        assert ("gain in fit" in points[5]) == (totals.argmin() == fits[:, 2].argmin())


def test_sparsity():
    for paper, points in marked("explain-sparsity", 25):
        z, lam = paper.rows()[1], paper.find(r"Take $\lambda = #")
        first, second = (
            np.array([least(lambda w, v=v, each=each: (w - v) ** 2 + each * abs(w)) for v in z]).round(5)
            for each in (lam, paper.find(r"refitted with $\lambda = #"))
        )
        assert numbers(points[2]) == pytest.approx(first, abs=1e-4)
        named = int(paper.find("ridge weight of $x_#")) - 1
        ridge = least(lambda w, v=z[named], lam=lam: (w - v) ** 2 + lam * w**2)
        assert numbers(points[4]) == pytest.approx([ridge], abs=0.0051)
        assert ("that lasso shrinks" in points[5]) == (abs(first[named]) < abs(ridge))
        assert numbers(points[6]) == list(np.flatnonzero((first == 0) != (second == 0)) + 1)


def test_ridge():
    for paper, points in marked("explain-ridge", 25):
        gram, xty, lam = paper.matrix(0), paper.matrix(1)[:, 0], paper.find(r"for $\lambda = #")
        rows = paper.find("n = #") if r"\frac{1}{n}" in paper.text else 1
        centre = paper.find("v = (#, #)") if "earlier study" in paper.text else [0, 0]
        charges = paper.find("entries # and #") if "is diagonal" in paper.text else [1, 1]

        def objective(w, gram=gram, xty=xty, lam=lam, rows=rows, centre=centre, charges=charges):
            return (w @ gram @ w - 2 * w @ xty) / rows + lam * np.dot(charges, (w - centre) ** 2)

        w = optimize.minimize(objective, [0, 0]).x
        assert numbers(points[3]) == pytest.approx(w, abs=0.0051)
        intercept = paper.find("the mean #") - np.dot(paper.find("means # and #"), w)
        assert numbers(points[4]) == pytest.approx([intercept], abs=0.051)
        assert ("not unique" in points[5]) == (np.linalg.matrix_rank(gram) == 1)


def test_bias_variance_by_simulation():
    noise = np.random.default_rng(0).standard_normal(200_000)
    for paper, points in marked("explain-bias-variance", 25):
        slope = re.search(r"y = (.*?)x\$", paper.text)[1]
        slope, variance = float({"": 1, "-": -1}.get(slope, slope)), paper.find(r"\sigma^2 = #")
        spread, lam = paper.find("x_i^2 = #"), paper.find(r"Take $\lambda = #")
        xty = slope * spread + (variance * spread) ** 0.5 * (noise - noise.mean())
        estimates = xty / (spread + lam)
        free, now, raised = (np.mean((xty / (spread + each) - slope) ** 2) for each in (0, lam, 1.01 * lam))
        stated = [numbers(point)[0] for point in points[:3]]
        assert stated == pytest.approx([estimates.mean() - slope, estimates.var(), now], rel=0.06)
        assert ("helps" in points[3]) == (now < free) and ("rise" in points[4]) == (raised < now)
        gaussian = "Gaussian prior" in paper.text
        minus_log_prior = 0.5 / paper.find("deviation #") ** 2 if gaussian else 1 / paper.find("|w|/#")
        assert numbers(points[9]) == pytest.approx([2 * variance * minus_log_prior])


def test_validation():
    for paper, points in marked("explain-validation"):
        lambdas, means = paper.rows()
        assert ("unsound" in points[4]) == (means.argmin() in (0, 4))
        assert numbers(points[8]) == [lambdas[means <= means.min() + paper.find("standard error of #")].max()]
        assert ("unsound" in points[2]) == ("Before splitting" in paper.text)
        assert ("unsound" in points[6]) != ("scored once" in paper.text)


def test_same_idea():
    for paper, points in marked("explain-same-idea"):
        projects = re.findall(r"^- \*\*.*", paper.text, re.MULTILINE)
        for at, (text, errors) in enumerate(zip(projects, paper.columns(start=1).T, strict=True)):
            assert state(*errors) in points[3 * at + 1]
            frees, restrains = ("raises", "lowers") if re.search(r"epochs|\$C |degree", text) else ("lowers", "raises")
            move = {"overfits": restrains, "underfits": frees, "fits well": "leaves"}[state(*errors)]
            assert move in points[3 * at + 2]
