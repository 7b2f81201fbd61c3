"""The settings of the similarity network, and the paper's preset."""

import datetime as dt
from collections.abc import Mapping
from dataclasses import dataclass

from ..fixed_dates import LATEST, fixed_date
from ..options import Options, option

PAPER_DATE = dt.date(2020, 5, 31)
MOST_COMMUNITIES = 20  # More cannot be told apart on a page.
DETECTIONS = {"absolute": "Absolute spectral", "normalised": "Normalised spectral", "louvain": "Louvain"}


@dataclass(frozen=True, kw_only=True)
class NetworkOptions(Options):
    """How places are linked, and how communities are found. The defaults are the `standard` preset."""

    metric: str = option(
        "", "Metric", "The metric that leads: its first record starts a place’s curves. By default the data’s first."
    )
    curves: tuple[str, ...] = option(
        (),
        "Other metrics",
        "The metrics to compare beside it. By default cases, deaths, recoveries and tests go together.",
    )
    recipe: str = option(
        "standard",
        "Recipe",
        "Compare the shapes and rates of repaired counts, or raw counts as the paper does.",
        choices={"standard": "Shapes and rates", "paper": "The paper’s: raw counts"},
    )
    until: str = option(
        LATEST, "Compare up to", "A date such as 2020-05-31, or latest to follow the data’s date.", fixes_date=True
    )
    sigma: float = option(
        0.0, "Width, σ", "The distance at which similarity falls to 0.61. 0 takes it from the data.", bounds=(0, 1000)
    )
    epsilon: float = option(
        0.0, "Threshold, ε", "Places more similar than this are linked. 0 takes it from the data.", bounds=(0, 1)
    )
    detection: str = option("absolute", "Method", "How communities are found.", choices=DETECTIONS)
    communities: int = option(
        0, "Communities, k", "How many the spectral methods look for. 0 finds out.", bounds=(0, MOST_COMMUNITIES)
    )
    seed: int = option(0, "Seed", "Starts the random numbers of k-means and Louvain.", bounds=(0, 2**31 - 1))

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "until", str(self.until or LATEST))

    def last_day(self, data_starts: dt.date) -> dt.date | None:
        """The date of `until`, or None if it follows the data."""
        return fixed_date("until", self.until, paper=PAPER_DATE, data_starts=data_starts)

    @classmethod
    def presets(cls) -> Mapping[str, "NetworkOptions"]:
        return {"standard": cls(), "elmouden2020": cls(recipe="paper", until=str(PAPER_DATE))}
