{% from "lms/question.html" import solution, statement %}
{% from "lms/moodle/typing.html" import typing %}
{# Outside a `with`, macros would form a cycle with the template's variables, and each item would stay in memory. #}
{% with %}
{# Moodle does not share embedded files between fields, so the question and its solution each have their own page. #}
{% macro field(tag, page) %}
<{{ tag }} format="html">
<text><![CDATA[{{ caller() }}]]></text>
{% for name, content in page.files.items() %}
<file name="{{ name }}" path="/" encoding="base64">{{ content | base64 }}</file>
{% endfor %}
</{{ tag }}>
{% endmacro %}
{% set essay = item.is_essay %}
<question type="{{ 'essay' if essay else 'cloze' }}">
<name><text>{{ title }}</text></name>
{% call field("questiontext", page) %}
{% call(task, position) statement(page, item, typing()) %}
{{- task.boxes[position] | cloze(task, item, page) if not essay -}}
{% endcall %}
{% endcall %}
{% call field("generalfeedback", solution_page) %}{{ solution(solution_page, item) }}{% endcall %}
<defaultgrade>{{ item.marks | points }}</defaultgrade>
<penalty>0</penalty>
<hidden>0</hidden>
{% if essay %}
<responseformat>editor</responseformat>
<responserequired>1</responserequired>
<responsefieldlines>10</responsefieldlines>
<attachments>0</attachments>
<attachmentsrequired>0</attachmentsrequired>
{% call field("graderinfo", solution_page) %}{{ solution(solution_page, item) }}{% endcall %}
{% endif %}
</question>
{% endwith %}
