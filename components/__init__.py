"""Figures, pages, the server and the command line."""
