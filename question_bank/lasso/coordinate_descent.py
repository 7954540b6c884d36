from collections.abc import Sequence
from fractions import Fraction

from numpy.random import Generator

from regquiz import Number, Variant, Vector, carry, require
from regquiz.authoring.conventions import Convention
from regquiz.solver.exact import soft_threshold

from .._shared.matrices import gram_matrix
from .._shared.mistakes import arising
from .._shared.picks import either_sign
from .._shared.strengths import STATED_ROWS, printed_strength

FEATURES = range(3)


def draw(rng: Generator, convention: Convention) -> Variant:
    gram: list[list[int]] = gram_matrix(rng, 3, (6, 8, 10, 12)).tolist()
    order: list[int] = rng.permutation(3).tolist()
    first, cut = order[0], int(rng.integers(2, 9))
    start = [Fraction(either_sign(rng, 1, 2)) for _ in FEATURES]
    goal = [Fraction(either_sign(rng, 1, 7), 2) for _ in FEATURES]
    if rng.random() < 0.7:
        goal[order[rng.integers(1, 3)]] = Fraction(0)
    require(all(new != old for new, old in zip(goal, start, strict=True)), "a weight does not move")

    def others(j: int, w: Sequence[Fraction]) -> Fraction:
        return sum((gram[j][k] * w[k] for k in FEATURES if k != j), Fraction(0))

    # Xᵀy is worked backwards from the new weights, so that they are friendly.
    w, xty, steps = list(start), [Fraction(0)] * 3, []
    for j in order:
        rho = gram[j][j] * goal[j] + (cut if goal[j] > 0 else -cut) if goal[j] else either_sign(rng, 1, cut - 1)
        xty[j] = rho + others(j, w)
        steps.append({"j": j, "rho": rho, "before": list(w), "new": goal[j], "rest": [k for k in FEATURES if k != j]})
        w[j] = goal[j]
    require(others(first, start), "the other weights cancel in the first step")

    def sweep(*, stale: bool = False, own: bool = False, norm: bool = True, at: int = cut) -> list[Fraction]:
        """The weights after one sweep. Each argument that is changed from its default makes one mistake."""
        new = list(start)
        for j in order:
            pull = xty[j] - others(j, start if stale else new)
            if own:
                pull -= gram[j][j] * new[j]
            new[j] = soft_threshold(pull, at) / (gram[j][j] if norm else 1)
        return new

    pull = xty[first] - others(first, start)
    partial = Number(
        pull, abs_tol=0, mistakes={"own_term": pull - gram[first][first] * start[first], "y_only": xty[first]}
    )
    wrong = {"cut_at_lambda": sweep(at=2 * cut), "no_norm": sweep(norm=False), "no_penalty": sweep(at=0)}
    update = Number(
        carry.shrink(partial.answer, cut) / gram[first][first],
        abs_tol=0.005,  # an answer carried from a wrong first part need not be a short decimal
        mistakes={name: weights[first] for name, weights in wrong.items()},
    )
    carried = [carry.lift(weight) for weight in start]
    carried[first] = update.answer
    for j in order[1:]:
        rest = sum(gram[j][k] * carried[k] for k in FEATURES if k != j)
        carried[j] = carry.shrink(carry.lift(xty[j]) - rest, cut) / gram[j][j]
    wrong |= {"stale": sweep(stale=True), "own_term": sweep(own=True)}
    require(wrong["stale"] != goal, "stale weights would give the same sweep")
    credit = {"stale": 0.5, "cut_at_lambda": 0.5 if any(wrong["cut_at_lambda"]) else 0}  # zeros could be a guess
    return Variant(
        values={"gram": gram, "xty": xty, "start": start, "order": [j + 1 for j in order]}
        | {"lam": printed_strength(convention.lasso, 2 * cut, STATED_ROWS), "rows": STATED_ROWS},
        working={"steps": steps, "cut": cut, "plain": 2 * cut},
        parts={
            "partial": partial,
            "update": update,
            "sweep": Vector(carried, abs_tol=0.01, marks=3, mistakes=arising(goal, wrong), credit=credit),
        },
    )
