"""Read surveillance data and compare epidemics between places.

>>> from waveatlas.analytics import Settings, analyze, load
>>> table = analyze(load(), Settings(metric="deaths")).to_frame()
>>> sorted(table["group"].dropna().unique().tolist())
[1, 2, 3]
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import WaveAtlasError
from .groups.options import Settings
from .network.options import NetworkOptions
from .outlook.options import OutlookOptions
from .peers.options import PeerOptions
from .reading.options import ReadOptions

if TYPE_CHECKING:
    from .dataset.dataset import Dataset
    from .groups.analysis import analyze
    from .groups.dtw import dtw_matrix
    from .groups.result import Analysis
    from .network.analysis import build_network
    from .network.result import Network
    from .outlook.record import Record, backtest
    from .outlook.replay import forecast
    from .outlook.result import Outlook
    from .peers.analysis import find_peers
    from .peers.comparison import compare_layers
    from .peers.result import Peers
    from .reading.loading import load

__all__ = [
    "Analysis",
    "Dataset",
    "Network",
    "NetworkOptions",
    "Outlook",
    "OutlookOptions",
    "PeerOptions",
    "Peers",
    "ReadOptions",
    "Record",
    "Settings",
    "WaveAtlasError",
    "analyze",
    "backtest",
    "build_network",
    "compare_layers",
    "dtw_matrix",
    "find_peers",
    "forecast",
    "load",
]

# These load on first use, so that `waveatlas --help` does not wait for pandas and numba.
_MODULES = {
    "Analysis": ".groups.result",
    "Dataset": ".dataset.dataset",
    "analyze": ".groups.analysis",
    "dtw_matrix": ".groups.dtw",
    "load": ".reading.loading",
    "Network": ".network.result",
    "build_network": ".network.analysis",
    "Peers": ".peers.result",
    "compare_layers": ".peers.comparison",
    "find_peers": ".peers.analysis",
    "Outlook": ".outlook.result",
    "Record": ".outlook.record",
    "backtest": ".outlook.record",
    "forecast": ".outlook.replay",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_MODULES[name], __name__), name)
