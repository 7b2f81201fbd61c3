"""The faults of surveillance data, and their repairs."""
