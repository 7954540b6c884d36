{# Notes, then questions, with hints and solutions at the back. #}
{% from "pdf/question.typ" import begin, frame, grid, options %}
{% from "pdf/solution.typ" import solution %}
{% set title = "Regularization: revision sheet" %}
{{ begin(title, left="Revision sheet", right="Seed " ~ seed) }}
#heading({{ title }})
#note({{ "Seed " ~ seed ~ " · " ~ questions | length ~ (" questions · " if questions[1:] else " question · ") ~ questions | sum(attribute="marks") | marks_phrase ~ " · about " ~ questions | sum(attribute="minutes") ~ " minutes. " ~ shortfall }})
{% for topic in notes %}
#question-head({{ topic.title }}, "")
#{{ topic.stem | md(topic) }}
{% endfor %}

{% if notes %}#pagebreak(){% endif %}

#heading("Questions")
#note("Hints and solutions are at the back.")
{% for question in questions %}
{% call(part) frame(question, loop.index) %}
{{ options(question, part) }}
{% if part.kind == "table" %}{{ grid(question, part.key, cells=["…"] * part.box_count) }}{% endif %}

#note({{ part | how_to_answer | inline }})
{% endcall %}
{% endfor %}
#pagebreak()
#heading("Hints")
{% for question in questions %}
{% set number = loop.index %}
{% for part in question.parts if part.hint %}
#block(spacing: 0.8em, inset: (left: hanging + 0.4em))[#place(dx: -hanging - 0.4em, strong({{ number ~ "(" ~ question.letter(part.name) ~ ")" }}))#{{ part.hint | inline(question) }}]
{% endfor %}
{% endfor %}
#pagebreak()
#heading("Solutions")
{% for question in questions %}
{% set number = loop.index %}
#question-head({{ number ~ ". " ~ question.title }}, {{ question.marks | marks_phrase }})
{% for part in question.parts %}
#label-line({{ number ~ "(" ~ question.letter(part.name) ~ ")" }})
{{ solution(question, part) }}
{% endfor %}
{% endfor %}
