"""The settings of the two-layer clustering, and its presets."""

import datetime as dt
from collections.abc import Mapping
from dataclasses import dataclass

from ..fixed_dates import LATEST, fixed_date
from ..options import Options, option

PAPER_DATE = dt.date(2020, 6, 23)
EMBEDDINGS = {"som": "Self-organising map", "tsne": "t-SNE"}
PAPER_VARIABLES = ("population", "area", "gdp", "gdp-ppp", "cases", "recoveries", "deaths")


@dataclass(frozen=True, kw_only=True)
class PeerOptions(Options):
    """How peers are found. The defaults are the `standard` preset."""

    metric: str = option("", "Metric", "The metric that places are compared on. By default the data’s first.")
    variables: tuple[str, ...] = option(
        (),
        "Compare on",
        "Any of population, area, gdp, gdp-ppp, the data’s metrics and your own columns. "
        "By default, those that are known for enough places.",
    )
    totals_to: str = option(
        LATEST, "Count up to", "A date such as 2020-06-23, or latest to follow the data’s date.", fixes_date=True
    )
    scaling: str = option(
        "per-person",
        "Scaling",
        "How the variables are made comparable.",
        choices={
            "per-person": "Per person, on a log scale",
            "totals": "Totals, standardised",
            "none": "Totals as they are",
        },
    )
    peer_groups: int = option(
        0, "Groups", "How many groups to look for. 0 is ten, or fewer for under 40 places.", bounds=(0, 12)
    )
    embedding: str = option("som", "Layout", "How the second layer lays places out in 2-D.", choices=EMBEDDINGS)
    runs: int = option(
        0,
        "Runs",
        "How many runs vote on the groups. 0 is 100, or up to 10 with t-SNE; 1 is the paper’s single run.",
        bounds=(0, 300),
    )
    seed: int = option(0, "Seed", "Starts the random numbers of the runs.", bounds=(0, 2**31 - 1))

    def last_day(self, data_starts: dt.date) -> dt.date | None:
        """The date of `totals_to`, or None if it follows the data."""
        return fixed_date("totals_to", self.totals_to, paper=PAPER_DATE, data_starts=data_starts)

    @classmethod
    def presets(cls) -> Mapping[str, "PeerOptions"]:
        """
        >>> PeerOptions.from_preset("riofrio2021").totals_to
        '2020-06-23'
        """
        return _PRESETS


_PRESETS = {
    "standard": PeerOptions(),
    "riofrio2021": PeerOptions(
        variables=PAPER_VARIABLES, totals_to=str(PAPER_DATE), scaling="totals", peer_groups=10, runs=1
    ),
}
