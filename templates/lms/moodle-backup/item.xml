{% from "lms/question.html" import solution, statement %}
{% from "lms/moodle/typing.html" import typing %}
{# Outside a `with`, macros would form a cycle with the template's variables, and each item would stay in memory. #}
{% with %}
{# A backup holds rows of Moodle's database. There, each field of a cloze question is a question whose parent it is. #}
{% macro entry(id, parent, type, marks, text, feedback="") %}
<question_bank_entry id="{{ id }}"><idnumber>$@NULL@$</idnumber><ownerid>$@NULL@$</ownerid><question_version><question_versions id="{{ id }}"><version>1</version><status>ready</status><questions>
<question id="{{ id }}"><parent>{{ parent }}</parent><name>{{ title[-250:] }}</name>
<questiontext>{{ text | forceescape }}</questiontext><questiontextformat>1</questiontextformat>
<generalfeedback>{{ feedback | forceescape }}</generalfeedback><generalfeedbackformat>1</generalfeedbackformat>
<defaultmark>{{ marks | points }}</defaultmark><penalty>0</penalty><qtype>{{ type }}</qtype><length>1</length><stamp>{{ identifier }}+{{ id }}</stamp><timecreated>0</timecreated><timemodified>0</timemodified><createdby>$@NULL@$</createdby><modifiedby>$@NULL@$</modifiedby>
<plugin_qtype_{{ type }}_question>{{ caller() }}</plugin_qtype_{{ type }}_question>
</question></questions></question_versions></question_version></question_bank_entry>
{% endmacro %}
{% set working = solution(solution_page, item) %}
{% if item.is_essay %}
{% set text %}{% call(task, position) statement(page, item, "") %}{% endcall %}{% endset %}
{% call entry(number, 0, "essay", item.marks, text, working) %}
<essay id="{{ number }}"><responseformat>editor</responseformat><responserequired>1</responserequired><responsefieldlines>10</responsefieldlines><attachments>0</attachments><attachmentsrequired>0</attachmentsrequired><graderinfo>{{ working | forceescape }}</graderinfo><graderinfoformat>1</graderinfoformat><responsetemplate></responsetemplate><responsetemplateformat>1</responsetemplateformat></essay>
{% endcall %}
{% else %}
{% set fields = item | cloze_fields(page) %}
{% set places = fields | list %}
{% set ids = next_numbers(fields | length) %}
{% set text %}{% call(task, position) statement(page, item, typing()) %}{{ "{#%d}" % (places.index((task.part.name, position)) + 1) }}{% endcall %}{% endset %}
{% call entry(number, 0, "multianswer", item.marks, text, working) %}
<answers></answers><multianswer id="{{ number }}"><question>{{ number }}</question><sequence>{{ ids | join(",") }}</sequence></multianswer>
{% endcall %}
{% for field in fields.values() %}
{% set id, answer_ids = ids[loop.index0], next_numbers(field.answers | length) %}
{% set type = {"NUMERICAL": "numerical", "SHORTANSWER": "shortanswer"}.get(field.kind, "multichoice") %}
{% set format = 1 if type == "multichoice" else 0 %}
{% call entry(id, number, type, field.marks, field.source) %}
<answers>
{% autoescape false %}
{% for answer_id, (credit, text, feedback, _) in zip(answer_ids, field.answers) %}
<answer id="{{ answer_id }}"><answertext>{{ text if type == "numerical" else text | forceescape }}</answertext><answerformat>{{ format }}</answerformat><fraction>{{ credit | points }}</fraction><feedback>{{ feedback and feedback | forceescape }}</feedback><feedbackformat>1</feedbackformat></answer>
{% endfor %}
{% endautoescape %}
</answers>
{% if type == "numerical" %}
<numerical_options><numerical_option id="{{ id }}"><showunits>3</showunits><unitsleft>0</unitsleft><unitgradingtype>0</unitgradingtype><unitpenalty>1</unitpenalty></numerical_option></numerical_options>
<numerical_records>
{% autoescape false %}
{% for answer_id, (_, _, _, tolerance) in zip(answer_ids, field.answers) %}
<numerical_record id="{{ answer_id }}"><answer>{{ answer_id }}</answer><tolerance>{{ tolerance }}</tolerance></numerical_record>
{% endfor %}
{% endautoescape %}
</numerical_records>
{% elif type == "shortanswer" %}
<shortanswer id="{{ id }}"><usecase>0</usecase></shortanswer>
{% else %}
<multichoice id="{{ id }}"><layout>{{ 0 if field.kind == "MULTICHOICE" else 1 }}</layout><single>{{ 0 if field.kind == "MULTIRESPONSE" else 1 }}</single><shuffleanswers>0</shuffleanswers>
{%- for name in ["correct", "partiallycorrect", "incorrect"] %}<{{ name }}feedback></{{ name }}feedback><{{ name }}feedbackformat>1</{{ name }}feedbackformat>{% endfor -%}
<answernumbering>none</answernumbering><shownumcorrect>0</shownumcorrect><showstandardinstruction>0</showstandardinstruction></multichoice>
{% endif %}
{% endcall %}
{% endfor %}
{% endif %}
{% endwith %}
