"""Read one number or one formula, with the labels and remarks that people put round it.

A *chain* is a text such as "w = 3/7 ≈ 0.429", and its *links* are the pieces between the equals signs.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise

from regquiz.parsing.cleaning import clean, refuse_non_answers
from regquiz.parsing.grammar import parse
from regquiz.parsing.names import NAME
from regquiz.parsing.numerals import NUMERAL
from regquiz.parsing.printing import number_latex, number_text, to_latex, to_text
from regquiz.parsing.reading import DecimalMark, Reading, Unreadable, quoted
from regquiz.parsing.tree import Node, Undefined, evaluate, symbols_in

_MAX_LINKS = 10
_PLAIN = re.compile(r"(-?(?:0|[1-9][0-9]{0,14}))(?:\.([0-9]{1,15}))?")
_R_PREFIX = re.compile(r"^(?:## |#> )?\[1\] (?=[-\d])")
_ROUGHLY = r"approximately|approx\b\.?|about|around|roughly|circa|ca?\.(?= )|exactly"
_EQUALS = re.compile(
    rf"(?:(?:=>|->|<-(?= )|:=|[=≈→]|:|\b(?:is equal to|it's|equals|is|are|{_ROUGHLY})(?![^\W\d]))\s*)+",
    re.IGNORECASE,
)
_WORD = rf"(?:{NAME}|\|{{1,2}}{NAME}\|{{1,2}}(?:_\{{?\d\}}?)?)"
_DECORATION = r"[*']|\^(?:\{[\w*'() ]{1,12}\}|[*'2]|[^\W\d]+\b)|\([^()]{1,30}\)|\[[^\[\]]{1,30}\]|\.[^\W\d]\w*"
_LABEL = re.compile(rf"(?:\d+-(?=fold))?(?>{_WORD})(?:{_DECORATION}|[ -](?>{_WORD})| \([^()]{{1,30}}\)|_\{{\d\}})*+")
_DERIVATIVE = re.compile(r"[d∂][^\W\d]\w{0,5}/[d∂]\w{1,8}|∇\w{0,12}(?:\(\w+\))?")
# "log λ = -2" names a number, but not the one that a reader of "-2" would suppose.
_TRANSFORMED = re.compile(
    r"(?<![a-z])(?:log(?!.l[oi])|ln|sqrt|exp|minus|negative|half|twice|over|under|no|never|but|except|wrong)(?![a-z])",
    re.IGNORECASE,
)
_POWER = re.compile(r"\^\{? ?-?\d|(?:^|\s)[^\W\d_]\d? (?:squared|cubed)\b|\b(?:square|inverse|root) of\b|^abs\(")
# These squares are quantities in their own right. Any other, as in "w² = 4", may not be the one that was asked for.
_NAMED_SQUARE = re.compile(
    r"(?:(?<![^\W\d_])(?:[Rrsστχ]|sigma|tau|chi|[Bb]ias|[Nn]orm)[\u0300-\u036f]?(?:_\{?\w+\}?|\([^()]*\))?"
    r"|\|(?:_\{?\d\}?)?)(?:\^2|\^\{2\}| squared)(?!\d)|\([^()]*\)|\[[^\[\]]*\]"
)
# Symbols and signs, as in Sxy/(Sxx+λ), with no word after a number and no list.
_WORKING = re.compile(r"(?!.*\d\s+[^\W\d]{2})(?=.*[^\W\d_])[^,;\n]+")
_PRECISION = (
    r"(?:(?:correct |rounded )?to )?(?:\d\d?|one|two|three|four|five|six) ?"
    r"(?:[sd]\.? ?[fp]\.?|sig\.? ?figs?\.?|significant (?:figures?|digits?)|decimals?(?: places?)?)"
)
_COUNTED = (
    r"(?:non-?zero |zero |effective )?(?:units?|features?|predictors?|variables?|coefficients?|parameters?|weights?"
    r"|folds?|fits?|models?|terms?|observations?|rows?|columns?|steps?|iterations?|d\.?o?\.?f\.?|degrees? of freedom)"
)
_REMARK = re.compile(
    rf"(?:,? (?:{_PRECISION}|{_ROUGHLY}|rounded|{_COUNTED})| ?[(\[](?:{_PRECISION}|{_ROUGHLY}|rounded|exact)[)\]])$",
    re.IGNORECASE,
)
_ARITHMETIC = re.compile(r"(?=.*[\dπ])(?:[\W\d_π]|(?<=\d)[eE]|sqrt|exp|ln|pi)+")
_BRACKETED_LINK = re.compile(r"\( ?([=≈][^()]+)\)$")
_SMALL_WORDS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
    " seventeen eighteen nineteen twenty"
)
SMALL_NUMBERS = {word: str(value) for value, word in enumerate(_SMALL_WORDS.split())}
_WORDS = SMALL_NUMBERS | {
    "nought": "0",
    "half": "1/2",
    **{
        f"{one} {part}": f"1/{parts}"
        for one in ("a", "one")
        for parts, part in enumerate(("half", "third", "quarter"), start=2)
    },
}
# 10-2, 5x10-2, e-2 and 5.19×107 are what pasting leaves of a raised exponent.
_LOST_POWER = re.compile(
    r"(?:^|[*·xX] ?)10-\d{1,2}$|[*·xX] ?10 ?[-+] ?\d{1,2}$|^[eE] ?[-+] ?\d+$|^-?\d[.,]\d+ ?[*·xX] ?10\d$"
)
# Accounts, and spreadsheets that are formatted for them, write -1.25 as (1.25).
_BRACKETED_NUMERAL = re.compile(rf"\( ?((?:{NUMERAL})(?: ?%)?) ?\)%?")
_DASHED_PAIR = re.compile(r"(-?[\d.,]+) ?- ?(-?[\d.,]+)")
_SIGNED_NEIGHBOURS = re.compile(r"[-+]?[\d.,/]+(?:\s[-+][\d.,/]+)+")


def read_number(text: str, decimal: DecimalMark = "auto") -> Reading[tuple[Fraction, ...]]:
    """One value, or one for each link of a chain such as "w = 3/7 ≈ 0.429"."""
    # Most answers are plain decimals, which need no cleaning. Where the comma is the decimal mark, 1.234 is unclear.
    if (plain := _PLAIN.fullmatch(text)) and not (decimal == "comma" and len(plain[2] or "") == 3):
        places = plain[2] or ""
        return Reading((Fraction(int(plain[1] + places), 10 ** len(places)),), text, text)
    text = clean(text)
    refuse_non_answers(text)
    if re.match(r"=-[\d.]+\^", text):
        raise Unreadable("spreadsheets take =-2^2 as 4 and mathematics as -4: add brackets")
    values = number_chain(_R_PREFIX.sub("", text), decimal)
    texts = [number_text(value) for value in values]
    signs = ["", *("=" if a == b else "≈" for a, b in pairwise(values))]
    plain_text = " ".join(f"{sign} {text}" for sign, text in zip(signs, texts, strict=True)).strip()
    return Reading(values, plain_text, number_latex(plain_text).replace("≈", r"\approx"))


def number_chain(text: str, decimal: DecimalMark) -> tuple[Fraction, ...]:
    """The values in a cleaned text, leaving out its label and any working in symbols before the first number."""
    links = split_links(_BRACKETED_LINK.sub(r"\1", without_remarks(text)))
    values: list[Fraction] = []
    labelled = False
    for at, link in enumerate(links):
        leading = not values and at < len(links) - 1
        if leading and link in ("e", "E", "pi", "π"):  # in "e = 0.5" it is a label, not 2.718…
            continue
        try:
            values.append(number_value(link, decimal))
        except Unreadable:
            if leading and not labelled and _is_name(link) and _is_power(link):
                raise Unreadable(f"{quoted(link)} may not be the quantity asked for: give the value alone") from None
            if not (leading and (is_label(link) or (labelled and _is_working(link)))):
                raise
            labelled = True
    return tuple(values)


def _is_working(link: str) -> bool:
    return bool(_WORKING.fullmatch(link) and re.search(r"[/*+^]", link)) and not link[0].isdecimal()


def without_remarks(text: str) -> str:
    """Drop a closing "(3 s.f.)", "approx." or "features"."""
    for _ in range(2):
        if remark := _REMARK.search(text, max(1, len(text) - 60)):
            text = text[: remark.start()].rstrip()
    return text


def split_links(text: str) -> list[str]:
    """Split at each "=", "≈", "is" or the like that stands outside brackets."""
    links, start, depth, counted = [], 0, 0, 0
    for sign in _EQUALS.finditer(text):
        passed = text[counted : sign.start()]
        depth += sum(map(passed.count, "([{")) - sum(map(passed.count, ")]}"))
        counted = sign.start()
        if depth == 0:
            links.append(text[start : sign.start()].strip())
            if sign[0].strip() == ":" and _ARITHMETIC.fullmatch(links[-1]):
                raise Unreadable("a colon after a number could be a ratio, a time or a list: give one value")
            start = sign.end()
    links.append(text[start:].strip())
    if len(links) > _MAX_LINKS:
        raise Unreadable(f"there are more than {_MAX_LINKS} steps: give the final answer")
    return links[1:] if len(links) > 1 and not links[0] else links


def is_label(text: str) -> bool:
    """Whether the text only names a quantity, as "λ*", "test MSE" and "df(λ)" do."""
    return _is_name(text) and not _is_power(text)


def _is_name(text: str) -> bool:
    return len(text) <= 80 and bool(_LABEL.fullmatch(text)) and not _TRANSFORMED.search(text)


def _is_power(name: str) -> bool:
    return bool(_POWER.search(_NAMED_SQUARE.sub("()", name)))


def number_value(text: str, decimal: DecimalMark) -> Fraction:
    """The value of one cleaned expression with no label."""
    text = re.sub(r"^(?:minus|negative) ", "-", text, flags=re.IGNORECASE)
    text = re.sub(r" ?per ?cent$", "%", text, flags=re.IGNORECASE)
    if word := _WORDS.get(text.lstrip("-").lower().replace("-", " ")):
        text = f"-{word}" if text.startswith("-") else word
    text = re.sub(r"([.,]\d{3,})\.\.\.$", r"\1", text)
    if "\n" in text or "\t" in text or _SIGNED_NEIGHBOURS.fullmatch(text):
        raise Unreadable("there is more than one value where one is wanted")
    if re.match(r"-?\d\.10 ?(?:\^|\*\*)", text):
        raise Unreadable(f"the point in {quoted(text)} could be a multiplication sign: write it as in 1e-2")
    if _LOST_POWER.search(text):
        raise Unreadable(f"{quoted(text)} could be a power of ten that has lost its ^: write it as in 1e-2")
    node = parse(text, None, decimal)
    value = _value(node)
    if value < 0 and _DASHED_PAIR.fullmatch(text):
        raise Unreadable(f"{quoted(text)} could be a range or a subtraction: give one value")
    if value and (bracketed := _BRACKETED_NUMERAL.fullmatch(text)):
        number = bracketed[1]
        raise Unreadable(f"{quoted(text)} could be {number} or, as in accounts, -{number}: leave out the brackets")
    return value


def _value(node: Node) -> Fraction:
    try:
        return evaluate(node, {})
    except Undefined as reason:
        raise Unreadable(f"the answer has no value: {reason}") from None


def read_formula(text: str, symbols: Sequence[str], decimal: DecimalMark = "auto") -> Reading[Node]:
    """A formula in the given symbols, after a label such as "w =" if there is one."""
    text = clean(text)
    if not any(name.lower() in ("or", "if", "not", "guess", "above", "below") for name in symbols):
        refuse_non_answers(text)
    *labels, formula = split_links(text)
    if not all(_names_formula(label, symbols) for label in labels):
        raise Unreadable("there is an equation or more than one formula: give the final formula alone")
    if re.search(r"[^-+*/(]\n[^*/)]", formula):
        raise Unreadable("there is more than one line: give one formula")
    node = parse(_WORDS.get(formula.lower(), formula) if formula not in symbols else formula, symbols, decimal)
    _check_constants(node)
    return Reading(node, to_text(node), to_latex(node))


def _names_formula(text: str, symbols: Sequence[str]) -> bool:
    """Whether the left of "=" is a label or a derivative, and not one side of an equation such as λw = z."""
    if _DERIVATIVE.fullmatch(re.sub(r"[{} ]", "", text)):
        return True
    with suppress(Unreadable):
        node = parse(text, symbols, "auto")
        if "(" not in text and (node.op == "mul" or (node.op == "pow" and node.args[1].op == "constant")):
            return False
    return is_label(text)


def _check_constants(node: Node) -> None:
    """Refuse a part such as 9^9^9 or 1/0, which has no value whatever the symbols stand for."""
    if not symbols_in(node):
        _value(node)
        return
    for arg in node.args:
        _check_constants(arg)
    if node.op == "div" and not symbols_in(node.args[1]):
        _value(Node("div", (node.args[1], node.args[1])))
