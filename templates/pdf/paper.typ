{# One student’s paper. For printing double-sided, `padded` asks for a blank page at the end. #}
{% from "pdf/question.typ" import begin, frame %}
{% from "pdf/boxes.typ" import boxes %}
{% set settings, seat, questions = copy.settings, copy.seat, copy.paper.questions %}
{% set large = large_print | default(false) %}
{{ begin(settings.title, settings.paper_size, "Version " ~ seat.version if seat.unnamed else seat.student.id, "Paper code " ~ seat.code, large) }}
#align(center)[
#v({{ 0 if large else 2 }} * 1em)
{% if settings.course %}#block(text(size: 1.2em, as-written({{ settings.course }}))){% endif %}

#heading({{ settings.title }})
]
#block(width: 100%, above: 2em, below: 1.6em, inset: 1.1em, stroke: 0.8pt, facts(
{% if seat.student.name and not seat.unnamed %}
("Name", strong(as-written({{ seat.student.name }}))),
{% else %}
(pad(top: 1em, "Name"), blank-line),
{% endif %}
{% if seat.unnamed %}
(pad(top: 1em, "Student id"), blank-line),
{% else %}
("Student id", strong(as-written({{ seat.student.id }}))),
{% endif %}
{% if seat.student.room %}("Room", as-written({{ seat.student.room }})),{% endif %}
{% if seat.version %}("Version", {{ seat.version }}),{% endif %}
("Paper code", {{ seat.code }}),
{% if copy.minutes %}("Time allowed", {{ copy.minutes ~ " minutes" }}),{% endif %}
("Marks available", {{ copy.paper.marks | marks }}),
))
#label-line("Instructions")
#{{ settings.instructions | md }}
{% set data = questions | selectattr("data") | map(attribute="data_name") | join(", ") %}
#list(
"Write each final answer in its box. The marks for each part are in the right-hand margin.",
{{ settings.decimal | how_to_write_numbers }},
{% if data %}{{ "You need the data that came with this paper: " ~ data ~ "." }},{% endif %}
)
#block(above: 1.8em, breakable: {{ questions | length > 8 }})[
#block(sticky: true, note("For the marker"))
#marks-grid(({% for question in questions %}({{ loop.index | string }}, {{ question.title }}, {{ question.marks | marks }}), {% endfor %}), {{ copy.paper.marks | marks }})
]
#colbreak()
{% for question in questions %}
{% call(part) frame(question, loop.index, spare=11 if large else 24) %}{{ boxes(question, part) }}{% endcall %}
{% endfor %}
#place(center, dy: 1.2em, strong("End of paper"))
{% if padded | default(false) %}#blank-page{% endif %}
