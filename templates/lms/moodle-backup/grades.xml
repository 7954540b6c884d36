<?xml version="1.0" encoding="UTF-8"?>
{# The grade is hidden, as the marks in the quiz are. Saving a closing time makes Moodle show it from then. #}
<activity_gradebook>
<grade_items>
<grade_item id="1">
<categoryid>$@NULL@$</categoryid>
<itemname>{{ quiz.settings.title[:250] }}</itemname>
<itemtype>mod</itemtype>
<itemmodule>quiz</itemmodule>
<iteminstance>1</iteminstance>
<itemnumber>0</itemnumber>
<idnumber></idnumber>
<calculation>$@NULL@$</calculation>
<gradetype>1</gradetype>
<grademax>{{ quiz.marks | points }}</grademax>
<grademin>0</grademin>
<scaleid>$@NULL@$</scaleid>
<outcomeid>$@NULL@$</outcomeid>
<sortorder>1</sortorder>
<hidden>1</hidden>
<locked>0</locked>
<locktime>0</locktime>
<timecreated>0</timecreated>
<timemodified>0</timemodified>
</grade_item>
</grade_items>
</activity_gradebook>
