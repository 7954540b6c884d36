<?xml version="1.0" encoding="UTF-8"?>
<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">
<assessment ident="{{ quiz.identifier }}" title="{{ quiz.settings.title[:250] }}">
<section ident="root_section">
{% for group in quiz.groups %}
<section ident="{{ quiz.identifier }}_q{{ loop.index }}" title="{{ group.title[:250] }}">
<selection_ordering><selection><selection_number>1</selection_number>
<selection_extension><points_per_item>{{ group.marks | points }}</points_per_item></selection_extension>
</selection></selection_ordering>
{% for item in items(loop.index0) %}{{ item | safe }}{% endfor %}
</section>
{% endfor %}
</section>
</assessment>
</questestinterop>
