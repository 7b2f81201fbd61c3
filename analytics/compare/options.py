"""The settings of Side by side."""

from dataclasses import dataclass

from ..options import Options, option

MOST_PLACES = 8  # More lines cannot be told apart.
METRICS = "metric"  # the `split` that sets the metrics beside each other


@dataclass(frozen=True)
class CompareOptions(Options):
    metric: str = option("", "Metric", "Which of the data’s metrics. By default the first.")
    lines: tuple[str, ...] = option((), "Lines", f"Up to {MOST_PLACES} places whose curves are drawn.")
    line_up: str = option(
        "date", "Line up by", "What the curves are lined up on.", choices={"date": "By date", "onset": "From onset"}
    )
    axis: str = option("linear", "Axis", "The charts’ scale.", choices={"linear": "Linear", "log": "Log"})
    span: str = option(
        "recent",
        "Span",
        "How far back the curves go. Recent is a year of weeks, or three years of months.",
        choices={"recent": "Recent", "all": "All"},
    )
    split: str = option(
        "",
        "Split by",
        f"The switch, such as age, whose values are shown for one place; or “{METRICS}” for the metrics.",
    )
