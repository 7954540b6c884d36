import re
from random import Random

import pytest
from markdown import markdown

from regquiz.errors import RegquizError
from regquiz.render import markup
from regquiz.render.markup import to_html


def marked(latex, display):
    return f"[{latex}]"


def test_maths_is_protected_from_markdown_even_in_a_table():
    html = to_html("| a | b |\n|--|--|\n| $|w_1| + |w_2|$ | $x \\\\ *y*$ |", maths=marked)
    assert "<td>[|w_1| + |w_2|]</td>" in html
    assert "<td>[x \\\\ *y*]</td>" in html


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("It costs $5 or $6.", "It costs $5 or $6."),
        (r"\$x\$", "$x$"),
        ("`$x$`", "<code>$x$</code>"),
        ("<script>alert(1)</script> {0}", "&lt;script&gt;alert(1)&lt;/script&gt; {0}"),
        ("\U000f0005 7", "\U000f0005 7"),
    ],
)
def test_text_stays_text(text, html):
    assert to_html(text, inline=True) == html


def test_lifting_numbers_out_changes_nothing():
    rng = Random(1)
    pieces = ["\n1. ", "12", "0.5", "−3", "\n", "\n\n", " ", "**", "*", "x1", "_", "- ", "a", "b. ", "`"]
    for _ in range(500):
        text = "".join(rng.choices(pieces, k=12))
        text = re.sub(r"(?<=\w)\*", " *", text)  # after a term, a star is a product
        assert to_html(text) == markdown(text, extensions=["sane_lists"]), text


def test_bad_maths_is_an_error_not_a_blank():
    with pytest.raises(RegquizError, match="nonsense"):
        to_html(r"$\nonsense{x}$")


def test_the_short_cut_for_plain_lines_agrees_with_the_parser():
    rng, characters = Random(0), "ab1 .,:;-+=|#!()]~'\"→\xa0\U000f0000" * 3 + "*_`[<>&\\\n"
    for _ in range(3000):
        first, second = ("a" + "".join(rng.choices(characters, k=rng.randrange(7))) for _ in range(2))
        text = rng.choice([first, f"**{first}**: {second}", f"**{first}** {second}"])
        assert markup.skeleton_html(text) == markup._parser().reset().convert(markup._escape_products(text))
