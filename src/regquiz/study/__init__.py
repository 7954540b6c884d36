"""Material for learning from, drawn from the same bank as exams: previews, revision sheets and Q&A."""
