// The pages work without this script. All reading and marking is done by the server.
"use strict";
{% include "html/ticks.js" %}

{% include "html/boxes.js" %}

{% include "web/asking.js" %}

{% include "web/reading.js" %}

{% include "web/saving.js" %}

{% include "web/sitting.js" %}
