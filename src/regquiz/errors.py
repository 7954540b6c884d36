"""Errors written for the person who has to fix them."""


class RegquizError(Exception):
    """Something the user can put right. The message names the place and the remedy, and is shown with no traceback."""


class AuthoringError(RegquizError):
    """A fault in a question's Markdown or Python file."""
