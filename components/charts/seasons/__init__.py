"""Charts of seasons."""
