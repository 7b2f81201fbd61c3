"""The models that read where a place is in its season, and that also learn from related data."""
