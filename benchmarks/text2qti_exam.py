"""The five questions of exams/exam.toml, made as a user of text2qti would make them.

    python benchmarks/text2qti_exam.py STUDENTS FOLDER

NumPy draws and solves a variant of each question for every student, matplotlib draws one plot each, and text2qti turns
the text into a quiz. It has no question with several boxes, so the sweep asks for one cell of its table.
"""

import subprocess
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from textwrap import indent
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure

DEGREE = 10
STATEMENTS = {
    "A stronger ridge penalty never lowers the training error.": True,
    "A lasso fit may have weights that are exactly zero.": True,
    "Ridge has one solution even when features outnumber rows.": True,
    "Changing a feature's units can change what ridge predicts.": True,
    "A ridge fit usually has weights that are exactly zero.": False,
    "The best penalty is the one with the least training error.": False,
    "A stronger penalty always lowers the test error.": False,
    "The intercept is normally shrunk along with the slopes.": False,
}
rng = np.random.default_rng(1)


class Item(NamedTuple):
    """text2qti refuses two items with the same prompt, so those that could repeat start with the student's number."""

    prompt: str
    solution: str
    answers: list[str]

    def text(self) -> str:
        prompt, solution = (indent(each, "    ").lstrip() for each in (self.prompt, self.solution))
        return "\n".join([f"1.  {prompt}", f"... {solution}", *self.answers, ""])


def table(headings: Sequence[str], columns: Iterable[np.ndarray]) -> str:
    rows = [headings, ["---"] * len(headings), *zip(*columns, strict=True)]
    return "\n".join(f"|{'|'.join(map(str, row))}|" for row in rows)


def tick(is_right: bool, text: str) -> str:
    return f"[*] {text}" if is_right else f"[ ] {text}"


def noisy_sine(rows: int) -> np.ndarray:
    x = np.sort(rng.uniform(-1, 1, rows)).round(2)
    return np.array([x, rng.normal(np.sin(np.pi * x), 0.3).round(2)])


def ridge_errors(fitted: np.ndarray, held_out: np.ndarray, lambdas: np.ndarray) -> list[np.ndarray]:
    """A polynomial's mean squared error on each of the two samples, at every λ."""
    powers = [np.vander(x, DEGREE + 1, increasing=True)[:, 1:] for x, _ in (fitted, held_out)]
    designs = [each - powers[0].mean(axis=0) for each in powers]
    targets = [y - fitted[1].mean() for _, y in (fitted, held_out)]
    left, singular, right = np.linalg.svd(designs[0], full_matrices=False)
    weights = (singular * (targets[0] @ left) / (singular**2 + lambdas[:, None])) @ right
    return [np.mean((weights @ X.T - y) ** 2, axis=1) for X, y in zip(designs, targets, strict=True)]


def compute_sweep(student: int, folder: Path) -> Item:
    training, test, lambdas = noisy_sine(12), noisy_sine(12), 10.0 ** np.arange(-3, 2)
    errors = ridge_errors(training, test, lambdas)
    return Item(
        r"Fit degree 10 by minimising $\sum_i (y_i-\hat y_i)^2+\lambda\sum_j w_j^2$. Test MSE at $\lambda=0.1$."
        + "\n\n"
        + table(["training x", "training y", "test x", "test y"], [*training, *test]),
        r"The weights solve $(X^T X+\lambda I)w=X^T y$."
        + "\n\n"
        + table(["λ", "training", "test"], np.round([lambdas, *errors], 3)),
        [f"=   {errors[1][2]:.3f} +- 0.002"],
    )


def pick_lambda(student: int, folder: Path) -> Item:
    lambdas = 10.0 ** np.arange(-4, 2)
    while True:
        training, validation = ridge_errors(noisy_sine(20), noisy_sine(30), lambdas)
        best, second = np.sort(validation)[:2]
        if second > 1.1 * best:
            break
    figure = Figure(figsize=(5, 4))
    axes = figure.add_subplot(xlabel="λ", ylabel="MSE")
    axes.loglog(lambdas, training, marker="o", label="training")
    axes.loglog(lambdas, validation, marker="^", linestyle="dashed", label="validation")
    axes.legend(loc="upper left")
    figure.savefig(folder / f"{student}.png", dpi=100)
    answers = []
    for lam, error in zip(lambdas, validation, strict=True):
        star = "*" if error == best else ""
        answers += [rf"{star}a) $\lambda={lam:g}$", f"... Its validation MSE is {error:.3f}."]
    prompt = f"({student}) Which penalty has the least validation error?\n\n![errors]({student}.png)"
    return Item(prompt, "Find the lowest point.", answers)


def lasso(X: np.ndarray, y: np.ndarray, lam: float) -> tuple[np.ndarray, np.ndarray]:
    """By coordinate descent. Gives the weights, and the size of the error's slope along each."""
    centred = X - X.mean(axis=0)
    gram, products, weights = centred.T @ centred / len(y), y @ centred / len(y), np.zeros(X.shape[1])
    for _ in range(1000):
        previous = weights.copy()
        for j, row in enumerate(gram):
            alone = products[j] - row @ weights + row[j] * weights[j]
            weights[j] = np.sign(alone) * max(0, abs(alone) - lam) / row[j]
        if np.abs(weights - previous).max() < 1e-8:
            break
    return weights, np.abs(products - gram @ weights)


def lasso_zero_set(student: int, folder: Path) -> Item:
    while True:
        X = rng.standard_normal((40, 8)).round(2)
        y = rng.normal(X @ rng.permutation([2, -1.5, 1, 0.5, 0, 0, 0, 0])).round(2)
        lam = rng.choice([0.2, 0.3, 0.4, 0.5])
        weights, slopes = lasso(X, y, lam)
        is_zero = weights == 0
        if is_zero.any() and not is_zero.all() and np.where(is_zero, slopes < 0.9 * lam, abs(weights) > 0.05).all():
            break
    data = "\n".join(",".join(map(str, row)) for row in np.column_stack([X, y]))
    working = (
        rf"$\hat w_{j}={weight:.3f}$ and $|x_{j}^T r|/n={slope:.3f}$"
        for j, (weight, slope) in enumerate(zip(weights, slopes, strict=True), 1)
    )
    return Item(
        rf"Which weights does lasso set to zero at $\lambda={lam}$?" + f"\n\n~~~\n{data}\n~~~",
        "\n\n".join(working),
        [tick(zero, f"$w_{j}$") for j, zero in enumerate(is_zero, 1)],
    )


def ridge_one_feature(student: int, folder: Path) -> Item:
    x = np.sort(rng.choice([-4, -3, -2, -1, 1, 2, 3, 4], 4, replace=False))
    y = rng.choice([2, 3]) * x + rng.integers(-2, 3, len(x))
    lam = rng.choice([1, 2, 5, 10])
    slope = (x @ y) / (x @ x + lam)
    return Item(
        rf"({student}) Minimise $\sum_i (y_i-w x_i)^2+{lam}w^2$ for x = {x.tolist()} and y = {y.tolist()}.",
        rf"$\hat w=\frac{{{x @ y}}}{{{x @ x}+{lam}}}={slope:.3f}$",
        [f"=   {slope:.3f} +- 0.002"],
    )


def ridge_or_lasso(student: int, folder: Path) -> Item:
    shown = rng.choice(list(STATEMENTS), 5, replace=False).tolist()
    return Item(
        f"({student}) Tick the true statements.",
        "\n\n".join(f"{STATEMENTS[each]}: {each}" for each in shown),
        [tick(STATEMENTS[each], each) for each in shown],
    )


def main(students: int, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    lines = ["Quiz title: Benchmark\n"]
    for question in (compute_sweep, pick_lambda, lasso_zero_set, ridge_one_feature, ridge_or_lasso):
        lines += ["GROUP\n", *(question(student, folder).text() for student in range(students)), "END_GROUP\n"]
    (folder / "quiz.txt").write_text("\n".join(lines), encoding="utf-8")
    subprocess.run([Path(sys.executable).with_name("text2qti"), "quiz.txt"], cwd=folder, check=True)


if __name__ == "__main__":
    main(int(sys.argv[1]), Path(sys.argv[2]))
