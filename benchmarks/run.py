"""Print the benchmark table. Needs `pip install ".[benchmark]"` and a Unix-like system."""

import argparse
import shutil
import statistics
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import classroom
import copying
import marking_online
import practice
import scanning
from harness import Row, build, python, regquiz

from regquiz.course.simulation import simulate_class

REPEATS = 5


def builds(folder: Path, peer: Path | None) -> Iterator[Row]:
    """The programs take turns, since a shared machine's speed drifts from minute to minute."""
    for exam, size, flags, targets in [
        ("exam", 200, [], {"html": 8, "pdf": 3}),
        ("exam-no-plot", 1000, ["--no-plot"], {"html": 3}),
    ]:
        times: dict[str, list[float]] = defaultdict(list)
        for _ in range(REPEATS):
            if peer:
                times["peer"].append(python(peer, size, tempfile.mkdtemp(dir=folder), *flags).seconds)
            for formats in targets:
                times[formats].append(build(folder, exam, size, "--format", formats)[1].seconds)
        for formats, target in targets.items():
            seconds, work = statistics.median(times[formats]), f"Build `{exam}`, {size:,} students, {formats}"
            if peer:
                baseline = statistics.median(times["peer"])
                figure = f"{baseline / seconds:.2f}× text2qti ({seconds:.1f} s against {baseline:.1f} s)"
                yield Row(work, figure, f"{target}×", baseline / seconds >= target)
            else:
                yield Row(work, f"{seconds:.1f} s", "give --text2qti for the ratio")


def marking(folder: Path) -> Iterator[Row]:
    from math_verify import parse, verify

    from regquiz import Formula

    for exam in ("exam", "exam-no-plot"):
        out, built = build(folder, exam, 300)
        simulate_class(out, folder / "responses.csv")
        ratio = regquiz("grade", out, folder / "responses.csv").seconds / built.seconds
        yield Row(
            f"Grade `{exam}`, 300 students, with feedback and report",
            f"{ratio:.2f} of its build",
            "at most 1",
            ratio <= 1,
        )

    # Each pair is new to both programs, so neither gains from a cache.
    forms = [
        (r"\frac{a}{b+#c}", r"\frac{a/b}{1+#c/b}"),
        (r"\frac{a}{b+#c}", r"\frac{a}{b}+#c"),
        (r"\frac{a^2}{a^2+#c}", r"1-\frac{#c}{a^2+#c}"),
        (r"#c a^2/2", r"(#c a)^2/2"),
    ]
    pairs = [(key.replace("#", str(n)), given.replace("#", str(n))) for n in range(2, 27) for key, given in forms]

    def each(check: Callable[[str, str], object]) -> float:
        check("a+b", "a-b")
        started = time.perf_counter()
        for key, given in pairs:
            check(key, given)
        return (time.perf_counter() - started) / len(pairs)

    ours = each(lambda key, given: Formula(key, symbols=["a", "b", "c"], positive=["b", "c"]).mark(given))
    theirs = each(lambda key, given: verify(parse(f"${key}$"), parse(f"${given}$")))
    figure = f"1/{theirs / ours:.0f} of math-verify ({1000 * ours:.2f} ms against {1000 * theirs:.0f} ms)"
    yield Row("Check a formula", figure, "under 1/20", theirs > 20 * ours)


def commands(folder: Path) -> Iterator[Row]:
    seeds = iter(range(100))
    for work, arguments, limit in [
        ("`--help`", lambda: ["--help"], 0.3),
        ("`list`", lambda: ["list"], 0.3),
        ("`sheet`, ten questions", lambda: ["sheet", "-o", folder / "sheet.html", "--seed", next(seeds)], 2),
    ]:
        seconds = statistics.median(regquiz(*arguments()).seconds for _ in range(REPEATS))
        yield Row(work, f"{seconds:.2f} s", f"under {limit} s", seconds < limit)
    seconds = regquiz("check", "--seeds", 100).seconds
    yield Row("`check`, whole bank, 100 seeds", f"{seconds:.0f} s", "under 60 s", seconds < 60)
    yield _slowest_family()


def _slowest_family() -> Row:
    from regquiz.authoring.bank import Bank
    from regquiz.authoring.drawing import Drawer
    from regquiz.render import views
    from regquiz.render.documents import lay_out

    def one(drawer: Drawer, seed: int) -> float:
        started = time.perf_counter()
        questions = [drawer.study(seed, figures=False).question]
        lay_out(views.preview("", questions, "", solutions=True), ".html")
        return time.perf_counter() - started

    medians = {each.id: statistics.median(map(partial(one, Drawer(each)), range(41))) for each in Bank()}
    slowest = max(medians, key=medians.__getitem__)
    ratio = medians[slowest] / statistics.median(medians.values())
    return Row(
        "Slowest family to draw and render, plots aside",
        f"{ratio:.1f}× the median (`{slowest}`)",
        "at most 10×",
        ratio <= 10,
    )


def scaling(folder: Path) -> Iterator[Row]:
    runs: dict[str, list] = {}
    for size in (1000, 10_000):
        out, built = build(folder, "exam", size)
        simulate_class(out, folder / "responses.csv")
        runs.setdefault("`build`", []).append(built)
        runs.setdefault("`grade` with its report", []).append(regquiz("grade", out, folder / "responses.csv"))
        for to in ("moodle", "canvas", "qti21"):
            file = out / ("quiz.xml" if to == "moodle" else f"{to}.zip")
            runs.setdefault(f"`export --to {to}`", []).append(regquiz("export", out, "--to", to, "-o", file))
        shutil.rmtree(out)
    for work, (small, large) in runs.items():
        growth = large.seconds / small.seconds
        figure = f"{growth:.1f}× ({large.seconds:.0f} s); at most {large.megabytes:.0f} MiB"
        yield Row(f"{work}, 1,000 to 10,000 students", figure, "12×; 1 GiB", growth <= 12 and large.megabytes < 1024)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "sections",
        nargs="*",
        help="builds, marking, commands, practice, classroom, marking-online, copying, scanning, scaling"
        " (default: all)",
    )
    parser.add_argument(
        "--text2qti", type=Path, metavar="SCRIPT", help="takes N OUTDIR [--no-plot] and makes the same exam"
    )
    options = parser.parse_args()
    sections = {
        "builds": partial(builds, peer=options.text2qti),
        "marking": marking,
        "commands": commands,
        "practice": practice.measure,
        "classroom": classroom.measure,
        "marking-online": marking_online.measure,
        "copying": copying.measure,
        "scanning": scanning.measure,
        "scaling": scaling,
    }
    print("| Work | Measured | Target | Met |\n|---|---|---|---|")
    for name in options.sections or sections:
        with tempfile.TemporaryDirectory() as folder:
            for row in sections[name](Path(folder)):
                print(
                    f"| {row.work} | {row.figure} | {row.target} | {({True: 'yes', False: 'no'}).get(row.met, '')} |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
