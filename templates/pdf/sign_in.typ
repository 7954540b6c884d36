{# One room's sign-in list. `copies` has each paper's student and settings, and the number of that copy. #}
{% from "pdf/question.typ" import begin %}
{% set room = copies[0][0].seat.student.room %}
{% set named = copies | map("first") | rejectattr("seat.unnamed") | list %}
{% set extra = copies | map("first") | selectattr("seat.student.extra_time") | list %}
{{ begin(settings.title ~ ": sign-in list", settings.paper_size, "Sign-in list", room) }}
#heading(level: 2, {{ settings.title ~ ": sign-in list" }})
#facts-row(
{% if settings.course %}("Course", as-written({{ settings.course }})),{% endif %}
{% if room %}("Room", strong(as-written({{ room }}))),{% endif %}
{% if settings.duration %}("Time allowed", {{ settings.duration ~ " minutes" }}),{% endif %}
{% if named %}("Students", {{ named | length | string }}), ("With extra time", {{ extra | length | string }}),{% endif %}
)
#note("Anyone who sits another paper than the one listed, or is not listed, signs at the end and gives the code of their paper.")
#set text(size: 10pt)
#set table.cell(breakable: false)
#table(
  columns: (auto, 3fr, 2fr, auto, 8.5em, 3fr), align: horizon, inset: (x: 0.5em, y: 0.8em), stroke: 0.5pt + grey,
  table.header(..("", "Name", "Student id", "Paper", "Extra time", "Signature").map(strong)),
{% for copy, number in copies if number or not copy.seat.unnamed %}
{% set seat, student = copy.seat, copy.seat.student %}
  {{ loop.index | string }}, as-written({{ student.name }}), as-written({{ "" if seat.unnamed else student.id }}),
  {{ (seat.version or seat.code) ~ (", copy " ~ number if number else "") ~ ("\nlarge print" if student.large_print else "") }},
  strong({{ student.extra_time ~ "%" ~ ("\n" ~ copy.minutes ~ " minutes in all" if copy.minutes else "") if student.extra_time else "" }}), [],
{% endfor %}
  ..([], [], [], hide("0000-0000"), [], []) * {{ 48 if copies[-1][0].seat.unnamed and not copies[-1][1] else 4 }},
)
#block(breakable: false, above: 1.4em, grid(
  columns: (auto, 1fr, auto, 3fr), column-gutter: 0.6em, align: bottom, "Scripts collected", blank-line, "Invigilator", blank-line,
))
