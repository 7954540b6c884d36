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


def derive(objective: sympy.Expr) -> dict[str, sympy.Expr]:
    gradient = sympy.expand(sympy.diff(objective, w))
    curvature = sympy.diff(gradient, w)
    return {"gradient": gradient, "minimiser": sympy.cancel(-gradient.subs(w, 0) / curvature), "curvature": curvature}


@cache
def derivation(scale: Scale, kind: str) -> tuple[dict[str, Formula], dict[str, object]]:
    """Each mistake is the right calculus on the objective as the student misread it."""
    under_error, under_penalty = (sympy.Integer(2) ** int(each.two) * n ** int(each.n) for each in scale)
    error, penalty = RSS / under_error, lam * PENALTIES[kind] / under_penalty
    right = derive(error + penalty)
    wrong = {
        "lost_two": derive(error + penalty / 2),
        "lost_error_two": derive(error / 2 + penalty),
        "wrong_sign": derive(penalty - error),
    }
    if scale.error.n:
        wrong["lost_n"] = derive(error * n + penalty)

    def formula(part: str, marks: int) -> Formula:
        weight, rows = ["w"] if part == "gradient" else [], ["n"] if scale.error.n else []
        symbols = [*weight, "Sxx", "Sxy", "lam", *rows, *EXTRA_SYMBOLS[kind]]
        return Formula(
            right[part],
            symbols=symbols,
            positive=[name for name in symbols if name in ("Sxx", "lam", "n", "c")],
            marks=marks,
            mistakes={name: results[part] for name, results in wrong.items()},
            credit={name: 0.5 for name in wrong if name != "wrong_sign" and marks > 1},
        )

    parts = {
        "gradient": formula("gradient", 2),
        "minimiser": formula("minimiser", 2),
        "curvature": formula("curvature", 1),
    }
    top, bottom = sympy.fraction(right["minimiser"])
    return parts, {
        "from_error": error.diff(w).expand(),
        "from_penalty": penalty.diff(w).expand(),
        "top": top,
        "bottom": bottom,
    }


def draw(rng: Generator) -> Variant:
    scale, kind = one_of(rng, SCALES), one_of(rng, list(PENALTIES))
    parts, working = derivation(scale, kind)
    return Variant(values={"scale": scale, "kind": kind}, working=working, parts=parts)
