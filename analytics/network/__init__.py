"""Which epidemics have run alike: a graph of similar places, and its communities (El Mouden et al. 2020)."""
