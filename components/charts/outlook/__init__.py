"""Figures of the outlook."""
