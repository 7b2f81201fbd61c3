"""From a dataset to groups and transition indices, after Rios et al. (2021)."""
