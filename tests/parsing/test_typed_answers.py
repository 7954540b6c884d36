"""The readers against typed-answers.jsonl, a model-labelled sample of answers and their verdicts."""

import json
from fractions import Fraction
from pathlib import Path

import pytest

from regquiz.parsing import Unreadable, counterexample, read_formula, read_number, read_selection, read_vector

LINES = Path(__file__).with_name("typed-answers.jsonl").read_text(encoding="utf-8").split("\n")
CASES = [json.loads(line, parse_float=Fraction) for line in LINES if line]


def close(value, key, tolerance):
    return abs(value - key) <= max(tolerance.get("abs", 0), tolerance.get("rel", 0) * abs(key))


def is_right(case):
    typed, key = case["typed"], case["key"]
    if case["kind"] == "number":
        return all(close(value, key, case["tolerance"]) for value in read_number(typed).value)
    if case["kind"] == "vector":
        values = read_vector(typed, (len(key),)).value
        return all(close(value, entry, case["tolerance"]) for value, entry in zip(values, key, strict=True))
    if case["kind"] == "set":
        return {case["options"][at] for at in read_selection(typed, case["options"]).value} == set(key)
    domains = {name: "positive" if name in case["positive"] else "real" for name in case["symbols"]}
    trees = [read_formula(text, case["symbols"]).value for text in (key, typed)]
    return counterexample(*trees, domains) is None


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["why"])
def test_verdict(case):
    if case["verdict"] == "review":
        with pytest.raises(Unreadable):
            is_right(case)
    else:
        assert is_right(case) == (case["verdict"] == "correct")
