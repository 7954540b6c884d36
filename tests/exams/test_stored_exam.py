"""An exam built, reviewed and amended in format version 1. Never regenerate it: every release must open it."""

import shutil
from pathlib import Path

from course_files import by_id

from regquiz import export, grade, print_pack


def test_a_version_1_exam_opens_whole(tmp_path):
    out = shutil.copytree(Path(__file__).parents[1] / "fixtures" / "exam-v1", tmp_path / "exam")
    graded = grade(out)
    # Of 34 marks, one part worth 1 is dropped. 007 lost 1 on the written part; 008 lost 2 there and 2 on the slope.
    assert {key: (total.marks, total.out_of) for key, total in graded.totals.items()} == {
        "007": (32, 33),
        "008": (29, 33),
        "009": (None, 33),
    }
    assert (graded.changes, graded.to_review) == ([], 0)
    assert by_id(out / "results/grades.csv")["007"]["name"] == "Sample Student 1"
    assert "data:image/svg+xml" in (out / "results/feedback/007.html").read_text(encoding="utf-8")

    print_pack(out)
    export(out, "moodle", tmp_path / "quiz.xml")
    assert (out / "staff/print/papers.pdf").read_bytes().startswith(b"%PDF")
    assert (tmp_path / "quiz.xml").read_text(encoding="utf-8").count('type="cloze"') == 12
