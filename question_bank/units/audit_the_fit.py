from numpy.random import Generator

from regquiz import Selection, Variant

from .._shared.picks import coin, one_of

# The ways in which each step can go wrong. The Markdown file has the words and the code for each.
FAULTS = {
    1: ["overlap"],
    2: ["all_rows", "all_rows", "unscaled"],
    3: ["own_statistics"],
    4: ["linear_grid"],
    5: ["intercept"],
    6: ["tuned_on_test", "tuned_on_test", "tuned_on_training"],
    7: ["reports_training", "reports_validation"],
}
# The shares of variants with 0 to 4 faults. With more clean ones, ticking nothing would be a good guess.
SHARES = [0.08, 0.08, 0.24, 0.38, 0.22]
OFTEN_MISSED = ["intercept", "all_rows", "tuned_on_test"]


def draw(rng: Generator) -> Variant:
    count = rng.choice(len(SHARES), p=SHARES)
    steps: list[int] = sorted(rng.permutation(list(FAULTS))[:count].tolist())
    planted = {step: one_of(rng, FAULTS[step]) for step in steps}
    if 6 in planted and 7 in planted:
        planted[7] = "reports_training"  # validation rows that chose nothing would give an honest estimate
    missed = {fault: [other for other in steps if other != step] for step, fault in planted.items()}
    return Variant(
        values={
            "faults": list(planted.values()),
            "program": coin(rng),
            # Each held-out set gets at least 60 rows, or its size could be called a fault in step 1.
            "rows": 100 * int(rng.integers(4, 10)),
            "share": one_of(rng, (50, 60, 70)),
            "lowest": int(rng.integers(-5, -2)),
        },
        parts={
            "audit": Selection(
                steps, options=list(FAULTS), marks=3, mistakes={fault: missed.get(fault) for fault in OFTEN_MISSED}
            )
        },
    )
