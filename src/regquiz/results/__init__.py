"""Running a grading from end to end, and what it writes under results/."""
