{# A student's feedback, and the record for any appeal. #}
{% from "pdf/question.typ" import cover, frame, options %}
{% from "pdf/solution.typ" import solution %}
{% set banner = feedback.banner(script) %}
{{ cover(copy, "feedback") }}
#block(text(size: 1.5em, strong({{ [banner.headline, banner.caveat] | select | join(" ") }})))
{% for remark in banner.remarks %}
#par({{ remark | printable }})
{% endfor %}

{% for question in copy.paper.questions if banner.shows_questions %}
{% call(part) frame(question, loop.index) %}
{% set marked = script.parts[question.part_id(part)] %}
{% set pictures = (handwriting | default({})).get(question.part_id(part), ()) %}
{% set outcome = feedback.outcome(marked, true, pictures | length > 0) %}
{{ options(question, part) }}
#note({{ part | how_to_answer | inline(question) }})
#block(width: 100%, inset: 0.7em, stroke: 0.5pt + faint)[
#block(sticky: true, strong({{ outcome.headline }}))
{% for picture in pictures %}
#layout(room => image(bytes({{ picture.jpeg | list }}), alt: {{ picture.alt }}, width: calc.min(room.width, {{ picture.width }} * 1pt)))
{% endfor %}
{% if outcome.rows %}
#ruled((left,) * 4, ({{ outcome.header }},
{% for row in outcome.rows %}({{ row.label | inline(question) }}, as-written({{ row.typed | printable }}), {{ row.read_as | printable }}, {{ row.result }}),
{% endfor %}
))
{% endif %}
#facts(
{% for name, text, form in outcome.facts %}
({{ name }}, {% if form == "typed" %}as-written({{ text | printable }}){% elif form == "markdown" %}{{ text | inline(question) }}{% else %}{{ text | printable }}{% endif %}),
{% endfor %}
)
]
{{ solution(question, marked.part, mistakes=false) }}
{% endcall %}
{% endfor %}
