{#
The frame of a question, and the start of every PDF.

In a PDF template, each {{ }} writes a Typst value, never source: text becomes an escaped string, and lists and
numbers become arrays and numbers. So write #note({{ text }}) in a call, and #{{ text }}; in running markup.
`md` and `inline` turn Markdown into content; `printable` spells out any character of a typed answer that has no font.
Macros write markup, so they take no #. The Typst functions (note, tag, label-line, facts, …) are in style.typ.

    {% from "pdf/question.typ" import begin, frame, options %}
    {% from "pdf/solution.typ" import solution %}
    {{ begin(title, size="a4", left="foot of each page") }}
    #heading({{ title }})
    {% for question in questions %}
    {% call(part) frame(question, loop.index) %}{{ options(question, part) }}{{ solution(question, part) }}{% endcall %}
    {% endfor %}
#}
{% macro begin(title, size="a4", left="", right="", large=false, columns=1) %}
#import "style.typ": *
#show: setup.with(title: {{ title }}, size: {{ size }}, large: {{ large }}, left: {{ left }}, right: {{ right }}, columns: {{ columns }})
{% endmacro %}

{# The caller gets each part, and adds its boxes, solution or feedback. For a document to write on, give `spare`: the
   lines that a page has left beside the tallest thing the caller adds. A question's stem then stays with its first
   part, and pages break between parts. `aside` is a macro that may add a few words to a part's prompt.
   Two questions with one label need attach=false. On a built paper, `seat` tells a starter whose it is. #}
{% macro frame(question, number="", spare=0, attach=true, aside=none, seat=none) %}
#question-head({{ (number ~ ". " if number else "") ~ question.title }}, {{ question.marks | marks_phrase }})
{% if question.stem or question.data or question.asks_for_code %}
#stem(sticky: {{ spare > 0 or question.stem | length < 600 and not question.figures }})[#{{ question.stem | md(question) }}
{% if question.data and attach %}

#pdf.attach({{ question.data_name }}, bytes({{ question.data }}), mime-type: "text/csv")
#note({{ "Data file: " ~ question.data_name ~ " (attached to the PDF)." }})
{% endif %}
{% if question.asks_for_code and attach %}
{% set files = starters(question, seat) %}

{% for each in files %}#pdf.attach({{ each.name }}, bytes({{ each.text }}), mime-type: {{ each.media_type }}){% endfor %}

#note({{ "Use one starter (attached to the PDF): " ~ files | map(attribute="name") | join(", ") ~ ". Its last cell saves a result file." }})
{% endif %}
]
{% endif %}
{% for part in question.parts %}
#part({{ number ~ "(" ~ question.letter(part.name) ~ ")" }}, {{ part.marks | marks }}, [#{{ part.prompt | inline(question) }};{% if aside %} {{ aside(part) }}{% endif %}], together: {{ spare > 0 and part | lines < spare }})[
{{ caller(part) }}
]
{% endfor %}
{% endmacro %}

{# `held` keeps the list on a page with what follows it. #}
{% macro option_list(question, options, held=false) %}
{% if options[0].text %}
{% for option in options %}
#option(none, {{ option.label }}, {{ option.text | inline(question) }}, sticky: {{ held }})
{% endfor %}
{% else %}
#option-row(none, {{ options | map(attribute="label") | list }})
{% endif %}

{% endmacro %}

{# A part's options and items with nothing to fill in. #}
{% macro options(question, part) %}
{% for lead, options in views.option_lists(part) %}
{% if lead %}#block(sticky: true, note({{ lead }})){% endif %}

{{ option_list(question, options) }}
{% endfor %}
{% endmacro %}

{# A table part's headings around `cells`, row by row. #}
{% macro grid(question, key, cells) %}
#answer-grid({{ key.corner | inline(question) }}, {{ key.columns | map("inline", question) | list }}, {{ key.rows | map("inline", question) | list }}, cells: {{ cells }})
{% endmacro %}

{# The start of a document about one student's paper, such as their solutions or feedback. #}
{% macro cover(copy, heading) %}
{% set settings, seat = copy.settings, copy.seat %}
{{ begin(settings.title ~ ": " ~ heading, settings.paper_size, heading | capitalize, "Paper code " ~ seat.code) }}
{% if settings.course %}#block(below: 0.8em, text(fill: grey, as-written({{ settings.course }}))){% endif %}

#heading({{ settings.title ~ ": " ~ heading }})
#facts-row({% for name, value in views.cover_facts(copy) %}({{ name }}, as-written({{ value }})), {% endfor %})
{% endmacro %}
