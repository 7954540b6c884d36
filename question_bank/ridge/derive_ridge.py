from functools import cache

import sympy
from numpy.random import Generator

from regquiz import Formula, Variant

from .._shared.objective_scales import OTHER_STRENGTH, PLAIN, SAME_STRENGTH, Scale
from .._shared.picks import one_of

SCALES = [PLAIN, *SAME_STRENGTH, *OTHER_STRENGTH]
w, lam, n, m, c, Sxx, Sxy, Syy = sympy.symbols("w lam n m c Sxx Sxy Syy")
RSS = Syy - 2 * w * Sxy + w**2 * Sxx
PENALTIES = {"plain": w**2, "prior": (w - m) ** 2, "weighted": c * w**2}
EXTRA_SYMBOLS = {"plain": [], "prior": ["m"], "weighted": ["c"]}


def results(gradient: sympy.Expr) -> dict[str, sympy.Expr]:
    """The gradient is a straight line in w, so its intercept and slope give the rest."""
    at_zero, curvature = gradient.coeff(w, 0), gradient.coeff(w, 1)
    return {"gradient": gradient, "minimiser": -at_zero / curvature, "curvature": curvature}


@cache
def derivation(scale: Scale, kind: str) -> tuple[dict[str, Formula], dict[str, object]]:
    """Each mistake is the right calculus on the objective as the student misread it."""
    under_error, under_penalty = (divisor.value(n) for divisor in scale)
    from_error = (RSS / under_error).diff(w).expand()
    from_penalty = (lam * PENALTIES[kind] / under_penalty).diff(w).expand()
    right = results(from_error + from_penalty)
    right["minimiser"] = sympy.cancel(right["minimiser"])
    wrong = {
        "lost_two": results(from_error + from_penalty / 2),
        "lost_error_two": results(from_error / 2 + from_penalty),
        "wrong_sign": results(from_penalty - from_error),
    }
    if scale.error.n:
        wrong["lost_n"] = results((n * from_error).expand() + from_penalty)

    def formula(part: str, marks: int) -> Formula:
        weight, rows = ["w"] if part == "gradient" else [], ["n"] if scale.error.n else []
        symbols = [*weight, "Sxx", "Sxy", "lam", *rows, *EXTRA_SYMBOLS[kind]]
        return Formula(
            right[part],
            symbols=symbols,
            positive=[name for name in symbols if name in ("Sxx", "lam", "n", "c")],
            marks=marks,
            mistakes={name: answers[part] for name, answers in wrong.items()},
            credit={name: 0.5 for name in wrong if name != "wrong_sign" and marks > 1},
        )

    parts = {
        "gradient": formula("gradient", 2),
        "minimiser": formula("minimiser", 2),
        "curvature": formula("curvature", 1),
    }
    top, bottom = sympy.fraction(right["minimiser"])
    return parts, {"from_error": from_error, "from_penalty": from_penalty, "top": top, "bottom": bottom}


def draw(rng: Generator) -> Variant:
    scale, kind = one_of(rng, SCALES), one_of(rng, list(PENALTIES))
    parts, working = derivation(scale, kind)
    return Variant(values={"scale": scale, "kind": kind}, working=working, parts=parts)
