"""Plotly figures from results, with no server.

>>> from waveatlas.analytics import analyze, load
>>> from waveatlas.components import charts
>>> charts.medoids(analyze(load()), place="Spain", date="2020-04-15").layout.title.text
'What each group’s curve looks like in the 3 weeks to 13 April 2020'
"""

import sys
from importlib import import_module
from types import ModuleType
from typing import Any

# Each subject's charts load on first use, so that the command line does not wait for plotly.
_CHARTS = {
    "groups": ("choropleth", "medoids", "ribbons", "dendrogram", "curve", "silhouette"),
    "outlook": ("fan", "analogues", "error_over_time", "error_by_place", "reliability"),
    "peers": ("peers", "peers_map"),
    "network": ("network", "network_map"),
    "seasons": ("season", "onset_map", "intensity_heatmap"),
    "compare": ("side_by_side", "small_multiples"),
}
__all__ = [name for names in _CHARTS.values() for name in names]


class _Charts(ModuleType):
    def __getattr__(self, name: str) -> Any:
        for subject, names in _CHARTS.items():
            if name in names:
                return getattr(import_module(f".{subject}.public", __name__), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __setattr__(self, name: str, value: object) -> None:
        """Importing the folder `peers` or `network` would put it in the place of the chart of that name."""
        if not (name in __all__ and isinstance(value, ModuleType)):
            super().__setattr__(name, value)

    def __dir__(self) -> list[str]:
        return __all__


sys.modules[__name__].__class__ = _Charts
