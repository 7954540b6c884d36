// The pages work without this script. It saves reloads; all reading, marking and fitting is done by the server.
"use strict";
{% include "html/ticks.js" %}

{% include "practice/reading.js" %}

{% include "practice/slider.js" %}

{% include "practice/question.js" %}

{% include "practice/mock.js" %}
