"""The pages of the data and its upload."""
