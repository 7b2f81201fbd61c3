"""Read surveillance data and compare epidemics between places.

>>> from waveatlas.analytics import analyze, load
>>> table = analyze(load(), metric="deaths").to_frame()
>>> sorted(table["group"].dropna().unique().tolist())
[1, 2, 3]
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .compare.options import CompareOptions
from .errors import WaveAtlasError
from .groups.options import Settings
from .network.options import NetworkOptions
from .outlook.options import OutlookOptions
from .peers.options import PeerOptions
from .reading.options import ReadOptions
from .seasons.options import SeasonOptions

# The other names load on first use, so that `waveatlas --help` does not wait for pandas and numba.
if TYPE_CHECKING:
    from .compare.places import SideBySide as SideBySide
    from .compare.places import compare_places as compare_places
    from .compare.strata import Strata as Strata
    from .compare.strata import compare_strata as compare_strata
    from .dataset.calendar import Period as Period
    from .dataset.dataset import Dataset as Dataset
    from .dataset.measure import Measure as Measure
    from .groups.analysis import analyze as analyze
    from .groups.dtw import dtw_matrix as dtw_matrix
    from .groups.result import Analysis as Analysis
    from .latest.analysis import find_latest as find_latest
    from .latest.result import Latest as Latest
    from .network.analysis import build_network as build_network
    from .network.history import CommunityHistory as CommunityHistory
    from .network.history import community_history as community_history
    from .network.result import Network as Network
    from .outlook.hub.submission import hub_submission as hub_submission
    from .outlook.record import Record as Record
    from .outlook.record import backtest as backtest
    from .outlook.replay import forecast as forecast
    from .outlook.result import Outlook as Outlook
    from .peers.analysis import find_peers as find_peers
    from .peers.comparison import Comparison as Comparison
    from .peers.comparison import compare_layers as compare_layers
    from .peers.result import Peers as Peers
    from .reading.loading import load as load
    from .seasons.analysis import find_seasons as find_seasons
    from .seasons.peak.analysis import forecast_peaks as forecast_peaks
    from .seasons.peak.result import Peaks as Peaks
    from .seasons.record import ThresholdRecord as ThresholdRecord
    from .seasons.record import backtest_thresholds as backtest_thresholds
    from .seasons.result import Seasons as Seasons

_MODULES = {
    "load": ".reading.loading",
    "Dataset": ".dataset.dataset",
    "Measure": ".dataset.measure",
    "Period": ".dataset.calendar",
    "analyze": ".groups.analysis",
    "Analysis": ".groups.result",
    "dtw_matrix": ".groups.dtw",
    "forecast": ".outlook.replay",
    "Outlook": ".outlook.result",
    "backtest": ".outlook.record",
    "Record": ".outlook.record",
    "hub_submission": ".outlook.hub.submission",
    "find_peers": ".peers.analysis",
    "compare_layers": ".peers.comparison",
    "Comparison": ".peers.comparison",
    "Peers": ".peers.result",
    "build_network": ".network.analysis",
    "Network": ".network.result",
    "community_history": ".network.history",
    "CommunityHistory": ".network.history",
    "find_seasons": ".seasons.analysis",
    "Seasons": ".seasons.result",
    "forecast_peaks": ".seasons.peak.analysis",
    "Peaks": ".seasons.peak.result",
    "backtest_thresholds": ".seasons.record",
    "ThresholdRecord": ".seasons.record",
    "find_latest": ".latest.analysis",
    "Latest": ".latest.result",
    "compare_places": ".compare.places",
    "SideBySide": ".compare.places",
    "compare_strata": ".compare.strata",
    "Strata": ".compare.strata",
}
__all__ = [
    "CompareOptions",
    "NetworkOptions",
    "OutlookOptions",
    "PeerOptions",
    "ReadOptions",
    "SeasonOptions",
    "Settings",
    "WaveAtlasError",
]
__all__ += _MODULES


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_MODULES[name], __name__), name)


def __dir__() -> list[str]:
    return __all__
