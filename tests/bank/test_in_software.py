"""Under a library's preset, a student who hands it the printed strength gets the key. So does the solution's code."""

import io
import os
import re
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from as_printed import papers
from sklearn.linear_model import Lasso, Ridge
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from regquiz.authoring.conventions import PRESETS

needs_r = pytest.mark.skipif(not (shutil.which("Rscript") or os.environ.get("CI")), reason="R is not installed")
LIBRARY = {
    each.__name__: each for each in (Lasso, Ridge, PredefinedSplit, cross_val_score, make_pipeline, StandardScaler)
}


def code(paper, part, language):
    (solution,) = [each.solution for each in paper.question.parts if each.name == part]
    return re.search(rf"(?s)```{language}\n(.*?)```", solution)[1]


def in_python(paper, part, strength):
    """The value of the last line of the solution's code."""
    data = pd.read_csv(io.StringIO(paper.question.data))
    names = LIBRARY | {"data": data, "X": data.drop(columns="y"), "y": data.y, "lam": strength, "alpha": strength}
    *steps, last = code(paper, part, "python").splitlines()
    exec("\n".join(steps), names)
    return eval(last, names)


def strength(paper):
    return float(re.search(r"with \$\\(?:lambda|alpha) = ([\d.]+)\$", paper.text)[1])


@pytest.mark.parametrize("preset", [name for name in PRESETS if name != "glmnet"])
def test_the_python_in_the_solutions_gives_the_keys(preset):
    for paper in papers("compute-sweep", 2, convention=preset):
        paper.expect("errors", [in_python(paper, "errors", float(lam)) for lam in paper.headings("errors")])
    for paper in papers("cv-from-csv", 1, convention=preset):
        paper.expect("errors", [in_python(paper, "errors", float(lam)) for lam in paper.headings("errors")])
    for paper in papers("ridge-from-csv", 2, convention=preset):
        paper.expect("weights", in_python(paper, "weights", strength(paper))[0])
    for paper in papers("lasso-zero-set", 2, convention=preset):
        paper.expect("weights", in_python(paper, "zeros", strength(paper)))


def test_scikit_learn_takes_the_printed_alpha_as_it_stands():
    for paper in papers("lasso-zero-set", 10, convention="scikit-learn"):
        *X, y = paper.csv().values()
        paper.expect("weights", Lasso(alpha=strength(paper)).fit(np.column_stack(X), y).coef_)
    for paper in papers("ridge-intercept", 10, convention="scikit-learn"):
        x, y = paper.rows()
        paper.expect("slope", Ridge(alpha=strength(paper)).fit(x[:, None], y).coef_[0])


@needs_r
def test_glmnet_takes_the_printed_lambda_as_it_stands(tmp_path):
    """One run of R works every case, since starting it takes longer than the fits."""
    cases, script = [], ["suppressMessages(library(glmnet))"]
    asked = [
        ("compute-sweep", "errors"),
        ("cv-from-csv", "errors"),
        ("ridge-from-csv", "weights"),
        ("lasso-zero-set", "zeros"),
    ]
    for family_id, part in asked:
        for paper in papers(family_id, 3, convention="glmnet"):
            (tmp_path / f"{len(cases)}.csv").write_text(paper.question.data)
            strengths = paper.headings(part) if part == "errors" else [str(strength(paper))]
            script += [
                f'data <- read.csv("{len(cases)}.csv"); X <- as.matrix(data[-ncol(data)]); y <- data$y',
                f"work <- function(lam) {{\n{code(paper, part, 'r')}}}",
                f'cat(sapply(c({", ".join(strengths)}), function(lam) as.vector(work(lam))), "\\n")',
            ]
            cases.append((paper, part))
    (tmp_path / "work.R").write_text("\n".join(script))
    printed = subprocess.run(["Rscript", "work.R"], cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    for (paper, part), line in zip(cases, printed.splitlines(), strict=True):
        values = np.array(line.split(), float)
        paper.expect(*((part, values) if part == "errors" else ("weights", values[1:])))
