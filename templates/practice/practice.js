// What a question's page adds to the answer form. All marking and fitting is done by the server.
"use strict";
{% include "practice/slider.js" %}

{% include "practice/question.js" %}
