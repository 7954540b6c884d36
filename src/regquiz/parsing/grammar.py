"""The one grammar behind numbers, vector entries and formulas, by recursive descent.

    sum     = product {("+" | "-") product}
    product = signed {("*" | "/") signed | power}
    signed  = ("+" | "-") signed | power
    power   = atom ["%" | "_+"] ["^" signed]
    atom    = numeral | symbol | constant | function (arguments | power) | "(" sum ")" | "|" sum "|"

Where people disagree on what a text means, as with 1/2λ, it is refused and both meanings are named.
"""

import re
from collections.abc import Sequence
from fractions import Fraction

from regquiz.parsing.names import RECIPROCALS
from regquiz.parsing.numerals import numeral_value
from regquiz.parsing.reading import MAX_DEPTH, DecimalMark, Unreadable, quoted
from regquiz.parsing.tokens import Token, tokenize
from regquiz.parsing.tree import Node, constant, symbol

_CLOSER = {"(": ")", "[": "]", "{": "}"}
_MAX_ARGUMENTS = 12
_ZERO, _ONE = constant(0), constant(1)


def parse(text: str, symbols: Sequence[str] | None, decimal: DecimalMark) -> Node:
    """The tree of the whole of a cleaned text. With `symbols` None it is a number, not a formula."""
    parser = _Parser(tokenize(text, symbols or ()), decimal, numeric=symbols is None)
    node = parser.sum()
    if parser.next.kind != "end":
        raise parser.unexpected()
    return node


def _joined(op: str, left: Node, right: Node) -> Node:
    return Node(op, (*left.args, right) if left.op == op and op in ("add", "mul") else (left, right))


class _Parser:
    def __init__(self, tokens: list[Token], decimal: DecimalMark, numeric: bool) -> None:
        self.tokens, self.decimal, self.numeric = tokens, decimal, numeric
        self.at = self.depth = 0
        self.next = tokens[0]
        self.in_bars = False

    def take(self) -> Token:
        token = self.next
        if token.kind == "end":
            raise self.unexpected()
        self.at += 1
        self.next = self.tokens[self.at]
        return token

    def accept(self, *signs: str) -> str:
        return self.take().text if self.next.kind == "sign" and self.next.text in signs else ""

    def expect(self, sign: str) -> None:
        if not self.accept(sign):
            raise Unreadable(f"a closing {sign} is missing") if self.next.kind == "end" else self.unexpected()

    def unexpected(self) -> Unreadable:
        if self.next.kind == "end":
            return Unreadable("the answer stops before it is finished")
        if self.next.text in (",", ";"):
            return Unreadable("there is more than one value where one is wanted")
        return Unreadable(f"{quoted(self.next.text)} is out of place")

    def factor_follows(self) -> bool:
        if self.next.kind == "sign":
            return self.next.text in _CLOSER or (self.next.text == "|" and not self.in_bars)
        return self.next.kind != "end"

    def sum(self) -> Node:
        node = self.product()
        while sign := self.accept("+", "-"):
            if sign == "+" and self.next.text == "-" and not self.next.spaced and self.numeric:
                raise Unreadable("“+-” gives a range: give one definite answer")
            node = _joined("add" if sign == "+" else "sub", node, self.product())
        return node

    def product(self) -> Node:
        node, sign = self.signed(), ""
        while True:
            if self.next.text in ("*", "/"):
                sign = self.take().text
                node = _joined("mul" if sign == "*" else "div", node, self.signed())
            elif self.factor_follows():
                self.check_implied_product(after_division=sign == "/")
                node = _joined("mul", node, self.power())
            else:
                return node

    def check_implied_product(self, after_division: bool) -> None:
        before, after = self.tokens[self.at - 1], self.tokens[self.at + 1 : self.at + 4]
        if self.next.kind == "numeral":
            raise Unreadable(f"a sign is missing before {quoted(self.next.text)}, or there is more than one value")
        if after_division:
            raise Unreadable("a/bc could mean a/(bc) or (a/b)c: add brackets to show what is under the line")
        if before.kind == "numeral" and self.next == Token("constant", "e", self.next.spaced):
            powered = after[0].text == "^"
            if self.numeric or not powered:
                raise Unreadable("“e” after a number could be a power of ten or 2.718…: write 1e-2, or use *")
        if before.text.isdecimal() and (fraction := self.bracketed_fraction()):
            raise Unreadable(f"“{before.text}({fraction})” could be a mixed number or a product: use + or *")
        if self.numeric and self.next.text == "(":
            # 0.1(6) may be a recurring decimal, or a value with its uncertainty.
            repeating = not before.text.isdecimal() and before.kind == "numeral" and after[0].text.isdecimal()
            if self.next.spaced or (repeating and after[1].text == ")"):
                raise Unreadable("the bracket could be a factor or a remark: use * or =")

    def bracketed_fraction(self) -> str:
        """The 1/3 of 2(1/3), if that comes next. With a power, as in 2(1/3)^2, it is plainly a product."""
        found = re.match(
            r"[(\[] (\d+) / (\d+) [)\]](?! \^)", " ".join(t.text for t in self.tokens[self.at : self.at + 6])
        )
        return f"{found[1]}/{found[2]}" if found and 0 < int(found[1]) < int(found[2]) else ""

    def signed(self, exponent: bool = False) -> Node:
        if sign := self.accept("+", "-"):
            if self.next.text in ("+", "-"):
                raise Unreadable("two signs stand together: remove one, or add brackets")
            node = self.power(exponent)
            return Node("neg", (node,)) if sign == "-" else node
        return self.power(exponent)

    def power(self, exponent: bool = False) -> Node:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise Unreadable(f"brackets or powers are nested more than {MAX_DEPTH} deep")
        node = (not exponent and self.mixed_number()) or self.atom()
        if self.next.text == "%":
            if exponent or node.op != "constant" or self.tokens[max(self.at - 2, 0)].text == "/":
                raise Unreadable("it is unclear how much of the answer % applies to: add brackets")
            self.take()
            node = Node("div", (node, constant(100)))
        if self.tokens[self.at - 1].text in _CLOSER.values() and self.accept("_+"):
            node = Node("max", (node, _ZERO))
        if self.accept("^"):
            raised = self.signed(exponent=True)
            self.check_exponent(node)
            node = Node("exp", (raised,)) if node.op == "e" else Node("pow", (node, raised))
        self.depth -= 1
        return node

    def check_exponent(self, base: Node) -> None:
        last = self.tokens[self.at - 1]
        if last.kind == "sign" or self.next.spaced:
            return
        runs_on = self.factor_follows() and (last.kind != "numeral" or base.op in ("e", "constant"))
        below = self.tokens[self.at + 1].kind if self.next.text == "/" else None
        root = below == "numeral" and last.text == "1"  # x^1/2
        scaled = below in ("numeral", "symbol") and base.op == "e" and last.kind != "numeral"  # e^-x/2
        if runs_on or root or scaled:
            raise Unreadable("it is unclear where the power ends: put it in brackets")

    def mixed_number(self) -> Node | None:
        """1½ and 1\\frac{1}{2}, which cleaning gives as 1{1/2}, and in a number also 1 1/2."""
        if not self.next.text.isdecimal():
            return None
        whole, *rest = (token.text for token in self.tokens[self.at : self.at + 6])
        if rest[:1] == ["{"] and rest[4:] == ["}"]:
            parts, length = rest[1:4], 6
        elif self.numeric and len(rest) > 3 and rest[3] != "^":
            parts, length = rest[:3], 4
        else:
            return None
        above, line, below = parts
        if not (line == "/" and above.isdecimal() and below.isdecimal() and 0 < int(above) < int(below)):
            return None
        if not self.numeric or self.tokens[max(self.at - 1, 0)].text in ("/", "sqrt"):
            raise Unreadable(f"“{whole} {above}/{below}” could be a mixed number or a product: use + or *")
        for _ in range(length):
            self.take()
        return constant(int(whole) + Fraction(int(above), int(below)))

    def atom(self) -> Node:
        if self.next.kind == "sign" and self.next.text not in ("(", "[", "{", "|"):
            raise self.unexpected()
        token = self.take()
        if token.kind == "numeral":
            return constant(numeral_value(token.text, self.decimal))
        if token.kind == "symbol":
            return symbol(token.text)
        if token.kind == "constant":
            return Node(token.text)
        if token.kind == "function":
            return self.call(token.text)
        (inside,) = self.enclosed(token.text, several=False)
        return Node("abs", (inside,)) if token.text == "|" else inside

    def enclosed(self, opener: str, several: bool) -> list[Node]:
        outer, self.in_bars = self.in_bars, opener == "|"
        items = [self.sum()]
        while several and self.accept(",", ";"):
            items.append(self.sum())
        self.expect(_CLOSER.get(opener, "|"))
        self.in_bars = outer
        return items

    def call(self, name: str) -> Node:
        if opener := self.accept(*_CLOSER):
            return self.applied(name, self.enclosed(opener, several=True))
        argument = self.power(exponent=True)
        runs_on = self.factor_follows() and self.next.kind != "function"
        # √3/2 is everywhere a root over two; ln 3/2 and √1/2 are not so clear.
        if runs_on or (self.next.text == "/" and (name != "sqrt" or argument == _ONE)):
            raise Unreadable(f"it is unclear how much {name} applies to: put its argument in brackets")
        return self.applied(name, [argument])

    def applied(self, name: str, args: list[Node]) -> Node:
        if name == "log" and len(args) == 2:
            return Node("div", (Node("ln", (args[0],)), Node("ln", (args[1],))))
        if name == "log" and self.numeric:
            raise Unreadable("“log” could be to base e or base 10: write ln or log10, or give the value")
        fewest, most = {"min": (2, _MAX_ARGUMENTS), "max": (2, _MAX_ARGUMENTS), "pow": (2, 2), "div": (2, 2)}.get(
            name, (1, 1)
        )
        if not fewest <= len(args) <= most:
            raise Unreadable(f"{name} has too {'few' if len(args) < fewest else 'many'} arguments")
        if name == "cbrt":
            return Node("pow", (args[0], constant(Fraction(1, 3))))
        if name == "cot":  # 1/tan would have no value at π/2
            return Node("div", (Node("cos", (args[0],)), Node("sin", (args[0],))))
        if name in RECIPROCALS:
            return Node("div", (_ONE, Node(RECIPROCALS[name], (args[0],))))
        if name.removeprefix("a") in RECIPROCALS:
            return Node("a" + RECIPROCALS[name[1:]], (Node("div", (_ONE, args[0])),))
        if name == "pos":
            return Node("max", (args[0], _ZERO))
        return Node("ln" if name == "log" else name, tuple(args))
