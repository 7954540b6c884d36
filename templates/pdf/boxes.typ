{# A part's answer boxes, each with its name for whoever types the answers in. Nothing here may depend on the answer. #}
{% from "pdf/question.typ" import grid, option_list %}

{# Lines of working space for each mark. Questions done on a computer or from memory need none. #}
{% set WORKING = {"hand": 2, "derive": 3, "read": 1} %}

{% macro boxes(question, part, working=true) %}
{% set key, kind, names = part.key, part.kind, question.boxes(part) %}
{% set lines = [WORKING.get(question.mode, 0) * part.marks, 12] | min | int if working else 0 %}
#how-to({{ part | how_to_answer | inline(question) }}, {{ names[0] if kind in ("choice", "selection") else none }})
{% if kind == "table" %}
{% if lines > 1 %}#working({{ lines }}, none){% endif %}
{{ grid(question, key, names=names) }}
{% elif kind in ("choice", "selection") %}
{{ option_list(question, key.options, kind == "choice", "None of these" if kind == "selection" else "") }}
{% elif kind == "matching" %}
{{ option_list(question, key.options, held=true) }}
{% for item in key.items %}
#item-box({{ item.label }}, {{ item.text | inline(question) }}, {{ names[loop.index0] }}, sticky: {{ not loop.last }})
{% endfor %}
{% elif kind == "ordering" %}
{{ option_list(question, key.options, held=true) }}
#answer-box({{ names[0] }}, true)
{% elif kind == "written" %}
#writing-lines({{ names[0] }}, {{ [1 + 3 * part.marks, 100] | min | int if working else 2 }})
{% elif lines %}
#working({{ lines }}, answer-box({{ names[0] }}, {{ kind != "number" }}))
{% else %}
#answer-box({{ names[0] }}, {{ kind != "number" }})
{% endif %}
{% endmacro %}
