<?xml version="1.0" encoding="UTF-8"?>
{# The quiz has no opening time yet, so it arrives hidden from students. #}
<module id="1" version="2022112800">
<modulename>quiz</modulename>
<sectionid>1</sectionid>
<sectionnumber>0</sectionnumber>
<idnumber></idnumber>
<added>0</added>
<score>0</score>
<indent>0</indent>
<visible>0</visible>
<visibleoncoursepage>1</visibleoncoursepage>
<visibleold>0</visibleold>
<groupmode>0</groupmode>
<groupingid>0</groupingid>
<completion>0</completion>
<completiongradeitemnumber>$@NULL@$</completiongradeitemnumber>
<completionview>0</completionview>
<completionexpected>0</completionexpected>
<availability>$@NULL@$</availability>
<showdescription>0</showdescription>
</module>
