{# Where a part is answered: under its prompt, or on the answer sheet. Nothing here may depend on the answer.
   The Typst functions are in areas.typ. #}
{% from "pdf/question.typ" import option_list %}

{# Lines of working space for each mark. Questions done on a computer or from memory need none. #}
{% set WORKING = {"hand": 2, "derive": 3, "read": 1} %}

{% set WITHOUT_A_VALUE_BOX = ("choose", "tick", "match", "essay", "program") %}

{# Each widget has one macro. `place` is "here" for boxes under the prompt. With an answer sheet, it is called once with
   "booklet", for what stays under the prompt, and once with "sheet", for a Typst function that gives the boxes. #}

{% macro short(question, part, place, lines) %}
{% call written_in(question, part, place, lines) %}
one-box({{ question.part_id(part) }}, {{ 8 if place == "sheet" else 11 }} * 1em)
{% endcall %}
{% endmacro %}

{% macro long(question, part, place, lines) %}
{% set key = part.key %}
{% if key.shape is defined %}
{% call written_in(question, part, place, lines) %}
entry-cells({{ question.part_id(part) }}, {{ key.shape }})
{% endcall %}
{% else %}
{% call written_in(question, part, place, lines) %}
room => write-box({{ question.part_id(part) }}, room, height: 3.4em)
{% endcall %}
{% endif %}
{% endmacro %}

{% macro grid(question, part, place, lines) %}
{% set table = part.key.grid() %}
{% call written_in(question, part, place, lines) %}
table-cells({{ table.corner | inline(question) }}, {{ table.columns | map("inline", question) | list }}, {{ table.rows | map("inline", question) | list }}, {{ question.boxes(part) }})
{% endcall %}
{% endmacro %}

{% macro order(question, part, place, lines) %}
{% if place != "sheet" %}{{ option_list(question, part.key.offered, held=true) }}{% endif %}
{% call written_in(question, part, place, 0) %}
one-box({{ question.part_id(part) }}, 18em)
{% endcall %}
{% endmacro %}

{% macro choose(question, part, place, lines) %}
{{ ticked(question, part, place, []) }}
{% endmacro %}

{% macro tick(question, part, place, lines) %}
{{ ticked(question, part, place, [(NONE_OF_THESE, "None of these")]) }}
{% endmacro %}

{% macro match(question, part, place, lines) %}
{% set key, names = part.key, question.boxes(part) %}
{% set ticks %}
tick-grid(({% for item in key.to_match %}({{ names[loop.index0] }}, {{ item.label }}, {{ none if place == "sheet" else item.text | inline(question) }}), {% endfor %}), {{ key.offered | map(attribute="label") | list }})
{% endset %}
{% if place == "sheet" %}
{{ ticks }}
{% else %}
{% if key.offered[0].text and key.offered | map(attribute="text") | map("length") | max <= 30 %}
#option-row(none, ({% for option in key.offered %}strong({{ option.label }}) + h(0.5em) + {{ option.text | inline(question) }}, {% endfor %}))
{% elif key.offered[0].text or place == "booklet" %}
{{ option_list(question, key.offered, held=true) }}
{% endif %}
{% if place == "booklet" %}
{% for item in key.to_match %}
#option(none, {{ item.label ~ "." }}, {{ item.text | inline(question) }})
{% endfor %}
{% else %}
#full-width(layout(size => ({{ ticks }})(size.width)))
{% endif %}
{% endif %}
{% endmacro %}

{% macro essay(question, part, place, lines) %}
{% set ruled %}writing-lines({{ question.part_id(part) }}, {{ 2 if lines is none else [[1 + 3 * part.marks, 100] | min, 2] | max | int }}){% endset %}
{% if place == "sheet" %}
_ => {{ ruled }}
{% elif place == "here" %}
#full-width({{ ruled }})
{% endif %}
{% endmacro %}

{# Its answer is a file, so paper has no box for it. #}
{% macro program(question, part, place, lines) %}{% endmacro %}

{# The caller gives the boxes. #}
{% macro written_in(question, part, place, lines) %}
{% if place == "sheet" %}
{{ caller() }}
{% elif place == "here" %}
#answer({{ question.part_id(part) }}, {{ instruction(part) }}, {{ lines or 0 }} * line-height, {{ caller() }})
{% endif %}
{% endmacro %}

{# `more` has any ticks that follow the options': what each stands for when typed, and its caption. #}
{% macro ticked(question, part, place, more) %}
{% set name, options = question.part_id(part), part.key.offered %}
{% set row %}tick-row({{ name }}, {{ options | map(attribute="label") | list }}.map(label => (label, label)) + {{ more }}){% endset %}
{% if place == "sheet" %}
_ => {{ row }}
{% elif place == "booklet" %}
{{ option_list(question, options) }}
{% elif options[0].text %}
{% for option in options %}
#option(tick-box({{ name }}, {{ option.label }}), {{ option.label }}, {{ option.text | inline(question) }}, sticky: {{ more != [] or not loop.last }})
{% endfor %}
{% for typed, caption in more %}#option(tick-box({{ name }}, {{ typed }}), "", {{ caption }}){% endfor %}

{% else %}
#block({{ row }})
{% endif %}
{% endmacro %}

{# What to do, where paper needs other words than a screen does. #}
{% macro instruction(part) %}
{% set key = part.key %}
{% if key.shape is defined and not key.call %}
{{ ("Give the entries in order, " if key.shape | length == 1 else "Give each entry ") ~ key.tolerance.phrase() ~ "." }}
{%- elif key.widget == "match" %}
"Tick one option for each item."
{%- else %}
{{ part | how_to_answer | inline }}
{%- endif %}
{% endmacro %}

{# These two are for `frame`. A box that takes a value has its instruction beside it instead, if it is under the prompt. #}
{% macro after_prompt(part) %}#note({{ instruction(part) }}){% endmacro %}
{% macro unless_beside_box(part) %}{% if part.key.widget in WITHOUT_A_VALUE_BOX %}{{ after_prompt(part) }}{% endif %}{% endmacro %}

{# With an answer sheet, a question's parts share one space for working. #}
{% macro shared_working(question) %}
{% set marks = question.parts | selectattr("key.widget", "in", ("short", "long", "grid")) | sum(attribute="marks") %}
{% set lines = [WORKING.get(question.mode, 0) * marks, 12] | min | int %}
{% if lines > 1 %}#block(above: 1em, pad(left: hanging, working({{ question.label }}, {{ lines }} * 4.5mm))){% endif %}

{% endmacro %}

{% set WIDGETS = {"short": short, "long": long, "grid": grid, "choose": choose, "tick": tick, "order": order, "match": match, "essay": essay, "program": program} %}

{# `instructed` says that `frame` was given one of the two macros above. #}
{% macro boxes(question, part, working=true, place="here", instructed=false) %}
{% set lines = [WORKING.get(question.mode, 0) * part.marks, 12] | min | int if working else none %}
{% if place != "sheet" %}
#import "areas.typ": *
{% if not instructed and part.key.widget in WITHOUT_A_VALUE_BOX %}#block(sticky: true)[{{ after_prompt(part) }}]{% endif %}

{% endif %}
{% if part.key.widget in WIDGETS %}
{{ WIDGETS[part.key.widget](question, part, place, lines) }}
{% else %}
{{ unknown_widget(part) }}
{% endif %}
{% endmacro %}
