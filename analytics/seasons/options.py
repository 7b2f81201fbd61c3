"""The settings of the Season method."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from ..errors import WaveAtlasError, quoted, setting
from ..options import Options, option

_MONTHS_IN_ENGLISH = "january february march april may june july august september october november december"
MONTHS = _MONTHS_IN_ENGLISH.split()


@dataclass(frozen=True)
class SeasonOptions(Options):
    metric: str = option("", "Metric", "Which of the data’s metrics. By default the first.")
    thresholds: str = option(
        "calibrated",
        "Thresholds",
        "How the thresholds are set. The published method takes weeks 40 to 20 and keeps every complete season.",
        choices={"calibrated": "From each season’s peak", "mem": "Moving Epidemic Method, as published"},
    )
    season_start: str = option(
        "auto",
        "Seasons start in",
        "The month in which every place’s season starts. Naming one also skips the test for a yearly pattern.",
        choices={"auto": "Each place’s quietest month"} | {month: month.title() for month in MONTHS},
    )
    skip_seasons: tuple[str, ...] = option(
        (), "Seasons to leave out", "Seasons not to learn from, by the year in which they start: 2020 or 2020/21."
    )

    @classmethod
    def presets(cls) -> Mapping[str, Self]:
        return {"standard": cls(), "mem": cls(thresholds="mem")}

    @property
    def published(self) -> bool:
        """Whether the Moving Epidemic Method is followed to the letter."""
        return self.thresholds == "mem"

    @property
    def skipped_years(self) -> list[int]:
        return [int(season[:4]) for season in self.skip_seasons]

    def __post_init__(self) -> None:
        super().__post_init__()
        for season in self.skip_seasons:
            if not re.fullmatch(r"[0-9]{4}([/-][0-9]{2,4})?", str(season)):
                raise WaveAtlasError(f"Name a season to leave out as 2020 or 2020/21, not {quoted(season)}.")
        object.__setattr__(self, "skip_seasons", tuple(map(str, self.skip_seasons)))
        if self.published and self.season_start != "auto":
            raise WaveAtlasError(
                f"The published method’s seasons start in week 40. Leave out {setting('season_start')}."
            )
