"""Words for curves side by side."""
