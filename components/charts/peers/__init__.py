"""Figures of peers."""
