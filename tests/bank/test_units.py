import re

import numpy as np
from as_printed import numbers, papers
from sklearn.linear_model import LinearRegression, Ridge

LENGTHS = {"millimetres": 1, "centimetres": 10, "metres": 1000, "feet": 304.8, "yards": 914.4, "fathoms": 1828.8}
TIMES = {"minutes": 1, "hours": 60, "days": 1440, "weeks": 10080, "months": 43830, "quarters": 131490, "years": 525960}
UNITS = LENGTHS | TIMES | {"ounces": 1, "pounds": 16, "bits": 1, "bytes": 8}


def test_change_of_units():
    for paper in papers("change-of-units", 40):
        old, new = re.findall(r"\*\*(\w+)\*\*", paper.text)[:2]
        w, x = paper.find("$w = #"), np.arange(5.0)
        refitted = LinearRegression().fit(x[:, None] * UNITS[old] / UNITS[new], w * x).coef_[0]
        paper.expect("weight", refitted)
        paper.expect("ratios", [abs(refitted) / abs(w), refitted**2 / w**2])


def test_standardise():
    for paper in papers("standardise", 20):
        x = np.array(numbers(paper.text.split("$$")[1]))
        mean, sd = x.mean(), x.std(ddof=1 if "divisor $n - 1$" in paper.text else 0)
        level, slope = numbers(re.search(r"\\hat y = (.*?)z\$", paper.text)[1].replace("- ", "-"))
        line = LinearRegression().fit(x[:, None], level + slope * (x - mean) / sd)
        paper.expect("mean", mean)
        paper.expect("sd", sd)
        paper.expect("scores", (np.array(paper.find("$x = #$, $#$ and $#$")) - mean) / sd)
        paper.expect("slope", line.coef_[0])
        paper.expect("intercept", line.intercept_)


def faults_in_recipe(text):
    steps = re.findall(r"^\d\. (.*)", text, re.MULTILINE)
    _, last_training, first_validation, *_ = numbers(steps[0])
    return [
        last_training >= first_validation,
        "standard deviation over the training rows" not in steps[1],
        "found in step 2" not in steps[2],
        "10^" not in steps[3],
        "j=0" in steps[4],
        "validation" not in steps[5],
        "test" not in steps[6],
    ]


def faults_in_program(code, rows):
    """Runs the program, and judges each step by what it computed."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(rows, 3)) * [1, 10, 100] + 5
    y = 500 + X @ [1, 0.1, 0.01] + rng.normal(size=rows)
    scored = []

    def mse(w, A, targets):
        scored.append(targets)
        return np.mean((targets - A @ w) ** 2)

    run = {"np": np, "X": X, "y": y, "mse": mse, "ones": lambda Z: np.column_stack([np.ones(len(Z)), Z])}
    exec(code, run)
    reference = Ridge(alpha=run["grid"][-1]).fit(run["A_tr"][:, 1:], run["y_tr"])
    return [
        np.isin(run["y_val"], run["y_tr"]).any(),
        not np.allclose(run["A_tr"][:, 1:], (run["X_tr"] - run["X_tr"].mean(0)) / run["X_tr"].std(0)),
        not np.allclose(run["prepare"](run["X_tr"][:9]), run["A_tr"][:9]),
        run["grid"][-1] / run["grid"][0] < 1000,
        not np.allclose(run["fits"][-1], [reference.intercept_, *reference.coef_]),
        scored[0] is not run["y_val"],
        scored[-1] is not run["y_test"],
    ]


def test_audit_the_fit():
    seen = set()
    for paper in papers("audit-the-fit", 120):
        program = re.search(r"```python\n(.*?)```", paper.text, re.DOTALL)
        if program:
            faults = faults_in_program(program[1], int(paper.find("are # independent")))
        else:
            faults = faults_in_recipe(paper.text)
        paper.expect("audit", [step for step, faulty in enumerate(faults, 1) if faulty])
        seen.add((bool(program), any(faults)))
    assert len(seen) == 4, "programs and recipes should each come both clean and faulty"
