"""Report the parts of a long piece of work as one rising fraction."""

from ..progress import Progress

STEPS = 1000


def stage(progress: Progress, start: float, stop: float) -> Progress:
    """Report a part of the work as the stretch from `start` to `stop` of the whole."""
    return lambda done, total: progress(round(STEPS * (start + (stop - start) * done / total)), STEPS)
