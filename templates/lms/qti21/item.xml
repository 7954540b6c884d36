<?xml version="1.0" encoding="UTF-8"?>
{% from "lms/question.html" import mark_scheme, solution, statement %}
{# Outside a `with`, macros would form a cycle with the template's variables, and each item would stay in memory. #}
{% with %}
{% macro response(task, position) %}RESPONSE_{{ item.question.letter(task.part.name) }}{{ position + 1 }}{% endmacro %}
{% macro float(number) %}<baseValue baseType="float">{{ number }}</baseValue>{% endmacro %}
{% macro name_value(name) %}<baseValue baseType="identifier">{{ name }}</baseValue>{% endmacro %}
{# The band surrounds the first operand. #}
{% macro within(band, id) %}
{% set margin = band.margin | with_slack %}
<equal {% if band.margin %}toleranceMode="absolute" tolerance="{{ margin }} {{ margin }}"{% else %}toleranceMode="exact"{% endif %}><baseValue baseType="float">{{ band.centre | plain }}</baseValue><variable identifier="{{ id }}"/></equal>
{%- endmacro %}
{% macro choices(texts) %}
{% for text in texts %}<simpleChoice identifier="C{{ loop.index0 }}">{{ page.option(text) }}</simpleChoice>
{% endfor %}
{% endmacro %}
{# What a box's first matching answer earns. The caller gets each answer and its position, and gives its test. #}
{% set notes = [] %}
{% macro condition(answers, marks) %}
<responseCondition>
{% for answer in answers %}
{% set branch = "responseIf" if loop.first else "responseElseIf" %}
<{{ branch }}>{{ caller(answer, loop.index0) }}
<setOutcomeValue identifier="SCORE"><sum><variable identifier="SCORE"/><baseValue baseType="float">{{ (marks * answer.credit) | points if answer.credit else 0 }}</baseValue></sum></setOutcomeValue>
{% if answer.feedback %}
{% if answer.feedback not in notes %}{{ notes.append(answer.feedback) or "" }}{% endif %}
<setOutcomeValue identifier="FEEDBACK"><multiple><variable identifier="FEEDBACK"/><baseValue baseType="identifier">NOTE{{ notes.index(answer.feedback) }}</baseValue></multiple></setOutcomeValue>
{% endif %}
</{{ branch }}>
{% endfor %}
</responseCondition>
{% endmacro %}
<assessmentItem xmlns="http://www.imsglobal.org/xsd/imsqti_v2p1" identifier="{{ identifier }}" title="{{ item.question.title }}" label="{{ title[-250:] }}" adaptive="false" timeDependent="false">
{% for task in item.tasks %}
{% for box in task.boxes %}
<responseDeclaration identifier="{{ response(task, loop.index0) }}"
{%- if box.kind == "number" %} cardinality="single" baseType="float"><correctResponse><value>{{ box.bands[0].centre | plain }}</value></correctResponse>
{%- elif box.kind == "choice" %} cardinality="single" baseType="identifier"><correctResponse><value>C{{ (box.alternatives | map(attribute="credit") | list).index(1) }}</value></correctResponse>
{%- elif box.kind == "list" %} cardinality="{{ 'ordered' if box.length else 'multiple' }}" baseType="identifier"><correctResponse>{% for at in box.responses[0].positions %}<value>C{{ at }}</value>{% endfor %}</correctResponse>
{%- else %} cardinality="single" baseType="string">
{%- endif %}</responseDeclaration>
{% endfor %}
{% endfor %}
<outcomeDeclaration identifier="SCORE" cardinality="single" baseType="float" normalMaximum="{{ item.marks | points }}"><defaultValue><value>0</value></defaultValue></outcomeDeclaration>
<outcomeDeclaration identifier="MAXSCORE" cardinality="single" baseType="float"><defaultValue><value>{{ item.marks | points }}</value></defaultValue></outcomeDeclaration>
<outcomeDeclaration identifier="FEEDBACK" cardinality="multiple" baseType="identifier"/>
<itemBody>
<div>
{% call(task, position) statement(page, item, "Type numbers with a decimal point, as in -0.25.") %}
{% set box, id = task.boxes[position], response(task, position) %}
{% if box.kind == "number" %}
<textEntryInteraction responseIdentifier="{{ id }}" expectedLength="12"/>
{%- elif box.kind == "choice" %}
<choiceInteraction responseIdentifier="{{ id }}" shuffle="false" maxChoices="1"{% if task.captions %} orientation="horizontal"{% endif %}>{{ choices(box.alternatives | map(attribute="text")) }}</choiceInteraction>
{%- elif box.kind == "list" and box.length %}
<orderInteraction responseIdentifier="{{ id }}" shuffle="false"{% if box.length < box.options | length %} minChoices="1" maxChoices="{{ box.length }}"{% endif %}>{{ choices(box.options) }}</orderInteraction>
{%- elif box.kind == "list" %}
<choiceInteraction responseIdentifier="{{ id }}" shuffle="false" maxChoices="0">{{ choices(box.options) }}</choiceInteraction>
{%- else %}
<extendedTextInteraction responseIdentifier="{{ id }}" expectedLines="8"/>
{%- endif %}
{% endcall %}
</div>
{% for task in item.tasks if task.part.key.needs_marker %}
<rubricBlock view="scorer"><p>Add the marks for ({{ item.question.letter(task.part.name) }}) to the score:</p>{{ mark_scheme(page, task.part) }}</rubricBlock>
{% endfor %}
</itemBody>
<responseProcessing>
<setOutcomeValue identifier="SCORE">{{ float(0) }}</setOutcomeValue>
<setOutcomeValue identifier="FEEDBACK"><multiple>{{ name_value("SOLUTION") }}</multiple></setOutcomeValue>
{% for task in item.tasks %}
{% if task.whole %}
{% call(answer, at) condition(task.boxes[0].bands, task.part.marks) %}
<and>{% for box in task.boxes %}{{ within(box.bands[at], response(task, loop.index0)) }}{% endfor %}</and>
{% endcall %}
{% else %}
{% for box in task.boxes %}
{% set id, marks = response(task, loop.index0), task.part.marks / task.boxes | length %}
{% if box.kind == "number" %}
{% call(band, at) condition(box.bands, marks) %}{{ within(band, id) }}{% endcall %}
{% elif box.kind == "choice" %}
{% call(option, at) condition(box.alternatives, marks) %}<match><variable identifier="{{ id }}"/>{{ name_value("C" ~ at) }}</match>{% endcall %}
{% elif box.kind == "list" %}
{% set container = "ordered" if box.length else "multiple" %}
{% call(answer, at) condition(box.responses, marks) %}<match><variable identifier="{{ id }}"/><{{ container }}>{% for position in answer.positions %}{{ name_value("C" ~ position) }}{% endfor %}</{{ container }}></match>{% endcall %}
{% endif %}
{% endfor %}
{% endif %}
{% for bands in task.top_ups %}
{% call(answer, at) condition(bands[:1], task.part.marks) %}
<and>{% for band in bands %}{{ within(band, response(task, loop.index0)) }}{% endfor %}</and>
{% endcall %}
{% endfor %}
{% endfor %}
</responseProcessing>
{% for note in notes %}
<modalFeedback outcomeIdentifier="FEEDBACK" identifier="NOTE{{ loop.index0 }}" showHide="show">{{ page.block(note) }}</modalFeedback>
{% endfor %}
<modalFeedback outcomeIdentifier="FEEDBACK" identifier="SOLUTION" showHide="show" title="Worked solution">{{ solution(page, item) }}</modalFeedback>
</assessmentItem>{% endwith %}
