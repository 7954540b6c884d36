"""QuickEnvironment must fill any template exactly as plain Jinja does."""

import pytest
from jinja2 import DictLoader, Environment, StrictUndefined, UndefinedError, pass_context
from markupsafe import Markup

from regquiz.render.jinja import QuickEnvironment

MACROS = """
{% macro row(text, mark="<i>") %}<p>{{ text }}{{ mark }}{{ caller(text) if caller is defined }}</p>{% endmacro %}
{% macro rest() %}{{ varargs }}{{ kwargs }}{% endmacro %}
"""
VALUES = ["<b>", Markup("<b>"), "&" * 500, 1, 1.0, True, None, ["<"], "it's"]


@pass_context
def look_up(context, name):
    return context[name]


def fill(environment, source):
    environment.globals["look_up"] = look_up
    return environment.from_string("{% from 'macros' import row, rest %}" + source).render(values=VALUES)


@pytest.mark.parametrize("autoescape", [True, False])
@pytest.mark.parametrize(
    "source",
    [
        "{% for value in values + values %}{{ value }}{{ row(value) }}{{ row(value, mark=value) }}{% endfor %}",
        "{% for value in values %}{% call(text) row(value) %}{{ text }}<br>{% endcall %}{% endfor %}",
        "{% block main %}{% for value in values %}{% set own = value %}{{ look_up('own') }}{% endfor %}{% endblock %}",
        "{% for value in values %}{{ rest(value, 2, by=value) }}{{ '<{}>'.format(value) }}{% endfor %}",
        "{% set text | upper %}<a>{{ values[0] }}{% endset %}{{ text }}{{ text ~ values[0] }}",
        "{% autoescape false %}{{ row(values[0]) }}{{ values[0] }}{% endautoescape %}",
    ],
)
def test_it_writes_what_plain_jinja_writes(source, autoescape):
    options = {"loader": DictLoader({"macros": MACROS}), "autoescape": autoescape}
    assert fill(QuickEnvironment(**options), source) == fill(Environment(undefined=StrictUndefined, **options), source)


def test_text_that_equals_markup_is_still_escaped():
    environment = QuickEnvironment(autoescape=True)
    filled = environment.from_string("{{ a }} {{ b }} {{ a }}").render(a=Markup("<b>"), b="<b>")
    assert filled == "<b> &lt;b&gt; <b>"


def test_an_unknown_name_is_an_error():
    with pytest.raises(UndefinedError):
        QuickEnvironment().from_string("{{ nothing }}").render()
