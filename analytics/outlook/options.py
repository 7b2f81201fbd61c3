"""The settings of the outlook."""

from dataclasses import dataclass

from ..options import Options, option


@dataclass(frozen=True, kw_only=True)
class OutlookOptions(Options):
    metric: str = option("", "Metric", "Which of the data’s metrics to forecast. By default its first.")
    wave_floor: float = option(
        0.0,
        "Smallest wave",
        "What a wave must reach: per million people a week (a month in monthly data), or a share in per cent, or a "
        "level. 0 takes it from the data, up to 70 per million a week.",
        bounds=(0, 1_000_000),
    )
    seed: int = option(0, "Seed", "For the random numbers. The same seed gives the same result.", bounds=(0, 2**31 - 1))
