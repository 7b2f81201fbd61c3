"""Which place each row belongs to, and what is known about it."""
