"""Getting started: a course folder, a new question, and the demo."""
