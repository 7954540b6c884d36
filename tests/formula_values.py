"""A formula key as a number, so that a test can compare it with a numerical route."""

from regquiz import notation
from regquiz.decimals import exact


def formula_at(paper, part, **values):
    (key,) = [each.key for each in paper.question.parts if each.name == part]
    return float(notation.evaluate(key.formula, {name: exact(value) for name, value in values.items()}))
