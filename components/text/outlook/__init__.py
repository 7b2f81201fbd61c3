"""Sentences about the outlook."""
