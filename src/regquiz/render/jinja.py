"""The Jinja environment that every template in regquiz is filled by.

A class's papers make millions of calls and print millions of values. Jinja prepares each one for features that
these templates rarely use, so the common cases take a shorter way here. Templates behave exactly as in plain Jinja.
"""

from collections.abc import Callable, MutableMapping
from functools import lru_cache
from types import BuiltinMethodType, MethodType
from typing import Any

import markupsafe
from jinja2 import Environment, StrictUndefined, nodes
from jinja2.compiler import CodeGenerator, Frame
from jinja2.runtime import Context, Macro
from markupsafe import Markup

_LONGEST_REMEMBERED = 200  # characters


def escape(value: object) -> Markup:
    """As `markupsafe.escape`, but markup is not copied, and a short text is escaped only once."""
    if type(value) is Markup:
        return value
    if type(value) is str and len(value) <= _LONGEST_REMEMBERED:
        return _escape_short(value)
    return markupsafe.escape(value)


_escape_short = lru_cache(maxsize=4096)(markupsafe.escape)


class _QuickCompiler(CodeGenerator):
    def visit_Template(self, node: nodes.Template, frame: Frame | None = None) -> None:
        super().visit_Template(node, frame)
        self.writeline(f"from {__name__} import escape")


class _QuickContext(Context):
    def call(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        """Jinja inspects each function to see whether it wants the template's variables. Macros and methods don't."""
        if type(function) is Macro:
            args = (self.eval_ctx, *args)
        elif type(function) not in (MethodType, BuiltinMethodType):
            return super().call(function, *args, **kwargs)
        kwargs.pop("_loop_vars", None)
        kwargs.pop("_block_vars", None)
        return function(*args, **kwargs)


class QuickEnvironment(Environment):
    """A name that a template does not know is always an error. Set the globals before loading any template."""

    code_generator_class = _QuickCompiler
    context_class = _QuickContext

    def __init__(self, **options: Any) -> None:
        super().__init__(undefined=StrictUndefined, **options)

    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """Merged once, since Jinja would otherwise walk a chain of dictionaries at every render."""
        return {**self.globals, **(d or {})}
