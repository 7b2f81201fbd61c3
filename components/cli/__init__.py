"""The `waveatlas` command."""
