"""The web server and what it keeps between requests."""
