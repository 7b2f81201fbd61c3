"""A few places’ curves on one chart, and one place’s strata beside each other."""
