"""From an exam file and a roster to a folder of papers."""
