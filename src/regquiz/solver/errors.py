"""The ways a problem can have no answer."""

from regquiz.errors import RegquizError


class SolverError(RegquizError, ValueError):
    """The problem cannot be solved as given."""


class SingularProblem(SolverError):
    """There is no penalty and the columns are linearly dependent, so many weights fit equally well."""

    def __init__(self, message: str = "") -> None:
        super().__init__(
            message
            or "The problem is singular: the columns (with the intercept, if any) are linearly dependent, so least "
            "squares has many solutions. Use λ > 0, drop a repeated or constant column, or add rows."
        )


class NonUniqueSolution(SolverError):
    """Many different weights minimise the lasso objective."""
