import numpy as np
from as_printed import in_every_scaling
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics.pairwise import polynomial_kernel


def test_kernel_ridge():
    for paper in in_every_scaling("kernel-ridge", 20):
        rows = np.array([paper.find(f"$x_{i} = (#, #)$, with $y_{i} = #") for i in (1, 2)])
        X, y = rows[:, :2], rows[:, 2]
        formula = paper.text.split("$$k(u, v) = ")[1].split("$$")[0]
        kernel = {"gamma": 1, "coef0": 1 if "1 +" in formula else 0, "degree": 2 if "^2" in formula else 1}
        model = KernelRidge(alpha=paper.factor() * paper.find(r"\lambda = #"), kernel="poly", **kernel).fit(X, y)
        paper.expect("gram", polynomial_kernel(X, **kernel))
        paper.expect("dual", model.dual_coef_)
        paper.expect("prediction", model.predict([paper.find("at $x = (#, #)")]))

        dual = paper.find("has # training rows") < paper.find("with # features")
        for text, label in paper.options("cheaper").items():
            right = ("dual" in text) == dual and ("feature" in text) != dual
            assert (paper.mark("cheaper", label).verdict == "correct") == right
