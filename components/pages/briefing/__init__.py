"""The briefing: one plain page, whether it is hosted, saved or part of a static site."""
