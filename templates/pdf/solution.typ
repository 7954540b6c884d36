{# A part's answer and working. Never import this into a document that students get before marking. #}
{% from "pdf/blocks.typ" import show, stated %}

{% macro brief_answer(question, part) %}{{ stated(part.key.stated(), question) }}{% endmacro %}

{% macro scheme(question, part) %}{{ show([views.rubric(part)], question) }}{% endmacro %}

{% macro solution(question, part, mistakes=true) %}{{ show([views.solution(part, mistakes)], question) }}{% endmacro %}
