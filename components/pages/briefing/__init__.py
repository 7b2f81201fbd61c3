"""The pages of the briefing."""
