"""The sites. What they share is here; `practice/` and `classroom/` each hold one site."""
