"""What changed in the newest week or month."""

from typing import Any

from ..dataset.dataset import Dataset
from ..seasons.analysis import find_seasons
from ..seasons.options import SeasonOptions
from .result import Latest


def find_latest(dataset: Dataset, options: SeasonOptions | None = None, **keywords: Any) -> Latest:
    """Each place's newest period against the one before: growth, trend, intensity, and what is odd about it.

    Args:
        dataset: From `load`. Daily data is added up to weeks. For an earlier date, pass `dataset.as_of(date)`.
        options: The settings of the intensity. By default the standard ones.
        **keywords: Changes to them, such as `metric="deaths"`.
    """
    return Latest(find_seasons(dataset, options, **keywords))
