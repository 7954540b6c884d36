import pytest
from course_files import family

from regquiz import check
from regquiz.cli import main

PROSE = '+++\ntitle = "T"\nmode = "hand"\n+++\n<< n >> {stem}\n## a\nA?\n{rest}'


def faults(tmp_path, part, stem="", rest="", seeds=200):
    script = "from regquiz import *\ndef draw(rng):\n    n = int(rng.integers(1, 500))\n"
    script += f"    return Variant({{'n': n}}, {{'a': {part}}})"
    (result,) = check(["q"], seeds, banks=[family(tmp_path, "q", PROSE.format(stem=stem, rest=rest), script)])
    return " ".join(result.faults)


def test_a_fair_question_passes(tmp_path):
    assert faults(tmp_path, "Number(n * 3.5)") == ""
    assert faults(tmp_path, "Choice(n % 4, options=range(4))", seeds=10) == ""


@pytest.mark.parametrize(
    ("part", "stem", "words"),
    [
        ("Number(7)", "", "commonest answer"),
        ("Number(n * 3.5 * (n % 2))", "", "zero"),
        ("Number(n)", "", "copied number"),
        ("Choice(2 if n % 10 < 3 else n % 6, options=range(6))", "", "fixed position"),
        ("Choice(0, options=shuffled(rng, {0: f'the long one {n}', 1: 'b', 2: 'c'}))", "", "longest option"),
        ("Selection('abcd'[: 4 - (n % 3 == 0)], options=list('abcd'))", "", "all ticked"),
        ("Number(n * 3.5, marks=1 + n % 2)", "", "boxes or marks differ"),
        ("Number(n * 3.5, mistakes={'slip': -n})", "", "### mistake slip"),
        ("Number(require(n < 6, 'rare') or n * rng.random())", "", "discarded"),
        ("Number(n * 3.5)", "$x", "leftover markup"),
        ("Number(n * 3.5)", "{{ n }}", "leftover markup"),
        ("Number(n * 3.5)", r"\lambda", "leftover markup"),
        ("Number(n * 3.5)", r"$\frac{1$", "cannot be typeset"),
        ("Number(n * 3.5)", "<< '%r' % (n / 7) >>", "raw Python value"),
        ("Number(n * 3.5)", "<< 1 // (n % 20) >>", "ZeroDivisionError"),
    ],
)
def test_planted_faults_are_found(tmp_path, part, stem, words):
    assert words in faults(tmp_path, part, stem, seeds=30 if words == "discarded" else 400)


def test_the_command_exits_1_on_a_fault(tmp_path, capsys):
    faults(tmp_path, "Number(7)")
    assert main(["check", "q", "--seeds", "30", "--bank", str(tmp_path)]) == 1
    assert "FAULT" in capsys.readouterr().out
