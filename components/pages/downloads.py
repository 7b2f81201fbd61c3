"""The tables behind the atlas's own pages."""

from collections.abc import Callable

import pandas as pd

from waveatlas.analytics import Outlook, WaveAtlasError
from waveatlas.analytics.data.report import counts_table

from ..view import View
from ..words.outlook import prospects_of

Table = Callable[[View], pd.DataFrame]


def _counts(view: View) -> pd.DataFrame:
    """The chosen place's, or with none chosen, everyone's."""
    table = counts_table(view.entry.dataset, view.words.metric)
    return table if view.place is None else table[table["place"] == view.words.names[view.place]]


def _of_outlook(table: Callable[..., pd.DataFrame]) -> Table:
    def on_the_date(view: View) -> pd.DataFrame:
        prospects = prospects_of(view)
        return table(prospects.outlook, origin=prospects.origin)

    return on_the_date


def tree_file(view: View) -> bytes:
    if not view.analysis.group[view.window].any():
        raise WaveAtlasError(f"There is no tree: no {view.words.place} can be compared on this date.")
    return view.analysis.newick(view.window).encode()


TABLES: dict[str, Table] = {
    "groups": lambda view: view.analysis.to_frame(only=view.window),
    "all-windows": lambda view: view.analysis.to_frame(),
    "counts": _counts,
    "outlook": _of_outlook(Outlook.summary),
    "forecasts": _of_outlook(Outlook.to_frame),
    "hubverse": _of_outlook(Outlook.to_hubverse),
}


def named(*names: str) -> dict[str, Table]:
    return {name: TABLES[name] for name in names}
