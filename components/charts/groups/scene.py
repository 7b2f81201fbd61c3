"""What the charts of the groups are drawn from."""

from dataclasses import dataclass
from typing import Any

from waveatlas.analytics.groups.result import Analysis

from ...text.groups.sentences import Wording
from ..look import Look, place_link, text
from ..palette import Palette


@dataclass(frozen=True, eq=False)
class Scene:
    """An analysis in words, with the window and the place to highlight."""

    words: Wording
    window: int
    place: int | None
    look: Look

    @property
    def analysis(self) -> Analysis:
        return self.words.analysis

    @property
    def palette(self) -> Palette:
        return self.look.palette

    @property
    def narrow(self) -> bool:
        return self.look.narrow

    def link(self, place: int) -> str:
        return place_link(self.analysis.curves.dataset, place)

    def whose_dates(self) -> dict[str, Any]:
        """The title of an axis of windows, if its dates are only the reference's."""
        if not self.words.aligned:
            return {}
        title = f"Dates in {self.words.reference()}. Each {self.words.place} has its own."
        return {"title": {"text": text(title), "font": {"size": 12}, "standoff": 6}}
