"""Sentences about the groups."""
