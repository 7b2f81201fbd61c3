"""The words of the briefing."""
