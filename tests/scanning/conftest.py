import random
import shutil

import pytest
from course_files import exam_file, family, roster, rows
from handwritten import Booklet, Hand, copier, layouts

import regquiz
from regquiz.grading.sitting import Sitting
from regquiz.store.folder import ExamFolder

QUESTION = """
from regquiz import Choice, Formula, Number, Selection, Variant, Vector

def draw(rng):
    slope = Number(2.5, marks=2)
    return Variant(
        values={"serial": int(rng.integers(10**9))},
        parts={
            "slope": slope,
            "prediction": Number(slope.answer * 30),
            "weights": Vector([-1.5, 0, 48]),
            "best": Choice(1, options=[0.1, 1, 10]),
            "zeros": Selection(["x1", "x3"], options=["x1", "x2", "x3", "x4"]),
            "count": Number(36),
            "formula": Formula("x + 1", symbols=["x"]),
        },
    )
"""
PARTS = ("slope", "prediction", "weights", "best", "zeros", "count", "formula")
PROSE = '+++\ntitle = "Scanned"\nmode = "hand"\n+++\nPaper << serial >>.\n' + "".join(
    f"## {name}\nFind it.\n" for name in PARTS
)
PROSE += "## why\nWhy?\n### rubric\n- [1] Variance falls.\n### solution\nA trade.\n"
RIGHT = {"slope": "2.5", "prediction": "75", "weights": "-1.5; 0; 48", "best": "1", "zeros": "x1; x3", "count": "36"}


class Scripts:
    """A printed exam with boxes on pages 2 and 3, in which 2.5, 75 and the rest of RIGHT earn 7 marks."""

    def __init__(self, root):
        self.root, self.folder, self.rng = root, ExamFolder(root), random.Random(1)

    def booklet(self, student="ann", hand=None, right=True, **answers):
        booklet = Booklet(self.folder, layouts(self.root)[student], hand or Hand())
        self.fill(booklet, **(RIGHT if right else {}) | answers)
        return booklet

    def fill(self, booklet, **answers):
        for name, text in answers.items():
            booklet.answer(f"q.{name}", text)

    def save(self, image, name):
        path = self.root.parent / name
        path.parent.mkdir(exist_ok=True)
        image.save(path)
        return path

    def scan(self, *images, scanner=copier):
        paths = [self.save(scanner(image, self.rng), f"scan-{self.rng.getrandbits(32)}.jpg") for image in images]
        return regquiz.scan(self.root, paths, workers=1)

    def sitting(self):
        return Sitting.open(self.folder)

    def script(self, student="ann"):
        with self.sitting() as sitting:
            return sitting.script(student)

    def texts(self, student="ann"):
        """Only the readings that stand, by the part's name."""
        script = self.script(student)
        texts = script.answers.texts.items()
        return {box[2:]: text.strip("()") for box, text in texts if text and box not in script.unsure}

    def readings(self):
        regquiz.grade(self.root, workers=1)
        return {(row["box"][2:], row["entry"]): row for row in rows(self.root / "results/readings.csv")}


@pytest.fixture(scope="session")
def printed(tmp_path_factory):
    """Gives a function that builds and prints the exam, once for each set of options."""
    made = {}

    def make(top="", copies=None, **options):
        if (key := (top, copies, *options.items())) not in made:
            folder = tmp_path_factory.mktemp("printed")
            family(folder / "bank", "q", PROSE, QUESTION)
            source = exam_file(folder, "q", top=f'banks = ["bank"]\n{top}')
            named = {} if "variants" in options else {"roster": roster(folder, ["ann", "bob"])}
            regquiz.build(source, folder / "exam", seed="scan", workers=1, **named, **options)
            regquiz.print_pack(folder / "exam", copies=copies, workers=1)
            made[key] = folder / "exam"
        return made[key]

    return make


@pytest.fixture
def make_scripts(printed, tmp_path):
    return lambda *arguments, **options: Scripts(shutil.copytree(printed(*arguments, **options), tmp_path / "exam"))


@pytest.fixture
def scripts(make_scripts):
    return make_scripts(spares=1)


@pytest.fixture
def right():
    return RIGHT
