"""Auto-graded exams and exercises on regularization."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from regquiz import solver as solver
    from regquiz.authoring import carry as carry
    from regquiz.authoring import datasets as datasets
    from regquiz.authoring import fairness as fairness
    from regquiz.authoring import plots as plots
    from regquiz.authoring.bank import list_questions as list_questions
    from regquiz.authoring.checking.sweep import check as check
    from regquiz.authoring.code_parts import Code as Code
    from regquiz.authoring.fairness import require as require
    from regquiz.authoring.formula_parts import Formula as Formula
    from regquiz.authoring.numeric_parts import Integer as Integer
    from regquiz.authoring.numeric_parts import Number as Number
    from regquiz.authoring.numeric_parts import Table as Table
    from regquiz.authoring.numeric_parts import Vector as Vector
    from regquiz.authoring.option_parts import Choice as Choice
    from regquiz.authoring.option_parts import Matching as Matching
    from regquiz.authoring.option_parts import Ordering as Ordering
    from regquiz.authoring.option_parts import Selection as Selection
    from regquiz.authoring.option_parts import shuffled as shuffled
    from regquiz.authoring.variant import Experiment as Experiment
    from regquiz.authoring.variant import Variant as Variant
    from regquiz.course.demo import demo as demo
    from regquiz.course.gradebook import gradebook as gradebook
    from regquiz.course.links import links as links
    from regquiz.course.starting import init as init
    from regquiz.course.starting import new as new
    from regquiz.errors import RegquizError as RegquizError
    from regquiz.exams.amend import amend as amend
    from regquiz.exams.amend import withdraw as withdraw
    from regquiz.exams.assign import assign as assign
    from regquiz.exams.blueprint import blueprint as blueprint
    from regquiz.exams.building import build as build
    from regquiz.exams.grade import grade as grade
    from regquiz.exams.history import log as log
    from regquiz.exams.history import pick as pick
    from regquiz.exams.history import undo as undo
    from regquiz.exams.scan import scan as scan
    from regquiz.exports.lms.exporting import export as export
    from regquiz.exports.printing.moderation import moderation_pack as moderation_pack
    from regquiz.exports.printing.pack import print_pack as print_pack
    from regquiz.study.preview import gallery as gallery
    from regquiz.study.preview import show as show
    from regquiz.study.qa import qa as qa
    from regquiz.study.sheets import sheet as sheet
    from regquiz.web.classroom.server import classroom as classroom
    from regquiz.web.practice.server import serve as serve

# Each name is imported on first use, so that a command starts without numpy unless it needs it.
_HOMES = {
    "solver": ["solver"],
    "authoring.carry": ["carry"],
    "authoring.datasets": ["datasets"],
    "authoring.fairness": ["fairness", "require"],
    "authoring.plots": ["plots"],
    "authoring.code_parts": ["Code"],
    "authoring.formula_parts": ["Formula"],
    "authoring.numeric_parts": ["Integer", "Number", "Table", "Vector"],
    "authoring.option_parts": ["Choice", "Matching", "Ordering", "Selection", "shuffled"],
    "authoring.variant": ["Experiment", "Variant"],
    "course.demo": ["demo"],
    "course.starting": ["init", "new"],
    "errors": ["RegquizError"],
    "authoring.bank": ["list_questions"],
    "authoring.checking.sweep": ["check"],
    "exams.building": ["build"],
    "exams.blueprint": ["blueprint"],
    "course.gradebook": ["gradebook"],
    "course.links": ["links"],
    "web.classroom.server": ["classroom"],
    "exports.lms.exporting": ["export"],
    "web.practice.server": ["serve"],
    "exports.printing.moderation": ["moderation_pack"],
    "exports.printing.pack": ["print_pack"],
    "exams.scan": ["scan"],
    "study.qa": ["qa"],
    "study.sheets": ["sheet"],
    "exams.amend": ["amend", "withdraw"],
    "exams.grade": ["grade"],
    "exams.assign": ["assign"],
    "exams.history": ["log", "pick", "undo"],
    "study.preview": ["gallery", "show"],
}

if not TYPE_CHECKING:
    __all__ = sorted(name for names in _HOMES.values() for name in names)

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names:
                module = import_module(f"regquiz.{home}")
                return getattr(module, name, module)  # a name that its home lacks is that module itself
        raise AttributeError(f"module 'regquiz' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
