"""Where the templates and questions are."""

from pathlib import Path

PACKAGE = Path(__file__).parent
# A wheel carries both folders inside the package; a checkout keeps them at its top level.
_ROOT = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parents[1]

TEMPLATES = _ROOT / "templates"
QUESTION_BANK = _ROOT / "question_bank"
OWN_QUESTIONS = Path("questions")  # where an instructor's are looked for
