"""Heavy work: what it is, and how it is queued, shared between servers and kept."""
