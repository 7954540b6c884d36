{# One student's worked solutions. #}
{% from "pdf/question.typ" import cover, frame, options %}
{% from "pdf/solution.typ" import solution %}
{{ cover(copy, "worked solutions") }}
{% for question in copy.paper.questions %}
{% call(part) frame(question, loop.index) %}{{ options(question, part) }}{{ solution(question, part) }}{% endcall %}
{% endfor %}
