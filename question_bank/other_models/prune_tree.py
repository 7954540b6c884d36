from itertools import pairwise

import numpy as np
from numpy.random import Generator

from regquiz import Choice, Number, Table, Variant, carry, fairness, require
from regquiz.authoring.plots import Axis, Curve, Guide, Plot

from .._shared.mistakes import arising
from .._shared.names import numbered

NAMES = numbered("T", 4)


def plan(rng: Generator) -> int:
    """The position of the best subtree."""
    return int(rng.integers(len(NAMES)))


def depths_of(rng: Generator, leaves: list[int]) -> list[int]:
    """Grow one binary tree, noting its depth as it reaches each size."""
    tips, depths = [0], []
    for size in leaves:
        while len(tips) < size:
            split = tips.pop(int(rng.integers(len(tips))))
            tips += [split + 1, split + 1]
        depths.append(max(tips))
    return depths


def draw(rng: Generator, plan: int) -> Variant:
    leaves = np.cumsum([rng.integers(2, 4), *rng.integers(2, 5, 3)])
    depths, nodes = np.array(depths_of(rng, leaves.tolist())), 2 * leaves - 1
    # Each further leaf saves less than the last, as along a real pruning sequence.
    savings = (rng.uniform(4, 15) * np.cumprod([1, *rng.uniform(2.2, 3.2, 2)]))[::-1]
    drops = np.rint(savings * np.diff(leaves)).astype(int)
    rss = int(savings[-1] * rng.uniform(2, 6)) + np.r_[np.cumsum(drops[::-1])[::-1], 0]
    switches = drops / np.diff(leaves)
    high, low = list(pairwise([2 * switches[0], *switches, switches[-1] / 3]))[plan]
    alpha = max(2, round(low * (high / low) ** rng.uniform(0.3, 0.7)))
    totals = rss + alpha * leaves
    require(fairness.clear_winner(totals) == plan, "another subtree wins")

    costs = Table(
        totals,
        rows=NAMES,
        columns=["Cost"],
        abs_tol=0,
        marks=2,
        mistakes={"nodes": rss + alpha * nodes, "depth": rss + alpha * depths, "splits": totals - alpha},
    )
    best = Choice(
        carry.position_of_least(costs.answer),
        options=NAMES,
        mistakes=arising(NAMES[plan], {"lowest_error": NAMES[-1]}),
    )
    pair = int(rng.integers(len(switches)))
    switch = Number(
        switches[pair],
        marks=2,
        mistakes={"undivided": drops[pair], "nodes": switches[pair] / 2},
    )

    ends = np.array([0, 1.15 * max(alpha, switches[0])])
    top = 1.25 * (rss[0] + ends[1] * leaves[0])
    lines = [Curve(ends, error + ends * size, name) for name, error, size in zip(NAMES, rss, leaves, strict=True)]
    plot = Plot([*lines, Guide([switches[pair]] * 2, [0, top])], Axis("α"), Axis("cost", limits=(0, top)))
    return Variant(
        values={
            "names": NAMES,
            "leaves": leaves,
            "nodes": nodes,
            "depths": depths,
            "rss": rss,
            "alpha": alpha,
            "pair": pair,
        },
        working={"totals": totals, "winner": plan},
        parts={"costs": costs, "best": best, "switch": switch},
        plots={"lines": plot},
    )
