"""The forecast of the peak of a season, and its track record."""
