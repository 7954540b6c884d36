"""Print the benchmark table. Needs `pip install ".[benchmark]"` and a Unix-like system."""

import argparse
import multiprocessing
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
import interfaces
import marking_online
import pages
import practice
import scanning
from harness import Row, Run, build, keep_bytecode, python, regquiz

from regquiz.course.simulation import simulate_class

REPEATS, BUILD_REPEATS = 3, 5
TEXT2QTI = Path(__file__).with_name("text2qti_exam.py")
BUILD_TARGETS = {"html": 16, "pdf": 4}  # times as fast as text2qti
EXPORTS = {"quiz.xml": "moodle", "quiz.mbz": "moodle", "canvas.zip": "canvas", "qti21.zip": "qti21"}


def builds(folder: Path) -> Iterator[Row]:
    """The programs take turns, since a shared machine's speed drifts from minute to minute."""
    times: dict[str, list[float]] = defaultdict(list)
    for _ in range(BUILD_REPEATS):
        times["text2qti"].append(python(TEXT2QTI, 200, tempfile.mkdtemp(dir=folder)).seconds)
        for formats in BUILD_TARGETS:
            times[formats].append(build(folder, "exam", 200, "--format", formats)[1].seconds)
    theirs = statistics.median(times["text2qti"])
    for formats, target in BUILD_TARGETS.items():
        ours = statistics.median(times[formats])
        figure = f"{theirs / ours:.1f}× text2qti ({ours:.1f} s against {theirs:.1f} s)"
        yield Row(f"`build`, 200 students, {formats.upper()}", figure, f"{target}×", theirs / ours >= target)


def marking(folder: Path) -> Iterator[Row]:
    out, built = build(folder, "exam", 2000)
    simulate_class(out, folder / "responses.csv", absent=0)
    full = regquiz("grade", out, folder / "responses.csv").seconds
    figure = f"{full / built.seconds:.2f} of the build ({full:.1f} s)"
    yield Row("`grade`, 2,000 students, with feedback and report", figure, "at most 1", full <= built.seconds)
    again = statistics.median(
        regquiz("amend", out, "override", "1a", "--student", f"s{n:05}", "--marks", 0.5, "--reason", "Appeal").seconds
        for n in range(REPEATS)
    )
    figure = f"{again / full:.2f} of a full grade ({again:.2f} s)"
    yield Row("Regrade after one override, 2,000 students", figure, "under 0.1", again < full / 10)
    yield _formulas()


def _formulas() -> Row:
    from math_verify import parse, verify

    from regquiz import Formula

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
    return Row("Check a formula", figure, "under 1/20", theirs > 20 * ours)


def commands(folder: Path) -> Iterator[Row]:
    seeds = iter(range(100))
    for work, arguments, limit in [
        ("`--help`", lambda: ["--help"], 0.3),
        ("`list`", lambda: ["list"], 0.3),
        ("`sheet`, five questions", lambda: ["sheet", "-o", folder / "sheet.html", "--seed", next(seeds)], 2),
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
    runs: dict[str, list[Run]] = defaultdict(list)
    for size in (1000, 10_000):
        out, built = build(folder, "exam", size)
        simulate_class(out, folder / "responses.csv")
        runs["`build`"].append(built)
        runs["`grade` with its report"].append(regquiz("grade", out, folder / "responses.csv"))
        for name, to in EXPORTS.items():
            exported = regquiz("export", out, "--to", to, "-o", out / name)
            runs[f"`export --to {to} -o {name}`"].append(exported)
            (out / name).unlink()
        shutil.rmtree(out)
    for work, (small, large) in runs.items():
        growth = large.seconds / small.seconds
        figure = f"{growth:.1f}× ({large.seconds:.0f} s); at most {large.megabytes:.0f} MiB"
        yield Row(f"{work}, 1,000 to 10,000 students", figure, "12×; 1 GiB", growth <= 12 and large.megabytes < 1024)
    slowest = max(large.seconds for work, (_, large) in runs.items() if work.startswith("`export"))
    ratio = slowest / runs["`build`"][1].seconds
    yield Row("The slowest `export`, 10,000 students", f"{ratio:.2f} of the build", "at most 1", ratio <= 1)


SECTIONS = {
    "builds": builds,
    "marking": marking,
    "commands": commands,
    "practice": practice.measure,
    "classroom": classroom.measure,
    "marking-online": marking_online.measure,
    "interfaces": interfaces.measure,
    "pages": pages.measure,
    "scanning": scanning.measure,
    "scaling": scaling,
    "copying": copying.measure,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"{', '.join(SECTIONS)} (default: all)")
    names = parser.parse_args().sections or list(SECTIONS)
    if unknown := set(names) - set(SECTIONS):
        parser.error(f"there is no section {min(unknown)!r}. Choose from {', '.join(SECTIONS)}.")
    keep_bytecode()
    print("| Work | Measured | Target | Met |\n|---|---|---|---|")
    for name in names:
        # Each in a process of its own, since a process's size is a floor under the sizes reported for its children.
        section = multiprocessing.get_context("spawn").Process(target=_print_section, args=[name])
        section.start()
        section.join()
        if section.exitcode:
            raise SystemExit(f"the section {name} failed")


def _print_section(name: str) -> None:
    multiprocessing.set_start_method("fork", force=True)
    with tempfile.TemporaryDirectory() as folder:
        for row in SECTIONS[name](Path(folder)):
            met = {True: "yes", False: "no", None: ""}[row.met]
            print(f"| {row.work} | {row.figure} | {row.target} | {met} |", flush=True)


if __name__ == "__main__":
    main()
