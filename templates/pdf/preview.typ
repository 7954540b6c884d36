{# Questions as students see them, each part followed by its hint and solution. #}
{% from "pdf/question.typ" import begin, frame %}
{% from "pdf/boxes.typ" import boxes %}
{% from "pdf/solution.typ" import hint, solution %}
{{ begin(title, left=title, right="Seed " ~ seed) }}
#heading({{ title }})
{% for question in questions %}
#block(sticky: true, above: 2.4em, below: 0em, inset: (bottom: -1.2em), note({{ [question.id, question.topic, question.mode, question.difficulty, question.minutes ~ " minutes"] | join(" · ") }}))
{% call(part) frame(question, spare=0 if solutions else 24) %}
{{ boxes(question, part, working=not solutions) }}
{% if solutions %}{{ hint(question, part) }}{{ solution(question, part) }}{% endif %}
{% endcall %}
{% endfor %}
