{# Each question whole, then its model answer, then its mark scheme. #}
{% from "pdf/question.typ" import begin, frame, grid, options %}
{% from "pdf/solution.typ" import answer %}
{% set title = "Regularization: questions and answers" %}
{{ begin(title, left="Questions and answers", right="Seed " ~ seed) }}
#heading({{ title }})
#note({{ "Seed " ~ seed ~ " · " ~ questions | length ~ (" questions · " if questions[1:] else " question · ") ~ questions | sum(attribute="marks") | marks_phrase ~ ". " ~ shortfall }})

Cover the answer and write your own first. Then mark it by the scheme: a point counts in any correct wording.

#let point(marks, body) = block(width: 100%, spacing: 0.75em, breakable: false, inset: (right: margin), {
  place(right, dx: margin, "[" + marks + "]")
  set par(spacing: 0.6em)
  body
})
{% for question in questions %}
{% set several = question.parts[1:] %}
{% if several or question.parts[0].kind != "written" %}
{% call(part) frame(question, loop.index) %}
{{ options(question, part) }}
{% if part.kind == "table" %}{{ grid(question, part.key, cells=["…"] * part.box_count) }}{% endif %}

#note({{ part | how_to_answer | inline }})
{% endcall %}
{% else %}
#question-head({{ loop.index ~ ". " ~ question.title }}, {{ question.marks | marks_phrase }})
#stem({{ (question.stem ~ "\n\n" ~ question.parts[0].prompt) | md(question) }})
{% endif %}
#worked[
#label-line("Model answer")
{% for part in question.parts %}
{% if several %}#block(sticky: true, above: 1.2em, below: 0.65em, strong({{ "(" ~ question.letter(part.name) ~ ")" }})){% endif %}

#{{ part.solution | md(question) }}

{% if part | explanations %}#list(..{{ part | explanations | map("inline", question) | list }}){% endif %}

{{ answer(question, part) }}
{% endfor %}
#label-line("Mark scheme")
{% for part in question.parts %}
{% set lead = "**(" ~ question.letter(part.name) ~ ")** " if several else "" %}
{% for marks, text in part | mark_scheme %}
#point({{ marks | marks }}, {{ (lead ~ text) | inline(question) }})
{% else %}
#point({{ part.marks | marks }})[#{{ (lead ~ ("The table above" if part.kind == "table" else part | answer)) | inline(question) }}
{% for line in marking_notes(question, part) %}

#note({{ line | inline(question) }})
{% endfor %}
]
{% endfor %}
{% endfor %}
]
{% endfor %}
