"""What can be wrong with a reported value."""

from ..phrases import Labelled


class Flag(Labelled):
    """Why a cleaned value differs from the reported one, or should be read with care."""

    NONE = 0
    NEGATIVE = 1
    BACKLOG = 2
    BATCHED = 3
    ESTIMATED = 4
    NOT_REPORTING = 5
    ENDED = 6
    MISSING = 7
    SUPPRESSED = 8
    INCOMPLETE = 9
    UNUSUAL = 10
    IMPOSSIBLE = 11
