"""One module for each kind of answer: its key, boxes, reading, marking and wording. `base` says what each must give."""

from regquiz.kinds.base import AnswerGrid, AnswerKey, Call, Cell, Criterion, Input, Marking, Option, Widget
from regquiz.kinds.choice import ChoiceKey
from regquiz.kinds.code import CodeKey
from regquiz.kinds.follow_through import Earlier, cell_name
from regquiz.kinds.formula import FormulaKey
from regquiz.kinds.mark import FULL, NOTHING, BoxMark, Mark, Mistake, Verdict
from regquiz.kinds.matching import MatchingKey
from regquiz.kinds.number import NumberKey
from regquiz.kinds.numeric import NumericKey
from regquiz.kinds.options import OptionKey
from regquiz.kinds.ordering import OrderingKey
from regquiz.kinds.selection import NONE_OF_THESE, SelectionKey
from regquiz.kinds.table import TableKey
from regquiz.kinds.tolerance import Tolerance
from regquiz.kinds.vector import VectorKey
from regquiz.kinds.written import WrittenKey

# Every kind there is. A stored paper that names any other is refused.
Key = (
    NumberKey
    | VectorKey
    | TableKey
    | ChoiceKey
    | SelectionKey
    | OrderingKey
    | MatchingKey
    | FormulaKey
    | WrittenKey
    | CodeKey
)

__all__ = [
    "FULL",
    "NONE_OF_THESE",
    "NOTHING",
    "AnswerGrid",
    "AnswerKey",
    "BoxMark",
    "Call",
    "Cell",
    "ChoiceKey",
    "CodeKey",
    "Criterion",
    "Earlier",
    "FormulaKey",
    "Input",
    "Key",
    "Mark",
    "Marking",
    "MatchingKey",
    "Mistake",
    "NumberKey",
    "NumericKey",
    "Option",
    "OptionKey",
    "OrderingKey",
    "SelectionKey",
    "TableKey",
    "Tolerance",
    "VectorKey",
    "Verdict",
    "Widget",
    "WrittenKey",
    "cell_name",
]
