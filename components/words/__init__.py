"""The plain words for each result, shared by pages, figures and the terminal."""
