import re

import numpy as np
import pytest
from as_printed import in_every_scaling, numbers, papers
from scipy import integrate, optimize, stats
from sklearn.linear_model import Ridge
from sklearn.naive_bayes import MultinomialNB

SEEDS = 15


def least(function, low, high):
    return optimize.minimize_scalar(function, bounds=(low, high), method="bounded", options={"xatol": 1e-10}).x


def test_trend_shapes_follow_the_control():
    for paper in papers("trend-shapes", 40):
        frees = "$\\lambda$ is raised" not in paper.text
        shapes = paper.options("shapes")
        (key,) = [part.key for part in paper.question.parts if part.name == "shapes"]
        for item, position in zip(key.items, key.answer, strict=True):
            if item.text in ("The training RSS", "The training MSE", "The squared bias of the predictions"):
                assert key.options[position].label == shapes["Falls" if frees else "Rises"]
            if item.text in ("The variance of the predictions", "The training $R^2$"):
                assert key.options[position].label == shapes["Rises" if frees else "Falls"]


def test_diagnose_fit():
    for paper in in_every_scaling("diagnose-fit", 30):
        lambdas = [float(text) for text in paper.options("curves")]
        matched = []
        for number in "123":
            curve, points = paper.plots[f"fit{number}"].layers
            X, grid = (x[:, None] ** np.arange(1, 10) for x in (points.x, curve.x))
            fits = {
                lam: Ridge(alpha=paper.factor(11) * lam, solver="svd").fit(X, points.y).predict(grid) for lam in lambdas
            }
            matched += [lam for lam in lambdas if np.allclose(fits[lam], curve.y)]
        paper.expect("curves", matched)

        training, validation = (layer.y[-1] for layer in paper.plots["learning"].layers[:2])
        floor = paper.find("noise variance there is #")
        signs = {
            "overfits": validation > 2 * floor and training < floor / 1.8,
            "underfits": training > 2 * floor and validation < 1.3 * training,
            "neither": validation < 1.2 * floor and training > floor / 1.2,
        }
        (diagnosis,) = [name for name, seen in signs.items() if seen]
        paper.expect("diagnosis", paper.option("diagnosis", diagnosis))

        noise, training, validation = paper.find("noise variance #, has training MSE # and validation MSE #")
        paper.expect("room", validation - noise)
        lowers_variance = re.compile("raise|more training rows|lower degree|drop|halt|absolute-value|a cap")
        remedies = paper.options("remedies")
        apt = [text for text in remedies if (numbers(text)[0] < noise) == bool(lowers_variance.search(text))]
        paper.expect("remedies", [remedies[text] for text in apt])


def test_wild_coefficients():
    for paper in in_every_scaling("wild-coefficients", SEEDS):
        columns, points = paper.columns(start=1), paper.plots["fits"].layers[-1]
        refitted = {}
        for text, label in paper.options("columns").items():
            degree, lam = numbers(text)
            fit = Ridge(alpha=paper.factor(6) * lam, solver="svd").fit(
                points.x[:, None] ** np.arange(1, degree + 1), points.y
            )
            refitted[label] = np.r_[fit.intercept_, fit.coef_, np.zeros(4 - int(degree))]
        labels = [label for column in columns for label, w in refitted.items() if np.allclose(w, column, atol=0.051)]
        paper.expect("columns", labels)
        number, x = paper.find("Fit # predict at $x = #")
        weights = columns[int(number) - 1][::-1]
        paper.expect("prediction", np.polyval(weights, x))
        paper.expect("sizes", np.polyval(np.abs(weights), x))


def test_bias_variance():
    # Gauss–Hermite nodes give exact expectations over the noise, since every quantity is quadratic in it.
    nodes, shares = np.polynomial.hermite_e.hermegauss(3)
    shares /= shares.sum()
    for paper in in_every_scaling("bias-variance", SEEDS):
        w, sigma, sxx = paper.find(r"$w = #$, $\sigma = #$ and $S_{xx} = #$")
        lam, new_x, x = paper.find(r"when $\lambda = #"), paper.find("at $x = #"), np.sqrt(sxx)

        def slopes(lam, w=w, sigma=sigma, x=x, paper=paper):
            return (
                Ridge(alpha=paper.factor() * lam, fit_intercept=False).fit([[x]], [w * x + sigma * nodes]).coef_.ravel()
            )

        fitted = slopes(lam)
        bias, variance = shares @ fitted - w, shares @ (fitted - shares @ fitted) ** 2
        asked = bias if "the bias of the estimate" in paper.text else variance
        assert paper.formula_at("formula", w=w, sigma=sigma, Sxx=sxx, lam=lam, n=20) == pytest.approx(asked)
        paper.expect("terms", [bias**2, variance])
        paper.expect("weight_error", shares @ (fitted - w) ** 2)
        misses = (w * new_x + sigma * nodes)[:, None] - fitted * new_x
        paper.expect("prediction_error", shares @ misses**2 @ shares)
        paper.expect("best_lambda", least(lambda lam, w=w, slopes=slopes: shares @ (slopes(lam) - w) ** 2, 0, 600))


def test_prior_to_penalty():
    for paper in in_every_scaling("prior-to-penalty", SEEDS):
        gaussian, sigma = "Gaussian priors" in paper.text, paper.find(r"$\sigma = #")
        scale = paper.find(r"\tau = #" if gaussian else "$b = #")
        prior = (stats.norm if gaussian else stats.laplace)(scale=scale)
        sxx, sxy = paper.find(r"x_i^2 = #$ and $\sum_i x_i y_i = #")
        x, y = np.sqrt(sxx), sxy / np.sqrt(sxx)  # one point with the same sums

        charge, noise = prior.logpdf(0) - prior.logpdf([1, 2]), stats.norm(scale=sigma)
        paper.expect("penalty", paper.option("penalty", {4: "w_j^2", 2: "_j |w_j|"}[round(charge[1] / charge[0])]))
        lam = charge[0] / (noise.logpdf(0) - noise.logpdf(1)) / paper.factor()
        assert paper.formula_at("formula", sigma=sigma, tau=scale, b=scale, n=20) == pytest.approx(lam)
        paper.expect("strength", lam)
        paper.expect("estimate", least(lambda w, n=noise, p=prior, x=x, y=y: -n.logpdf(y - w * x) - p.logpdf(w), -9, 9))


def test_laplace_smoothing():
    for paper in papers("laplace-smoothing", SEEDS):
        names, (counts,) = [row[0] for row in paper.table()[1:]], paper.columns(start=1)
        paper.expect("raw", counts[names.index(re.search('of "(.*?)"', paper.text)[1])] / counts.sum())
        smoothed = np.exp(MultinomialNB(alpha=paper.find(r"\alpha = #")).fit([counts], [0]).feature_log_prob_[0])
        paper.expect("smoothed", [smoothed[names.index(name)] for name in paper.headings("smoothed")])

        theta = np.linspace(0, 1, 20_001)
        prior = stats.beta.pdf(theta, *paper.find(r"\text{Beta}(#, #)"))
        posterior = prior * stats.binom.pmf(*paper.find("for # of # independent"), theta)
        paper.expect("mode", theta[posterior.argmax()])
        paper.expect("mean", integrate.trapezoid(theta * posterior) / integrate.trapezoid(posterior))
