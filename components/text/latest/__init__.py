"""Sentences about the newest week or month."""
