"""How fast `scan` is, and how often it is right, on simulated scans.

Run it by itself to measure accuracy under several conditions. `--ink` takes gzipped JSON with real handwriting:
{"hands": [{character: [[x, y, x, y, ...] for each stroke] for each sample}]}, with digits from y = 0 to y = 100.
"""

import argparse
import csv
import gzip
import json
import random
import re
import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

from harness import Row, build, regquiz

sys.path.append(str(Path(__file__).parents[1] / "tests"))

STUDENTS = 50
MANY_PAGES = 3000
CONDITIONS = ("copier", "small", "black-and-white", "phone")
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")


def measure(folder: Path) -> Iterator[Row]:
    exam, _ = _in_own_process(simulate, folder, STUDENTS, "copier", None, "")
    twin = shutil.copytree(exam, folder / "twin")
    run = regquiz("scan", exam, folder / "scans.pdf")
    seconds = run.seconds / len(list((exam / "staff/scans").glob("*.jpg")))
    yield Row(f"`scan`, {STUDENTS} booklets", f"{seconds:.3f} s a page", "at most 0.15 s", seconds <= 0.15)

    # The same booklets again and again: simulating so many would take far longer than reading them.
    _in_own_process(_repeat, folder / "scans.pdf", folder / "many.pdf")
    largest = regquiz("scan", twin, folder / "many.pdf", "--workers", 2).megabytes
    figure = f"at most {3 * largest:.0f} MiB (three processes, the largest {largest:.0f} MiB)"
    yield Row(f"`scan`, {MANY_PAGES:,} pages", figure, "under 1 GiB", 3 * largest < 1024)


def _in_own_process(job: Callable, *arguments: object):
    """So that this one stays small, since its size is a floor under its children's."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(job, *arguments).result()


def _repeat(source: Path, target: Path) -> None:
    import pypdfium2

    many = pypdfium2.PdfDocument.new()
    while len(many) < MANY_PAGES:
        pages = pypdfium2.PdfDocument(source)
        many.import_pages(pages, list(range(min(len(pages), MANY_PAGES - len(many)))))
    many.save(target)


def simulate(folder: Path, students: int, condition: str, hands: list | None, seed: str) -> tuple[Path, dict]:
    """Writes scans.pdf, and typed.csv with the same answers. Gives the exam, and the kind of each filled box."""
    import handwritten

    from regquiz.store.folder import ExamFolder

    exam, _ = build(folder, "exam-on-paper", students, *(["--seed", seed] if seed else []))
    regquiz("print", exam)
    rng, layouts, typed, kinds = random.Random(seed), handwritten.layouts(exam), [], {}
    scanner = {
        "copier": handwritten.copier,
        "small": partial(handwritten.copier, dpi=150, shrink=0.85),
        "black-and-white": handwritten.black_and_white,
        "phone": handwritten.phone,
    }[condition]

    def pages() -> Iterator:
        for keys in _rows(exam / "staff/answers.csv"):
            student = keys.pop("student_id")
            hand = handwritten.Hand(rng=rng, height=rng.uniform(9, 16), slant=rng.gauss(0.05, 0.1))
            hand.pen, hand.shade = rng.choice([2, 3, 3, 4]), rng.choice([20, 40, 70, 110])
            hand.tick = rng.choice(list(handwritten.TICKS))
            hand.shapes |= rng.choice(hands) if hands else {}
            booklet = handwritten.Booklet(ExamFolder(exam), layouts[student], hand)
            typed.append({"student_id": student})
            for box, key in keys.items():
                areas = [area for _, area in booklet.areas(box)]
                if text := simulated_answer(key, areas, rng):
                    booklet.answer(box, text)
                    typed[-1][box] = f"({text})" if areas[0].entry else text
                    kinds[student, box] = areas[0].kind
            yield from (scanner(page, rng) for page in booklet.pages.values())

    handwritten.save_pdf(folder / "scans.pdf", pages())
    with (folder / "typed.csv").open("w", newline="") as stream:
        table = csv.DictWriter(stream, list(_rows(exam / "staff/answers.csv")[0]))
        table.writeheader()
        table.writerows(typed)
    return exam, kinds


def simulated_answer(key: str, areas: list, rng: random.Random) -> str:
    """Seven in ten are right. A wrong number has the other sign, has one digit changed, or is unrelated."""
    if areas[0].kind == "tick":
        return key if rng.random() < 0.7 else rng.choice(areas).option
    entries = re.split(r"[(), ]+", key.strip("()"))
    if not all(map(_NUMBER.fullmatch, entries)):
        return ""
    for at, entry in enumerate(entries):
        digit = rng.choice([place for place, letter in enumerate(entry) if letter.isdigit()])
        entries[at] = rng.choices(
            [
                entry,
                entry[1:] if entry[0] == "-" else f"-{entry}",
                entry[:digit] + rng.choice("123456789") + entry[digit + 1 :],
                f"{rng.uniform(-20, 90):.{rng.randint(0, 2)}f}",
            ],
            [70, 5, 7, 18],
        )[0]
    return "; ".join(entries)


def accuracy(folder: Path, students: int, condition: str, hands: list | None, seed: str) -> str:
    exam, kinds = simulate(folder, students, condition, hands, seed)
    twin = shutil.copytree(exam, folder / "twin")
    regquiz("grade", twin, folder / "typed.csv")
    regquiz("scan", exam, folder / "scans.pdf")
    regquiz("grade", exam)
    written = Counter(kinds[row["student_id"], row["box"]] for row in _areas(exam, kinds))
    readings = _rows(exam / "results/readings.csv")
    read = Counter(kinds.get((row["student_id"], row["box"])) for row in readings if row["status"] == "read")
    parts = zip(_rows(exam / "results/parts.csv"), _rows(twin / "results/parts.csv"), strict=True)
    wrong = sum(
        ours["marks"] != typed["marks"] for ours, typed in parts if "review" not in (ours["verdict"], typed["verdict"])
    )
    waiting = {(row["student_id"], row["box"]) for row in readings if row["status"] != "read"}
    shares = " | ".join(f"{read[kind] / written[kind]:.1%}" for kind in ("write", "tick"))
    return f"| {condition} | {shares} | {len(waiting) / students:.1f} | {wrong} in {written.total():,} |"


def _areas(exam: Path, kinds: dict) -> list[dict]:
    """One for each filled box, or cell of a vector."""
    rows = _rows(exam / "staff/print/layout.csv")
    cells = {(row["student_id"], row["box"], row["entry"]): row for row in rows}
    return [row for (student, box, _), row in cells.items() if (student, box) in kinds]


def _rows(path: Path) -> list[dict]:
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("conditions", nargs="*", help=f"{', '.join(CONDITIONS)} (default: all)")
    parser.add_argument("--ink", type=Path, metavar="FILE", help="default: the tests' own neat hand")
    parser.add_argument("--students", type=int, default=STUDENTS)
    parser.add_argument("--seed", default="1")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="work in this new folder, and leave it there")
    options = parser.parse_args()
    hands = json.loads(gzip.decompress(options.ink.read_bytes()))["hands"] if options.ink else None
    print("| Scans | Numbers read | Ticked boxes read | Answers to confirm, a script | Wrong marks |")
    print("|---" * 5 + "|")
    with tempfile.TemporaryDirectory() as scratch:
        for condition in options.conditions or CONDITIONS:
            folder = (options.keep or Path(scratch)) / condition
            folder.mkdir(parents=True)
            print(accuracy(folder, options.students, condition, hands, f"{options.seed} {condition}"), flush=True)


if __name__ == "__main__":
    main()
