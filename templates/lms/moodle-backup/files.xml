<?xml version="1.0" encoding="UTF-8"?>
<files>
{% for file in files %}
<file id="{{ loop.index }}"><contenthash>{{ file.digest }}</contenthash><contextid>3</contextid><component>{{ "qtype_essay" if file.area == "graderinfo" else "question" }}</component><filearea>{{ file.area }}</filearea><itemid>{{ file.question }}</itemid><filepath>/</filepath><filename>{{ file.name }}</filename><userid>$@NULL@$</userid><filesize>{{ file.size }}</filesize><mimetype>$@NULL@$</mimetype><status>0</status><timecreated>0</timecreated><timemodified>0</timemodified><source>$@NULL@$</source><author>$@NULL@$</author><license>$@NULL@$</license><sortorder>0</sortorder><repositorytype>$@NULL@$</repositorytype><repositoryid>$@NULL@$</repositoryid><reference>$@NULL@$</reference></file>
{% endfor %}
</files>
