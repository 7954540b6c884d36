{# A part's answer and working. Never import this into a document that students get before marking. #}
{% from "pdf/question.typ" import grid %}

{# The answer in one line. Fractions and matrices are at full size. #}
{% macro brief_answer(question, part) %}
{% set text = part | answer %}
#strong({{ (text | replace("$", "$\\displaystyle ", 1) if "\\" in text else text) | inline(question) }})
{%- endmacro %}

{% macro answer(question, part) %}
{% if part.kind == "table" %}
#label-line("Answer")
{{ grid(question, part.key, cells=part | typed | map("replace", "-", "−") | list) }}
{% if part | accepted %}#note({{ part | accepted }}){% endif %}
{% elif part.kind != "written" %}
#block(sticky: {{ part.solution != "" }})[#tag("Answer")#h(0.6em){{ brief_answer(question, part) }}#h(0.6em) #note({{ part | accepted }})]
{% endif %}

{% endmacro %}

{% macro scheme(question, part) %}
#list({% for marks, text in part | mark_scheme %}[#{{ text | inline(question) }} #note({{ "[" ~ marks | marks ~ "]" }})], {% endfor %})
{% endmacro %}

{% macro solution(question, part, mistakes=true) %}
#worked[
{{ answer(question, part) }}
{% if part.kind == "written" %}#label-line("Model answer"){% endif %}
#{{ part.solution | md(question) }}
{% set explanations = part | explanations %}
{% if explanations %}
#list(..{{ explanations | map("inline", question) | list }})
{% endif %}
{% if part.kind == "written" %}
#label-line("Mark scheme")
{{ scheme(question, part) }}
{% endif %}
{% if mistakes and part.mistakes %}
#label-line("Common mistakes")
#list({% for mistake in part.mistakes %}{{ part | mistake_line(mistake) | inline(question) }}, {% endfor %})
{% endif %}
]
{% endmacro %}

{% macro hint(question, part) %}
{% if part.hint %}
#block(above: 1.3em)[#tag("Hint")#h(0.6em)#{{ part.hint | inline(question) }}]
{% endif %}
{% endmacro %}
