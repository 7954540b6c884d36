"""Frozen questions to HTML, Markdown and PDF, through the templates."""
