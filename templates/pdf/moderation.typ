{# For a second examiner. #}
{% from "pdf/question.typ" import begin, frame, options %}
{% from "pdf/solution.typ" import solution %}
{{ begin(settings.title ~ ": moderation pack", settings.paper_size, "Confidential: holds answers", fingerprint) }}
{% if settings.course %}#block(below: 0.8em, text(fill: grey, as-written({{ settings.course }}))){% endif %}

#heading({{ settings.title ~ ": moderation pack" }})
#v(0.6em)
#facts(
("Different papers", {{ papers | string }}),
{% if students %}("Students", {{ students | string }}),{% endif %}
("Marks available", {{ total.marks }}),
{% if settings.duration %}("Time allowed", {{ settings.duration ~ " minutes" }}),{% endif %}
("Estimated time", {{ total.minutes ~ " minutes" }}),
("Fingerprint", strong({{ fingerprint }})),
)
{% if settings.instructions %}
#label-line("Instructions to students")
#{{ settings.instructions | md }}
{% endif %}

#label-line("Coverage of each paper")
{% for heading, rows in coverage.items() %}
#summary({{ [[heading, "Questions", "Marks", "Minutes"]] + rows + [total] }})
{% endfor %}
#label-line("Questions")
#summary((("Question", "Papers", "Different variants", "Marks", "Minutes"),
{% for varied, exhibits in questions %}
{% set question = exhibits[0].question %}
{{ [loop.index ~ ". " ~ question.title, varied.papers, varied.distinct, question.marks | marks, question.minutes] | map("string") | list }},
{% endfor %}
))
#block(breakable: false, above: 1.6em)[
#label-line("Approval")
I have reviewed the papers with fingerprint #strong({{ fingerprint }}). Changing or adding a paper changes it.
#grid(columns: (auto, 3fr, auto, 3fr, auto, 2fr), column-gutter: 0.6em, align: bottom, "Name", blank-line, "Signed", blank-line, "Date", blank-line)
]
{% for varied, exhibits in questions %}
{% set number, first = loop.index, exhibits[0].question %}
#pagebreak()
#heading({{ "Question " ~ number }})
#note({{ [varied.label, first.topic, first.mode, first.difficulty, first.minutes ~ " minutes"] | join(" · ") }})
{% if varied.spreads %}
#summary({{ [["Answers across all papers", "Least", "Median", "Greatest"]] + varied.spreads }})
{% endif %}
{% for question, caption in exhibits %}
#banner({{ caption }})
{% call(part) frame(question, number, attach=false) %}
{{ options(question, part) }}
#block(note({{ part | how_to_answer | inline(question) }}))
{{ solution(question, part, mistakes=question is sameas first) }}
{% for line in marking_notes(question, part, mistakes=question is not sameas first) %}
#block(note({{ line | inline(question) }}))
{% endfor %}
{% endcall %}
{% endfor %}
{% endfor %}
