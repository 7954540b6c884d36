{# One student’s paper. For printing double-sided, `padded` asks for a blank page at the end. #}
{% from "pdf/question.typ" import begin, frame %}
{% from "pdf/boxes.typ" import after_prompt, boxes, shared_working, unless_beside_box %}
{% from "pdf/answer_sheet.typ" import answer_sheet %}
{% set settings, seat, questions = copy.settings, copy.seat, copy.paper.questions %}
{% set large, sheet = large_print | default(false), settings.answer_sheet %}
{{ begin(settings.title, settings.paper_size, "Version " ~ seat.version if seat.unnamed and seat.version else seat.student.id, "Paper code " ~ seat.code, large) }}
#import "areas.typ": *
#show: scannable.with(unnamed: {{ seat.unnamed }}, large: {{ large }})
#align(center)[
#v({{ 0 if large or sheet else 2 }} * 1em)
{% if settings.course %}#block(text(size: 1.2em, as-written({{ settings.course }}))){% endif %}

#heading({{ settings.title }})
]
#block(width: 100%, spacing: {{ 1.2 if sheet else 1.8 }} * 1em, inset: {{ 0.8 if sheet else 1.1 }} * 1em, stroke: 0.8pt, {
{% if seat.unnamed or not seat.student.name %}
grid(columns: (auto, 1fr), gutter: 0.75em, align: horizon, text(fill: grey, "Name"), identity-box("name"),
{% if seat.unnamed %}text(fill: grey, "Student id"), identity-box("id"),{% endif %}
)
{% endif %}
({% if sheet %}facts-row{% else %}facts{% endif %})(
{% if not seat.unnamed %}
{% if seat.student.name %}("Name", strong(as-written({{ seat.student.name }}))),{% endif %}
("Student id", strong(as-written({{ seat.student.id }}))),
{% endif %}
{% if seat.student.room %}("Room", as-written({{ seat.student.room }})),{% endif %}
{% if seat.version %}("Version", {{ seat.version }}),{% endif %}
("Paper code", {{ seat.code }}),
{% if copy.minutes %}("Time allowed", {{ copy.minutes ~ " minutes" }}),{% endif %}
("Marks available", {{ copy.paper.marks | marks }}),
)
})
#label-line("Instructions")
#{{ settings.instructions | md }}
{% set data = questions | selectattr("data") | map(attribute="data_name") | join(", ") %}
#list(
{% if sheet %}
"Give every answer on this answer sheet, which you may detach. Answers written beside the questions are not marked.",
{% else %}
"Write each final answer in its box, and nothing else there. The marks for each part are in the right-hand margin.",
{% endif %}
[*To change an answer,* cross it out and write the new one beside it. To take back a tick, strike through its box with a long line and write “no” beside it. Do not write on the black squares or codes at the edges of a page.],
{{ settings.decimal | how_to_write_numbers }},
{% if data %}{{ "You need the data that came with this paper: " ~ data ~ "." }},{% endif %}
{% if questions | selectattr("asks_for_code") | list %}"Write the functions in the starters that came with this paper, and hand in the result files that they save.",{% endif %}
)
{% if sheet %}
#label-line("Answer sheet")
{{ answer_sheet(questions) }}
#end-of-leaf
{% else %}
#block(above: 1.8em, breakable: {{ questions | length > 8 }})[
#block(sticky: true, note("For the marker"))
#marks-grid(({% for question in questions %}({{ loop.index | string }}, {{ question.title }}, {{ question.marks | marks }}), {% endfor %}), {{ copy.paper.marks | marks }})
]
{% endif %}
#colbreak()
{% for question in questions %}
{% call(part) frame(question, loop.index, spare=11 if large else 24, aside=after_prompt if sheet else unless_beside_box, seat=seat) %}{{ boxes(question, part, place="booklet" if sheet else "here", instructed=true) }}{% endcall %}
{% if sheet %}{{ shared_working(question) }}{% endif %}
{% endfor %}
#place(center, dy: 0.7em, strong("End of paper"))
{% if padded | default(false) %}#blank-page{% endif %}
