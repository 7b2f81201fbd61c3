"""The quantiles in which a peak is forecast."""

import numpy as np

QUANTILES = np.array([0.025, 0.1, 0.25, 0.5, 0.75, 0.9, 0.975])
MEDIAN = 3  # its place in QUANTILES
LIKELY = (1, 5)  # the places of the ends of the 80% range
