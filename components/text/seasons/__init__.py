"""Sentences about seasons and their peaks."""
