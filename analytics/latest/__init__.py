"""The newest week or month of every place, against the one before."""
