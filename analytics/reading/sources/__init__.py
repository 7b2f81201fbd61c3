"""The public sources, and downloading them."""
