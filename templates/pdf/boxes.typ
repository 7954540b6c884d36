{# A part's answer boxes, each with its name for whoever types the answers in. Nothing here may depend on the answer. #}
{% from "pdf/question.typ" import grid, option_list %}

{# Lines of working space for each mark. Questions done on a computer or from a plot need little. #}
{% set WORKING = {"hand": 2.5, "derive": 3.5, "read": 1} %}

{% macro boxes(question, part, working=true) %}
{% set key, kind, names = part.key, part.kind, question.boxes(part) %}
{% set lines = [WORKING.get(question.mode, 0) * part.marks, 12] | min | round | int %}
#how-to({{ part | how_to_answer | inline(question) }}, {{ names[0] if kind in ("choice", "selection") else none }})
{% if working and lines > 1 and kind in ("number", "vector", "table", "formula") %}
#working({{ lines }})
{% endif %}
{% if kind == "table" %}
{{ grid(question, key, names=names) }}
{% elif kind in ("choice", "selection") %}
{{ option_list(question, key.options, kind == "choice", "None of these" if kind == "selection" else "") }}
{% elif kind == "matching" %}
{{ option_list(question, key.options) }}
{% for item in key.items %}
#item-box({{ item.label }}, {{ item.text | inline(question) }}, {{ names[loop.index0] }})
{% endfor %}
{% elif kind == "written" %}
#writing-lines({{ names[0] }}, {{ [3 + 2 * part.marks, 12] | min | int if working else 2 }})
{% else %}
{% if kind == "ordering" %}{{ option_list(question, key.options) }}{% endif %}
#answer-box({{ names[0] }}, {{ kind != "number" }})
{% endif %}
{% endmacro %}
