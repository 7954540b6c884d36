<?xml version="1.0" encoding="UTF-8"?>
<assessmentTest xmlns="http://www.imsglobal.org/xsd/imsqti_v2p1" identifier="{{ quiz.identifier }}" title="{{ quiz.settings.title }}">
<outcomeDeclaration identifier="SCORE" cardinality="single" baseType="float" normalMaximum="{{ quiz.marks | points }}"/>
{% if quiz.settings.duration %}
<timeLimits maxTime="{{ 60 * quiz.settings.duration }}"/>
{% endif %}
<testPart identifier="exam" navigationMode="nonlinear" submissionMode="simultaneous">
{% for group in quiz.groups %}
<assessmentSection identifier="q{{ loop.index }}" title="Question {{ loop.index }}" visible="false">
<selection select="1"/>
{% if loop.first and quiz.settings.instructions %}
<rubricBlock view="candidate">{{ page.block(quiz.settings.instructions) }}</rubricBlock>
{% endif %}
{% for identifier in members[loop.index0] %}
<assessmentItemRef identifier="{{ identifier }}" href="{{ identifier }}.xml"/>
{% endfor %}
</assessmentSection>
{% endfor %}
</testPart>
<outcomeProcessing><setOutcomeValue identifier="SCORE"><sum><testVariables variableIdentifier="SCORE"/></sum></setOutcomeValue></outcomeProcessing>
</assessmentTest>
