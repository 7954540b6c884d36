<?xml version="1.0" encoding="UTF-8"?>
<quiz xmlns="http://canvas.instructure.com/xsd/cccv1p0" identifier="{{ quiz.identifier }}">
<title>{{ quiz.settings.title[:250] }}</title>
<description>{{ page.block(quiz.settings.instructions) | forceescape }}</description>
<shuffle_answers>false</shuffle_answers>
<scoring_policy>keep_highest</scoring_policy>
<quiz_type>assignment</quiz_type>
<points_possible>{{ quiz.marks | points }}</points_possible>
{% if quiz.settings.duration %}
<time_limit>{{ quiz.settings.duration }}</time_limit>
{% endif %}
<allowed_attempts>1</allowed_attempts>
{# The first student to finish must not be shown the solutions. #}
<hide_results>always</hide_results>
<show_correct_answers>false</show_correct_answers>
<available>false</available>
</quiz>
