"""The settings of the groups, and their presets."""

from collections.abc import Mapping
from dataclasses import dataclass

from ..options import Options, option

FIRST_RECORDS = {"first-case": "cases", "first-death": "deaths"}  # the metric that each alignment needs
CONTINENTS = ("Africa", "Asia", "Europe", "North America", "Oceania", "South America")


@dataclass(frozen=True, kw_only=True)
class Settings(Options):
    """How places are compared. The defaults are the `standard` preset."""

    metric: str = option("", "Metric", "Which of the data’s metrics to compare. By default its first.")
    window: int = option(
        21,
        "Window, days",
        "How long a stretch of the curves is compared. In monthly data, under 46 means three months.",
        bounds=(3, 366),
    )
    step: int = option(7, "Step, days", "How far each window moves on from the last.", bounds=(1, 366))
    groups: int = option(3, "Groups", "How many groups the places are sorted into.", bounds=(2, 6))
    grouping: str = option(
        "steady",
        "Groups from the tree",
        "Sort its small branches by level and avoid needless moves, or cut each window’s tree afresh.",
        choices={"steady": "Steady", "cut": "A plain cut, as in the paper"},
    )
    min_share: int = option(
        5,
        "Smallest group, %",
        "No group holds a smaller share of the places. In a plain cut, smaller branches are marked as outliers.",
        bounds=(0, 15),
    )
    smoothing: int = option(7, "Smoothing, days", "Length of the trailing mean; 1 is none.", bounds=(1, 28))
    clean: bool = option(True, "Repair the counts", "Repair corrections, backlogs, batched reports and silences.")
    scale: str = option(
        "log",
        "Scale",
        "What is compared. Shape needs no population.",
        choices={
            "log": "Logarithm of the level",
            "linear": "The level itself",
            "shape": "Shape only: share of own peak",
        },
    )
    linkage: str = option(
        "average",
        "Linkage",
        "How the distance between two branches of the tree is measured.",
        choices={"average": "Average", "complete": "Complete", "weighted": "Weighted", "single": "Single"},
    )
    dtw: str = option(
        "paper",
        "Distance",
        "The variant of dynamic time warping (DTW).",
        choices={"paper": "The paper’s DTW", "dtaidistance": "dtaidistance’s DTW"},
    )
    align: str = option(
        "calendar",
        "Line up curves by",
        "Compare the same dates, or the same number of days since each place’s first record.",
        choices={
            "calendar": "Calendar date",
            "first-record": "First record of the metric",
            "first-case": "First case",
            "first-death": "First death",
        },
    )
    reference: str = option("", "Reference", "When lined up on a first record: the place whose dates name the windows.")
    earlier_only: bool = option(
        False,
        "Only those that started earlier",
        "The paper’s filter: leave out places whose first record came after the reference’s.",
    )
    continent: str = option(
        "", "Continent", "Compare within one continent.", choices={name: name for name in CONTINENTS}
    )
    places: tuple[str, ...] = option((), "Only these places", "Codes or names. By default all.")

    @property
    def is_steady(self) -> bool:
        return self.grouping == "steady"

    @classmethod
    def presets(cls) -> Mapping[str, "Settings"]:
        """
        >>> Settings.from_preset("rios2021", metric="deaths").step
        6
        """
        return _PRESETS


_PRESETS = {
    "standard": Settings(),
    "rios2021": Settings(
        step=6,
        grouping="cut",
        min_share=0,
        smoothing=1,
        clean=False,
        scale="linear",
        align="first-record",
        reference="BRA",
        earlier_only=True,
        places=(
            *("ARG", "BEL", "BRA", "CAN", "CHN", "COL", "DEU", "ESP", "FRA"),
            *("GBR", "IND", "IRN", "ITA", "MEX", "RUS", "TUR", "USA"),
        ),
    ),
}
