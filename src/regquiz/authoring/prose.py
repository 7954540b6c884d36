"""Jinja for question prose. The delimiters are << >> and <% %>, since LaTeX is full of braces."""

import hashlib
import re
from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from pathlib import Path

from jinja2 import DictLoader, Environment, FileSystemLoader, Undefined

from regquiz.authoring.filters import FILTERS, GLOBALS, settle_signs, show
from regquiz.render.jinja import QuickEnvironment
from regquiz.render.template_cache import TemplateCache
from regquiz.resources import QUESTION_BANK

FillProse = Callable[[Mapping[str, object]], str]

# Jinja's trim_blocks would also eat the line break after a tag that ends a line of text, merging list items.
_STATEMENT_LINE = re.compile(r"^[ \t]*((?:<%(?! *include)(?:(?!%>).)*%>|<#(?:(?!#>).)*#>)+)[ \t]*\n", re.MULTILINE)


def _print(value: object) -> object:
    return value if isinstance(value, Undefined) else show(value)


@cache
def _environment(root: Path) -> Environment:
    environment = QuickEnvironment(
        variable_start_string="<<",
        variable_end_string=">>",
        block_start_string="<%",
        block_end_string="%>",
        comment_start_string="<#",
        comment_end_string="#>",
        finalize=_print,
        loader=FileSystemLoader([root, QUESTION_BANK]),
        # An instructor's own questions and solutions are private, so no copy of them is left in a cache.
        bytecode_cache=TemplateCache("bank") if root == QUESTION_BANK else None,
    )
    environment.filters.update(FILTERS)
    environment.globals.update(GLOBALS)
    return environment


@lru_cache(maxsize=2048)
def compile_prose(source: str, root: Path) -> FillProse:
    """`root` is the bank's folder, from which files may be included."""
    if not re.search("<[<%#]", source):
        return lambda context: source
    name = hashlib.sha256(source.encode()).hexdigest()  # only a template that is loaded by name is cached
    environment = _environment(root)
    loader = DictLoader({name: _STATEMENT_LINE.sub(r"\1", source)})
    template = loader.load(environment, name, environment.make_globals(None))
    return lambda context: settle_signs(template.render(context).strip())
