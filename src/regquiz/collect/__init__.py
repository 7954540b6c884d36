"""Rosters and submissions, read from whatever a platform or a spreadsheet produced."""
