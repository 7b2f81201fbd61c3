"""Sentences about peers."""
