{% from "lms/question.html" import mistakes, solution, statement %}
{# Outside a `with`, macros would form a cycle with the template's variables, and each item would stay in memory. #}
{% with %}
{% macro material(html) %}<material><mattext texttype="text/html">{{ html | forceescape }}</mattext></material>{% endmacro %}
{% macro feedback(ident, html) %}<itemfeedback ident="{{ ident }}"><flow_mat>{{ material(html) }}</flow_mat></itemfeedback>{% endmacro %}
{% macro equal(value) %}<varequal respident="response1">{{ value }}</varequal>{% endmacro %}
{% set task = item.tasks[0] %}
{% set box = task.boxes[0] %}
{% set options = box.alternatives if box.kind in ("choice", "ticks") else [] %}
{% set types = {"number": "numerical", "choice": "multiple_choice", "ticks": "multiple_answers", "text": "short_answer", "essay": "essay"} %}
{% set typing = "Type the number with a decimal point and at most four decimal places, as in -0.25: Canvas would read 0,25 as 25." %}
{# The items of one part differ only in their captions, so the text around those is written once. #}
{% macro around_caption() %}{% filter forceescape %}{% call(task, position) statement(page, item, typing) %}<?caption?>{% endcall %}{% endfilter %}{% endmacro %}
{% set before, _, after = page.once(("text", task.part.name), around_caption).partition("&lt;?caption?&gt;") %}
{# Canvas takes every numeric condition for a right answer, so mistakes can only be described. #}
{% set described = task.part.mistakes and box.kind != "choice" %}
{% macro general_feedback() %}
{{ feedback("general_fb", solution(page, item)) }}
{% if described %}
{{ feedback("general_incorrect_fb", mistakes(page, task.part | without_credit)) }}
{% endif %}
{% endmacro %}
<item ident="{{ identifier }}" title="{{ title }}">
<itemmetadata><qtimetadata>
<qtimetadatafield><fieldlabel>question_type</fieldlabel><fieldentry>{{ types[box.kind] }}_question</fieldentry></qtimetadatafield>
<qtimetadatafield><fieldlabel>points_possible</fieldlabel><fieldentry>{{ item.marks | points }}</fieldentry></qtimetadatafield>
</qtimetadata></itemmetadata>
<presentation>
<material><mattext texttype="text/html">{{ before }}{% if item.caption %}{{ page.inline(item.caption) | forceescape }} {% endif %}{{ after }}</mattext></material>
{% if options %}
<response_lid ident="response1" rcardinality="{{ 'Single' if box.kind == 'choice' else 'Multiple' }}"><render_choice>
{% for option in options %}
<response_label ident="{{ 1000 + loop.index }}">{{ material(page.option(option.text)) }}</response_label>
{% endfor %}
</render_choice></response_lid>
{% else %}
<response_str ident="response1" rcardinality="Single"><render_fib{% if box.kind == "number" %} fibtype="Decimal"{% endif %}><response_label ident="answer1"/></render_fib></response_str>
{% endif %}
</presentation>
<resprocessing>
<outcomes><decvar varname="SCORE" vartype="Decimal" minvalue="0" maxvalue="100"/></outcomes>
<respcondition continue="Yes"><conditionvar><other/></conditionvar><displayfeedback feedbacktype="Response" linkrefid="general_fb"/></respcondition>
{% for option in options %}
{% if option.feedback %}
<respcondition continue="Yes"><conditionvar>{{ equal(1000 + loop.index) }}</conditionvar><displayfeedback feedbacktype="Response" linkrefid="{{ 1000 + loop.index }}_fb"/></respcondition>
{% endif %}
{% endfor %}
<respcondition continue="No">
<conditionvar>
{% if box.kind == "number" %}
{% set band = box.bands[0] %}
{% set least, greatest = band | ends %}
<or><varequal respident="response1">{{ band.centre | plain }}</varequal><and><vargte respident="response1">{{ least }}</vargte><varlte respident="response1">{{ greatest }}</varlte></and></or>
{% elif box.kind == "choice" %}
{% for option in options %}{% if option.credit == 1 %}{{ equal(1000 + loop.index) }}{% endif %}{% endfor %}
{% elif box.kind == "ticks" %}
<and>{% for option in options %}{% if option.credit > 0 %}{{ equal(1000 + loop.index) }}{% else %}<not>{{ equal(1000 + loop.index) }}</not>{% endif %}{% endfor %}</and>
{% elif box.kind == "text" %}
{% for spelling in box.alternatives %}{{ equal(spelling.text) }}{% endfor %}
{% else %}
<other/>
{% endif %}
</conditionvar>
{% if box.kind != "essay" %}
<setvar varname="SCORE" action="Set">100</setvar>
{% endif %}
</respcondition>
{% if described %}
<respcondition continue="Yes"><conditionvar><other/></conditionvar><displayfeedback feedbacktype="Response" linkrefid="general_incorrect_fb"/></respcondition>
{% endif %}
</resprocessing>
{{ page.once(("feedback", task.part.name), general_feedback) }}
{% for option in options %}
{% if option.feedback %}
{{ feedback((1000 + loop.index) ~ "_fb", page.block(option.feedback)) }}
{% endif %}
{% endfor %}
</item>
{% endwith %}
