"""Figures of the groups."""
