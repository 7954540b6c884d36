<?xml version="1.0" encoding="UTF-8"?>
{# A slash nests categories, and two stand for one. #}
{% set exam = quiz.settings.title[:200].split() | join(" ") | trim("/ ") | replace("/", "//") %}
<quiz>
{% for group in quiz.groups %}
<question type="category"><category><text>$course$/top/{{ exam }} ({{ quiz.identifier }})/{{ "%02d" % loop.index }} {{ group.title[:200] }} ({{ group.marks | marks_phrase }})</text></category></question>
{% for item in items(loop.index0) %}{{ item | safe }}{% endfor %}
{% endfor %}
</quiz>
