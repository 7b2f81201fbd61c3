"""From files and public sources to a dataset. Start at `loading`."""
