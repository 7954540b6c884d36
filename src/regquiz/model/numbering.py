"""The numbers printed on a paper, such as 9a, and the names of the parts and boxes that they stand for."""

import re

from regquiz.model.paper import Paper

# R puts an X before a heading that starts with a digit.
_NUMBER = re.compile(r"(?:question|q|x)?\s*0*(\d{1,3})[\s.(_-]*(?:([a-z])\)?(?:[\s._-]*(r\d+c\d+|\d+))?)?")


def printed_number(text: str) -> str | None:
    """`9a` for `9(a)`, `Q9 a` and the like. None if the text is not a question's, part's or box's number."""
    found = _NUMBER.fullmatch(text.strip().lower())
    if found is None:
        return None
    question, letter, cell = found.groups("")
    return f"{question}{letter}.{cell}" if cell else f"{question}{letter}"


class Numbering:
    """One paper's numbers: `9` for a question, `9a` for a part, and `9a.r1c2` or `9a.1` for one of several boxes."""

    def __init__(self, paper: Paper) -> None:
        self.numbers: dict[str, str] = {}  # by the name of each question, part and box
        for number, question in enumerate(paper.questions, 1):
            self.numbers[question.label] = str(number)
            for part in question.parts:
                part_id, printed = question.part_id(part), f"{number}{question.letter(part.name)}"
                self.numbers[part_id] = printed
                self.numbers |= {box: printed + box.removeprefix(part_id) for box in question.boxes(part)}
        self.names = {number: name for name, number in self.numbers.items()}

    def name(self, text: str) -> str | None:
        """The question, part or box that a name or a number stands for on this paper."""
        return text if text in self.numbers else self.names.get(printed_number(text) or "")

    def number(self, name: str) -> str:
        """What is not on this paper keeps its name."""
        return self.numbers.get(name, name)
