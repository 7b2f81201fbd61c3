"""The pages of the newest period."""
