{# The layout of each block in render/blocks.py. `question` has the figures that a block's text may show. #}
{% from "pdf/question.typ" import frame, grid, options %}
{% from "pdf/boxes.typ" import boxes %}

{% macro show(blocks, question=none) %}
{% for block in blocks %}
{{ LAYOUTS[block.layout](block, question) }}
{% endfor %}
{% endmacro %}

{% macro division(block, _) %}
{% if block.new_page %}#pagebreak(){% endif %}

#heading({{ block.title }})
{{ show(block.blocks) }}
{% endmacro %}

{% macro section(block, _) %}
#question-head({{ block.title }}, {{ block.marks }})
{{ show(block.blocks, block.question) }}
{% endmacro %}

{% macro framed(block, _) %}
{% call(part) frame(block.question, block.number or "", spare=24 if block.to_write_on else 0) %}
{{ show(block.bodies[part.name], block.question) }}
{% endcall %}
{{ show(block.after, block.question) }}
{% endmacro %}

{% macro panel(block, question) %}
#worked[
{{ show(block.blocks, question) }}]
{% endmacro %}

{% macro folded(block, question) %}{% if block.printed %}{{ show(block.blocks, question) }}{% endif %}{% endmacro %}

{% macro screen_only(block, _) %}{% endmacro %}

{% macro heading(block, _) %}
#label-line({{ block.title }})
{% endmacro %}

{% macro label(block, _) %}
#label-line({{ block.label }})
{% endmacro %}

{% macro prose(block, question) %}
#{{ block.text | md(question) }}
{% endmacro %}

{% macro note(block, question) %}
#note({{ block.text | inline(question) }})
{% endmacro %}

{% macro hint(block, _) %}
#block(above: 1.1em, inset: (left: hanging + 0.4em))[#place(dx: -hanging - 0.4em, tag({{ block.label }}))#{{ block.text | inline(block.question) }}]
{% endmacro %}

{% macro bullets(block, question) %}
#list({% for line in block.lines %}[#{{ line.text | inline(question) }}{% if line.marks %} #note({{ "[" ~ line.marks ~ "]" }}){% endif %}], {% endfor %})
{% endmacro %}

{% macro scheme(block, question) %}
{% for line in block.lines %}
#block(width: 100%, spacing: 0.75em, breakable: false, inset: (right: margin))[#place(right, dx: margin, {{ "[" ~ line.marks ~ "]" }})#set par(spacing: 0.6em);#{{ line.text | inline(question) }}
{% for text in line.notes %}

#note({{ text | inline(question) }})
{% endfor %}
]
{% endfor %}
{% endmacro %}

{# Fractions and matrices are at full size. #}
{% macro stated(text, question) %}
#strong({{ (text | replace("$", "$\\displaystyle ", 1) if "\\" in text else text) | inline(question) }})
{%- endmacro %}

{% macro answer_line(block, question) %}
#block(sticky: {{ block.leads }})[#tag({{ block.label }})#h(0.6em){{ stated(block.text, question) }}#h(0.6em) #note({{ block.accepted }})]
{% endmacro %}

{% macro table(block, question) %}{{ grid(question, block.grid, cells=block.grid.cells) }}{% endmacro %}

{% macro listed(block, question) %}{{ options(question, block.part) }}{% endmacro %}

{% macro areas(block, question) %}{{ boxes(question, block.part, working=block.room_to_work) }}{% endmacro %}

{% set LAYOUTS = {
  "Division": division, "Section": section, "Frame": framed, "Panel": panel, "Folded": folded,
  "Contents": screen_only, "Heading": heading, "Label": label, "Prose": prose, "SmallPrint": note, "Hint": hint,
  "Bullets": bullets, "Scheme": scheme, "AnswerLine": answer_line, "AnswerTable": table, "Options": listed, "AnswerBoxes": areas,
} %}
