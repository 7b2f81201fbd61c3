"""Each place against its own earlier seasons: thresholds, onset, who is ahead, and the peak."""
