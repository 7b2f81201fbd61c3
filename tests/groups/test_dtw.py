from itertools import combinations

import dtw as dtw_python
import numpy as np
import pytest
from dtaidistance import dtw as dtaidistance
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from waveatlas.analytics import WaveAtlasError, dtw_matrix
from waveatlas.analytics.groups.dtw import dtw_to, warping_path

curves = arrays(float, array_shapes(min_dims=2, max_dims=2, min_side=2, max_side=14), elements=st.floats(-1e6, 1e6))


@pytest.mark.parametrize("shape", [(2, 1), (3, 2), (8, 5), (9, 6), (12, 7), (34, 21), (5, 60)])
def test_the_papers_variant_matches_dtw_python(shape):
    series = np.random.default_rng(0).normal(size=shape)
    expected = [
        dtw_python.dtw(a[:, None], b[:, None], step_pattern="symmetric2", distance_only=True).distance
        for a, b in combinations(series, 2)
    ]
    np.testing.assert_allclose(dtw_matrix(series), expected, rtol=1e-12)


@given(curves)
def test_the_other_variant_matches_dtaidistance(series):
    expected = [dtaidistance.distance(a, b) for a, b in combinations(series, 2)]
    np.testing.assert_allclose(dtw_matrix(series, variant="dtaidistance"), expected, rtol=1e-12, atol=1e-100)


@given(curves)
def test_distance_is_symmetric_and_zero_to_itself(series):
    assert dtw_to(series[0], series)[0] == 0
    assert dtw_matrix(series[:2])[0] == pytest.approx(dtw_matrix(series[1::-1])[0])
    np.testing.assert_array_equal(dtw_to(series[0], series[1:]), dtw_matrix(series)[: len(series) - 1])


def test_memory_layout_does_not_matter_and_tiny_inputs_work():
    series = np.arange(120).reshape(10, 12) ** 2 % 17
    np.testing.assert_array_equal(dtw_matrix(series.T[::2]), dtw_matrix(series.T[::2].tolist()))
    assert dtw_matrix(np.ones((1, 5))).shape == dtw_matrix(np.ones((0, 5))).shape == (0,)


@pytest.mark.parametrize("series", [[1, 2], [[1, np.nan], [1, 2]], [[1], [1, 2]], [[], []], [["a"]]])
def test_bad_input_is_refused(series):
    with pytest.raises(WaveAtlasError, match="DTW needs"):
        dtw_matrix(series)


def test_the_warping_path_matches_shifted_peaks():
    path = warping_path(np.array([0.0, 9, 0, 0, 0]), np.array([0.0, 0, 0, 9, 0]))
    assert (path[0], path[-1]) == ((0, 0), (4, 4))
    assert (1, 3) in path
