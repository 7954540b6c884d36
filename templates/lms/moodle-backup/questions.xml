<?xml version="1.0" encoding="UTF-8"?>
{# Category 1 is the top one. The rest follow the quiz's questions. All are in the quiz's own context, number 3. #}
{% macro category(number, name, parent) %}
<name>{{ name }}</name>
<contextid>3</contextid>
<contextlevel>70</contextlevel>
<contextinstanceid>1</contextinstanceid>
<info></info>
<infoformat>0</infoformat>
<stamp>{{ quiz.identifier }}+{{ number }}</stamp>
<parent>{{ parent }}</parent>
<sortorder>{{ number }}</sortorder>
<idnumber>$@NULL@$</idnumber>
{% endmacro %}
<question_categories>
<question_category id="1">
{{ category(1, "top", 0) }}
</question_category>
{% for group in quiz.groups %}
<question_category id="{{ loop.index + 1 }}">
{{ category(loop.index + 1, "%02d %s (%s)" % (loop.index, group.title[:200], group.marks | marks_phrase), 1) }}
<question_bank_entries>
{% for item in items(loop.index0) %}{{ item | safe }}{% endfor %}
</question_bank_entries>
</question_category>
{% endfor %}
</question_categories>
