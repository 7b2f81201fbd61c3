"""Read surveillance data and compare epidemics between places.

>>> from waveatlas.analytics import Settings, analyze, load
>>> table = analyze(load(), Settings(metric="deaths")).to_frame()
>>> sorted(table["group"].dropna().unique().tolist())
[1, 2, 3]
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import WaveAtlasError
from .outlook.options import OutlookOptions
from .settings import ReadOptions, Settings

if TYPE_CHECKING:
    from .data.dataset import Dataset
    from .data.reader import load
    from .groups.analysis import analyze
    from .groups.dtw import dtw_matrix
    from .groups.result import Analysis
    from .outlook.record import Record, backtest
    from .outlook.replay import forecast
    from .outlook.result import Outlook

__all__ = [
    "Analysis",
    "Dataset",
    "Outlook",
    "OutlookOptions",
    "ReadOptions",
    "Record",
    "Settings",
    "WaveAtlasError",
    "analyze",
    "backtest",
    "dtw_matrix",
    "forecast",
    "load",
]

# These load on first use, so that `waveatlas --help` does not wait for pandas and numba.
_MODULES = {
    "Analysis": ".groups.result",
    "Dataset": ".data.dataset",
    "analyze": ".groups.analysis",
    "dtw_matrix": ".groups.dtw",
    "load": ".data.reader",
    "Outlook": ".outlook.result",
    "Record": ".outlook.record",
    "backtest": ".outlook.record",
    "forecast": ".outlook.replay",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_MODULES[name], __name__), name)
