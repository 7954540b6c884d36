<?xml version="1.0" encoding="UTF-8"?>
<manifest xmlns="http://www.imsglobal.org/xsd/imscp_v1p1" identifier="{{ quiz.identifier }}_manifest">
<metadata><schema>QTIv2.1 Package</schema><schemaversion>1.0.0</schemaversion></metadata>
<organizations/>
<resources>
<resource identifier="{{ quiz.identifier }}" type="imsqti_test_xmlv2p1" href="test.xml">
<file href="test.xml"/>
{% for items in members %}
{% for identifier in items %}
<dependency identifierref="{{ identifier }}"/>
{% endfor %}
{% endfor %}
</resource>
{% for items in members %}
{% for identifier, files in items.items() %}
<resource identifier="{{ identifier }}" type="imsqti_item_xmlv2p1" href="{{ identifier }}.xml"><file href="{{ identifier }}.xml"/>{% for name in files %}<file href="media/{{ name }}"/>{% endfor %}</resource>
{% endfor %}
{% endfor %}
</resources>
</manifest>
