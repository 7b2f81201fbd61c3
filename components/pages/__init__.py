"""The pages of the dashboard and their callbacks."""
