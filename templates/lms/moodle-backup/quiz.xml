<?xml version="1.0" encoding="UTF-8"?>
{# Each review setting adds up the times at which a thing is shown. #}
{% set during, just_after, while_open, after_closing = 0x10000, 0x1000, 0x100, 0x10 %}
<activity id="1" moduleid="1" modulename="quiz" contextid="3">
<quiz id="1">
<name>{{ quiz.settings.title[:250] }}</name>
<intro>{{ page.block(quiz.settings.instructions) | forceescape }}</intro>
<introformat>1</introformat>
<timeopen>0</timeopen>
<timeclose>0</timeclose>
<timelimit>{{ 60 * (quiz.settings.duration or 0) }}</timelimit>
<overduehandling>autosubmit</overduehandling>
<graceperiod>0</graceperiod>
<preferredbehaviour>deferredfeedback</preferredbehaviour>
<canredoquestions>0</canredoquestions>
<attempts_number>1</attempts_number>
<attemptonlast>0</attemptonlast>
<grademethod>1</grademethod>
<decimalpoints>2</decimalpoints>
<questiondecimalpoints>-1</questiondecimalpoints>
<reviewattempt>{{ during + after_closing }}</reviewattempt>
<reviewmaxmarks>{{ during + just_after + while_open + after_closing }}</reviewmaxmarks>
{% for name in ["correctness", "marks", "specificfeedback", "generalfeedback", "rightanswer", "overallfeedback"] %}
<review{{ name }}>{{ after_closing }}</review{{ name }}>
{% endfor %}
<questionsperpage>1</questionsperpage>
<navmethod>free</navmethod>
<shuffleanswers>0</shuffleanswers>
<sumgrades>{{ quiz.marks | points }}</sumgrades>
<grade>{{ quiz.marks | points }}</grade>
<timecreated>0</timecreated>
<timemodified>0</timemodified>
<password></password>
<subnet></subnet>
<browsersecurity>-</browsersecurity>
<question_instances>
{% for group in quiz.groups %}
<question_instance id="{{ loop.index }}">
<quizid>1</quizid>
<slot>{{ loop.index }}</slot>
<page>{{ loop.index }}</page>
<requireprevious>0</requireprevious>
<maxmark>{{ group.marks | points }}</maxmark>
<question_set_reference id="{{ loop.index }}">
<usingcontextid>3</usingcontextid>
<component>mod_quiz</component>
<questionarea>slot</questionarea>
<questionscontextid>3</questionscontextid>
<filtercondition>{"questioncategoryid": {{ loop.index + 1 }}, "includingsubcategories": false}</filtercondition>
</question_set_reference>
</question_instance>
{% endfor %}
</question_instances>
<sections><section id="1"><firstslot>1</firstslot><heading></heading><shufflequestions>0</shufflequestions></section></sections>
</quiz>
</activity>
