"""From files to a dataset: reading, cleaning, fetching and storing."""
