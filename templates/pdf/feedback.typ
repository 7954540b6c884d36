{# A student's feedback, and the record for any appeal. #}
{% from "pdf/question.typ" import cover, frame, options %}
{% from "pdf/solution.typ" import solution %}
{% set total = script.total %}
{{ cover(copy, "feedback") }}
{% if total.status == "absent" %}
{# No solutions: this student may still have to sit the paper. #}
#banner("No submission")
#v(1.5em)
No answers were found for you, so there is no mark. If you handed some in, tell your instructor.
{% else %}
#block(text(size: 1.5em, strong({{ total.marks | marks ~ " out of " ~ total.out_of | marks ~ (" (provisional)" if total.status == "provisional" else "") }})))
{% if total.status == "provisional" %}Some answers are waiting for a marker, and count as nothing for now.{% endif %}

{% for question in copy.paper.questions %}
{% call(part) frame(question, loop.index) %}
{% set marked = script.parts[question.part_id(part)] %}
{% set mark = marked.mark %}
{{ options(question, part) }}
#note({{ part | how_to_answer | inline(question) }})
#block(width: 100%, inset: 0.7em, stroke: 0.5pt + faint)[
#block(sticky: true, strong({{ "Not counted" if marked.dropped else mark.verdict | verdict ~ ": " ~ marked.marks | marks ~ " out of " ~ marked.out_of | marks }}))
{% if mark.verdict != "blank" and mark.boxes | length > 1 %}
#ruled((left,) * 4, (("Box", "You typed", "Read as", "Result"),
{% for box in mark.boxes %}({{ part | box_label(loop.index0) | inline(question) }}, as-written({{ box.typed | printable }}), {{ box.read_as | printable }}, {{ box.verdict | verdict }}),
{% endfor %}
))
{% endif %}
#facts(
{% if mark.typed.strip() and mark.boxes | length == 1 %}
("You typed", as-written({{ mark.typed | printable }})),
{% if mark.read_as %}("Read as", {{ mark.read_as | printable }}),{% endif %}
{% endif %}
("Rule", {{ mark.reason | printable }}),
{% if mark.feedback %}("Why", {{ mark.feedback | inline(question) }}),{% endif %}
{% for amendment in marked.amendments %}("Amended", {{ (amendment.when[:10] ~ ": " ~ amendment.note()) | printable }}),{% endfor %}
)
]
{{ solution(question, marked.part, mistakes=false) }}
{% endcall %}
{% endfor %}
{% endif %}
