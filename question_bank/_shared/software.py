"""A question's strength as other software wants it, written as code."""

from fractions import Fraction

from regquiz.authoring.conventions import Convention


def argument(convention: Convention, multiple: Fraction) -> str:
    """Such as `12 * lam`, where `lam` holds the strength as the question prints it."""
    name = "lam" if convention.strength == "lambda" else convention.strength
    top = name if multiple.numerator == 1 else f"{multiple.numerator} * {name}"
    return top + (f" / {multiple.denominator}" if multiple.denominator > 1 else "")


def ridge_argument(convention: Convention, rows: int) -> str:
    """For scikit-learn's `Ridge`, which minimises the plain objective."""
    return argument(convention, convention.ridge.factor(rows))
