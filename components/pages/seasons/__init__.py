"""The Season page, and the map’s intensity layer."""
