{# A student's feedback, and the record for any appeal. #}
{% from "pdf/question.typ" import cover, frame, options %}
{% from "pdf/solution.typ" import solution %}
{% set banner = feedback.banner(script) %}
{{ cover(copy, "feedback") }}
#block(text(size: 1.5em, strong({{ [banner.headline, banner.caveat] | select | join(" ") }})))
{% for remark in banner.remarks %}
#par({{ remark | printable }})
{% endfor %}

{% if banner.shows_questions %}
#ruled((left, right, left), widths: (3fr, auto, 2fr), (("Question", "Marks", "Lost in"),
{% for row in feedback.by_question(copy.paper, script) %}
(link(label({{ "question-" ~ row.number }}), {{ row.number ~ ". " ~ row.title }}), {{ row.score }}, [{% for loss in row.losses %}#box(link(label({{ "part-" ~ loss.number }}), text(fill: accent-colour, {{ loss.number ~ " (" ~ loss.amount ~ ")" }})))#h(0.5em) {% else %}#note("Nothing"){% endfor %}]),
{% endfor %}
))
{% endif %}

{% for question in copy.paper.questions if banner.shows_questions %}
{% set number = loop.index %}
#block(sticky: true, below: 0pt)[#metadata(none)#label({{ "question-" ~ number }})]
{% call(part) frame(question, number) %}
#place(dy: -3em)[#metadata(none)#label({{ "part-" ~ number ~ question.letter(part.name) }})]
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
({{ name }}, {% if form in ("typed", "essay") %}as-written({{ text | printable }}){% elif form == "code" %}raw(block: true, {{ text | printable }}){% elif form == "markdown" %}{{ text | inline(question) }}{% else %}{{ text | printable }}{% endif %}),
{% endfor %}
)
{% if outcome.points %}
#grid(columns: (auto, auto, 1fr), column-gutter: 1em, row-gutter: 0.75em,
{% for point in outcome.points %}strong({{ point.result }}), {{ point.score }}, {{ point.text | inline(question) }},
{% endfor %}
)
{% endif %}
]
{{ solution(question, outcome.solved, mistakes=false) }}
{% endcall %}
{% endfor %}
