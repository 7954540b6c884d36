// The pages work without this script. It saves reloads; all reading, marking and fitting is done by the server.
"use strict";
{% include "html/ticks.js" %}

{% include "practice/reading.js" %}

{% include "practice/slider.js" %}

{% include "practice/question.js" %}

{% include "practice/mock.js" %}

// As for wide tables: the keyboard must be able to scroll a long answer.
function focusLongAnswers() {
  for (const answer of all(".solution strong")) if (answer.scrollWidth > answer.clientWidth) answer.tabIndex = 0;
}
focusLongAnswers();
for (const event of ["resize", "toggle"]) addEventListener(event, focusLongAnswers, true);
