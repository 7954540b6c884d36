"""Drawn questions and built exams as plain data. Everything after drawing reads these and nothing else."""
