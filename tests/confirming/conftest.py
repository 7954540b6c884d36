import random
import shutil

import pytest
from class_site import Site, make_course
from course_files import exam_file, fixed_exam
from handwritten import Booklet, copier, layouts, moved, struck_out
from PIL import ImageDraw

import regquiz
from regquiz.store.folder import ExamFolder


def change_answer(booklet, box, text, entry=0):
    number, area = booklet.areas(box)[entry]
    hand = booklet.hand
    booklet.write(number, area.rect, [*struck_out(hand.strokes("12")), *moved(hand.strokes(text), 190)])


@pytest.fixture(scope="session")
def printed_course(tmp_path_factory):
    """Question 1 is `course_files.FIXED_PY`. Question 2 has the vectors 2b to 2d, of four entries."""
    root = make_course(tmp_path_factory.mktemp("printed"))
    fixed_exam(root)
    source = exam_file(root, "fixed", "soft-threshold", top='banks = ["bank"]')
    regquiz.build(source, root / "quiz", roster=root / "roster.csv", spares=1, seed="1", workers=1)
    regquiz.print_pack(root / "quiz", workers=1)
    return root


@pytest.fixture(scope="session")
def scanned_course(printed_course, tmp_path_factory):
    """s1 and s2 changed their 1a, and s1 an entry of 2b too. s3 sat the spare.

    The first page of s2 is scanned twice, and their last has lost its codes.
    """
    root = shutil.copytree(printed_course, tmp_path_factory.mktemp("scanned") / "course")
    folder, printed = ExamFolder(root / "quiz"), layouts(root / "quiz")
    spare = next(seat.paper for seat in folder.read_exam().seats if seat.is_spare)
    first, second, third = booklets = [Booklet(folder, printed[name]) for name in ("s1", "s2", spare)]
    for booklet in booklets:
        booklet.answer("fixed.prediction", "30")
        booklet.answer("fixed.zeros", "x1; x3")
    for booklet in (first, second):
        change_answer(booklet, "fixed.slope", "3/7")
    first.answer("fixed.why", "no no no")
    first.answer("soft-threshold.lasso", "4; ; 0; 2")
    change_answer(first, "soft-threshold.lasso", "5", entry=1)
    for number, area in third.areas("id", kinds=("identity",)):
        if number in third.pages:
            third.write(number, area.rect, third.hand.strokes("3"))
    torn = second.pages[max(second.pages)]
    ImageDraw.Draw(torn).rectangle((120, torn.height - 200, torn.width - 120, torn.height), fill=255)

    rng, scans = random.Random(1), tmp_path_factory.mktemp("scans")
    images = [image for booklet in booklets for image in booklet.pages.values()] + [second.pages[2]]
    for at, image in enumerate(images):
        copier(image, rng).save(scans / f"{'torn' if image is torn else at}.jpg")
    regquiz.scan(folder.root, scans, workers=1)
    return root


def _opened(root, place):
    site = Site(shutil.copytree(root, place / "course"))
    yield site
    site.close()


@pytest.fixture
def scanned(scanned_course, tmp_path):
    yield from _opened(scanned_course, tmp_path)


@pytest.fixture
def printed(printed_course, tmp_path):
    yield from _opened(printed_course, tmp_path)
