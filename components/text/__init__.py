"""Sentences from results: plain text, with no HTML, colours or jobs."""
