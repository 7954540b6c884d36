"""Hebrew and the Arabic script in PDFs."""

import pypdfium2

import regquiz


def test_a_paragraph_starts_on_the_right_and_an_urdu_name_prints(tmp_path):
    instructions = "ענו על כל השאלות בעזרת Q עם $(-7, 8)$ ואז Z בלבד"
    (tmp_path / "exam.toml").write_text(
        f'title = "T"\ninstructions = "{instructions}"\n[[questions]]\nid = "ridge-one-feature"\n', encoding="utf-8"
    )
    (tmp_path / "roster.csv").write_text("student_id,name\n1,فاطمہ احمد\n", encoding="utf-8")
    regquiz.build(tmp_path / "exam.toml", tmp_path / "b", roster=tmp_path / "roster.csv", formats="pdf", seed="s")
    document = (tmp_path / "b/students/1/paper.pdf").read_bytes()
    page = pypdfium2.PdfDocument(document)[0]
    text = page.get_textpage()
    letters = [(text.get_text_range(at, 1), *text.get_charbox(at)[:2]) for at in range(text.count_chars())]
    height = next(y for letter, _, y in letters if letter == "ש")
    left = {letter: x for letter, x, y in letters if abs(y - height) < 6}
    assert left["Z"] < left["−"] < left["7"] < left["8"] < left["Q"] < left["ש"]
    assert max(left.values()) > 0.85 * page.get_width()
    assert b"+Amiri" in document
