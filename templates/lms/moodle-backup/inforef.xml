<?xml version="1.0" encoding="UTF-8"?>
<inforef>
<grade_itemref><grade_item><id>1</id></grade_item></grade_itemref>
<question_categoryref>
{% for number in range(1, quiz.groups | length + 2) %}
<question_category><id>{{ number }}</id></question_category>
{% endfor %}
</question_categoryref>
</inforef>
