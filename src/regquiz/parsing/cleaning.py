"""Bring Unicode and LaTeX down to one plain notation, and turn away text that is no answer at all."""

import re
import unicodedata

from regquiz.parsing.latex import without_latex
from regquiz.parsing.reading import MAX_CHARACTERS, Unreadable, quoted

_FILLERS = "\u034f\u115f\u1160\u2800\u3164\uffa0\ufe0e\ufe0f"  # invisible, though not classed as format characters
_LOOKALIKES = str.maketrans(
    {
        **dict.fromkeys("−–—‐‑‒―˗➖﹣", "-"),
        **dict.fromkeys("×✕✖⨯∗\u2062", "*"),
        **dict.fromkeys("⋅∙•・", "·"),
        **dict.fromkeys("÷∕⁄➗", "/"),
        **dict.fromkeys("‘’ʼ′´`٬", "'"),
        **dict.fromkeys("“”„", '"'),
        **dict.fromkeys("≃≅≒∼~", "≈"),
        **dict.fromkeys("∣│‖", "|"),
        **dict.fromkeys("⇒⟶⟹➔➜", "→"),
        **dict.fromkeys("\r\v\f\x85\u2028\u2029", "\n"),
        **dict(zip("٫。،、؛٪ˆ⟨⟩【】⊤➕", "..,,;%^()[]T+", strict=True)),
        "∛": " cbrt ",
    }
)
_RAISED = re.compile("[⁰¹²³⁴-⁹⁺⁻⁽⁾ⁿⁱ⁼ªºʰ-ʸˠ-ˤᴬ-ᵡᶛ-ᶿ]+(?:[.·˙/][⁰¹²³⁴-⁹]+)?")
_LOWERED = re.compile("[₀-₎ₐ-ₜᵢ-ᵪⱼ]+")
_SMALL_FRACTION = re.compile("(?<![⁰¹²³⁴-⁹])[⁰¹²³⁴-⁹]+/[₀-₉]+")
_VULGAR_FRACTION = re.compile("[¼-¾⅐-⅞]")

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DATE = re.compile(
    rf"\d{{1,2}}[-/. ]+{_MONTH}(?:[-/ ]\d{{2,4}})?|{_MONTH}[-/ ]\d{{1,4}}(?:, \d{{4}})?"
    r"|(?:(?:19|20)\d\d([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2(?:(?:19|20)?\d\d))(?:[ T]\d\d?:[\d:.]+ ?[APMZ]*)?",
    re.IGNORECASE,
)
_SPREADSHEET_ERROR = re.compile(r"#(?:DIV/0|VALUE|REF|NAME|NUM|N/A|NULL|SPILL|ERROR|##)|^Err:\d", re.IGNORECASE)
_HEDGE = re.compile(
    r"\?|\b(?:or|maybe|perhaps|possibly|probably|either|unsure|guess|think|idk|not|isn't|don't|if|unless)\b",
    re.IGNORECASE,
)
_RANGE = re.compile(
    r"[±∓≤≥≠]|\+/-|[<>!]=|^[<>]\s*[\d.]+$|\b(?:between|than|at least|at most|up to|below|above)\b", re.IGNORECASE
)


def is_blank(text: str) -> bool:
    """Whether there is nothing to see: the text is empty, or all white space and invisible characters."""
    return all(character.isspace() or _is_invisible(character) for character in text)


def _is_invisible(character: str) -> bool:
    return character in _FILLERS or (unicodedata.category(character) in ("Cf", "Cc") and not character.isspace())


def clean(text: str, limit: int = MAX_CHARACTERS) -> str:
    """The text in plain notation, with its line breaks and tabs, and without what merely wraps it."""
    if len(text) > limit:
        raise Unreadable(f"the answer is longer than {limit} characters")
    if not (text.isascii() and text.isprintable()):
        text = _without_unicode(text)
    text = text.replace("{,}", ",").replace("{.}", ".")
    if "$" in text:
        # Dropping the sign would make 12 of 1$2, so between digits it becomes a sign that the grammar refuses.
        text = re.sub(r"(?<=\d)\$+(?=\d)", "#", text).replace("$", "")
    if "\\" in text:
        if "\\begin" in text:  # LaTeX ends a row with \\, and a line break means nothing
            text = text.replace("\n", " ")
        text = without_latex(text)
    if len(text) > 2 * limit:
        raise Unreadable(f"the answer is longer than {limit} characters when written out")
    text = text.replace("~", "≈").replace("`", "'")
    text = re.sub(r"\s{2,}", lambda gap: "\n" if "\n" in gap[0] else "\t" if "\t" in gap[0] else " ", text)
    text = _unwrapped(text.strip())
    if not text:
        raise Unreadable("there is no answer to read")
    return text


def _without_unicode(text: str) -> str:
    if "\u202e" in text:
        raise Unreadable("a hidden character reverses the text, so it is not stored as it is shown")
    if re.search(r"(?<!\d)\xad\.?\d", text):
        raise Unreadable("an invisible hyphen stands before a number, and may have been a minus sign")
    text = text.replace("\r\n", "\n").translate(_LOOKALIKES)
    text = "".join(character for character in text if not _is_invisible(character))
    # Normalising alone would turn 10² into 102 and 1½ into 11/2.
    text = _SMALL_FRACTION.sub(lambda match: "{" + unicodedata.normalize("NFKC", match[0]) + "}", text)
    text = _VULGAR_FRACTION.sub(r"{\g<0>}", text)
    text = _RAISED.sub(lambda match: "^{" + re.sub("[˙·]", ".", match[0]) + "}", text)
    text = _LOWERED.sub(r"_{\g<0>}", text)
    text = unicodedata.normalize("NFKD", text).translate(_LOOKALIKES).replace("=\u0338", "≠")
    return re.sub(r"(?![0-9])\d", lambda digit: str(int(digit[0])), text)  # other scripts' digits


def _unwrapped(text: str) -> str:
    """Drop quotes, bold marks, a spreadsheet's leading apostrophe and the punctuation that ends a sentence."""
    if text.endswith((".", ",", ";")) and not text.endswith(("..", " .", "\t.")):
        text = text[:-1].rstrip()
    for mark in ("'''", '"', "'", "**"):
        if text.startswith(mark) and text.endswith(mark) and text.count(mark) == 2:
            text = text[len(mark) : -len(mark)].strip()
    return text[1:].lstrip() if text.startswith("'") and text.count("'") == 1 else text


def refuse_non_answers(text: str) -> None:
    """Raise for spreadsheet damage, hedges and ranges, whose reasons are more use than the grammar's."""
    if _SPREADSHEET_ERROR.search(text):
        raise Unreadable(f"{quoted(text)} is a spreadsheet error, not what was typed: look at the original answer")
    if _DATE.fullmatch(text):
        raise Unreadable(f"{quoted(text)} looks like a date made by a spreadsheet: look at the original answer")
    if hedge := _HEDGE.search(text):
        raise Unreadable(f"{quoted(hedge[0])} leaves the answer open: give one definite answer")
    if bound := _RANGE.search(text):
        raise Unreadable(f"{quoted(bound[0])} gives a range or a bound: give one definite answer")
