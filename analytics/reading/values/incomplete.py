"""How many of the newest periods are still being reported."""

from ...dataset.calendar import Period
from ...dataset.dataset import Note
from ...errors import setting
from ...phrases import counted
from ..columns.vocabulary import english, has
from ..options import UNSAID, ReadOptions
from .blocks import Block, Grid

# By what dates a count: the words for it, and the days until most such counts are in.
_DELAYS = {
    "specimen": (r"(specimen|sample|sampling|collection|swab)( \w+)? date|date( \w+)? (specimen|sample|collect\w*)", 5),
    "onset": (r"onset|symptoms?", 7),
    "death": (r"death date|date( of)? deaths?|deaths date", 14),
}


def incomplete_periods(
    grid: Grid, block: Block, period: Period, options: ReadOptions, *, part_filled: bool
) -> tuple[int | None, list[Note]]:
    """None if nothing says. `part_filled` is whether the data stops within the last period."""
    if options.incomplete != UNSAID:
        return options.incomplete, []
    if not block.meaning.is_events:  # A share or a level is less sure for late reports, but not lower.
        return None, []
    header = english(block.column.header)
    texts = [english(" ".join(grid.layout.date)), header.partition(" by ")[2]]
    for event, (pattern, days) in _DELAYS.items():
        if any(has(pattern, text) for text in texts):
            periods = period.nearest_to(days)
            if part_filled and period.days <= days:
                periods += 1
            newest = f"{period.noun} is" if periods == 1 else f"{counted(periods, period.noun)} are"
            text = (
                f"Counts by date of {event} come in late, so the newest {newest} guessed to be incomplete. "
                f"Set how many with {setting('incomplete')}."
            )
            return periods, [Note("attention", grid.name, text)]
    if part_filled:
        return 1, [
            Note("understood", grid.name, f"The data stops within the newest {period.noun}, so that is incomplete")
        ]
    return None, []
