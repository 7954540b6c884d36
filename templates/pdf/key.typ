{# A marker's key: the answers to one paper, with what else earns marks. #}
{% from "pdf/question.typ" import begin, grid %}
{% from "pdf/solution.typ" import brief_answer, scheme %}
{% set settings, seat = copy.settings, copy.seat %}
{% set whose = "Version " ~ seat.version if seat.version else seat.student.id %}
{{ begin(settings.title ~ ": marker’s key", settings.paper_size, "Marker’s key: " ~ whose, "Paper code " ~ seat.code) }}
#heading(level: 2, {{ settings.title ~ ": marker’s key" }})
#facts-row(
{% if seat.version %}
("Version", strong({{ seat.version }})),
{% else %}
{% if seat.student.name %}("Name", as-written({{ seat.student.name }})),{% endif %}
("Student id", as-written({{ seat.student.id }})),
{% endif %}
("Paper code", strong({{ seat.code }})), ("Marks available", {{ copy.paper.marks | marks }}))
#set text(size: 9.5pt)
{% for question in copy.paper.questions %}
#key-head({{ loop.index ~ ". " ~ question.title }}, {{ question.marks | marks_phrase }})
{% for part in question.parts %}
#key-part({{ question.letter(part.name) }}, {{ part.marks | marks }})[
{% set table = part.key.grid(true) %}
{% if table %}
#{{ part | accepted }}
{{ grid(question, table, table.cells) }}
{% elif part.key.needs_marker %}
{{ scheme(question, part) }}
{% else %}
{{ brief_answer(question, part) }}#h(0.6em) #{{ part | accepted }}
{% endif %}
{% for line in marking_notes(question, part) %}

#note({{ line | inline(question) }})
{% endfor %}
]
{% endfor %}
{% endfor %}
