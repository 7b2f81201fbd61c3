"""Curves side by side."""
