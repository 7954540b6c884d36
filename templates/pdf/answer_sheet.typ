{# Every box of a paper, gathered in the paper's order. Written answers come last, since they take whole lines. #}
{% from "pdf/boxes.typ" import boxes %}

{% macro answer_sheet(questions) %}
{% for question in questions if question.parts | rejectattr("key.widget", "in", ("essay", "program")) | list %}
{% set number = questions.index(question) + 1 %}
#sheet-question(
{% for part in question.parts if part.key.widget not in ("essay", "program") %}
sheet-part({{ number ~ "(" ~ question.letter(part.name) ~ ")" }}, {{ boxes(question, part, place="sheet") }}),
{% endfor %}
)
{% endfor %}
{% for question in questions %}
{% set number = loop.index %}
{% for part in question.parts if part.key.widget == "essay" %}
#block(sticky: true, above: 1.2em, below: 0.6em, strong({{ number ~ "(" ~ question.letter(part.name) ~ ")" }}))
#({{ boxes(question, part, place="sheet") }})(100%)
{% endfor %}
{% endfor %}
{% endmacro %}
