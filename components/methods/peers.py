"""Peers, by two-layer clustering."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from waveatlas import analytics
from waveatlas.analytics import WaveAtlasError
from waveatlas.analytics.errors import as_flag, quoted, setting
from waveatlas.analytics.options import join_list
from waveatlas.analytics.peers.options import PeerOptions

from ..text.summary import Summary
from ..work.jobs import Job
from .groups import GROUPS
from .method import PLACE, Method, Query, Section, Tab, Table

if TYPE_CHECKING:
    import pandas as pd

    from waveatlas.analytics import Peers
    from waveatlas.analytics.peers.comparison import Comparison
    from waveatlas.analytics.peers.recent import Recent


def _job(query: Query) -> Job["Peers"]:
    """The totals run to the query's date, unless the settings fix one."""
    from waveatlas.analytics.peers.analysis import is_slow
    from waveatlas.analytics.peers.facts import fetched_version

    dataset, options = query.dataset, query.options(PeerOptions)
    options = options.changed(totals_to=str(options.last_day(dataset.dates[0].item()) or query.date))
    return Job(
        "Finding peers",
        (dataset.fingerprint, fetched_version(), options),
        lambda progress: analytics.find_peers(dataset, options, progress=progress).arrays(),
        lambda arrays: analytics.Peers.from_arrays(dataset, options, arrays),
        slow=is_slow(len(dataset.places), options),
    )


def comparison_job(peers: "Peers", query: Query) -> Job["Comparison"]:
    from waveatlas.analytics.peers.comparison import Comparison, compare_layers

    return Job(
        "Comparing one layer with two",
        _job(query).inputs,
        lambda progress: compare_layers(peers, progress=progress).arrays(),
        Comparison.from_arrays,
        slow=True,
    )


def _position(peers: "Peers", row: int) -> int:
    if (position := peers.position(row)) is not None:
        return position
    name = peers.selection.dataset.places["name"][row]
    known = tuple(each.name for each in peers.selection.known_for(row))
    remedy = f" To include it, use {setting('variables', join_list(known))}" if known else ""
    raise WaveAtlasError(f"{quoted(name)} is left out. {peers.selection.left_out[row]}.{remedy}")


def _groups(peers: "Peers", query: Query) -> "pd.DataFrame":
    """With `--place`, only that place and its peers, most alike first."""
    if query.place is None or PLACE.name not in query.flags:
        return peers.to_frame()
    return peers.to_frame().iloc[peers.with_peers(_position(peers, query.place))]


def recent_of(peers: "Peers", position: int | None, query: Query) -> "Recent":
    """How a place and its peers have fared up to the query's date; with none, each group's most typical place."""
    from waveatlas.analytics.peers.recent import recent_levels

    typical = [profile.representative for profile in peers.profiles]
    rows = peers.selection.rows[typical if position is None else peers.with_peers(position)]
    return recent_levels(query.result(GROUPS).curves, rows, query.date)


def _recent_curves(peers: "Peers", query: Query) -> "pd.DataFrame":
    return recent_of(peers, peers.position(query.place), query).to_frame()


def _comparison(peers: "Peers", query: Query) -> "pd.DataFrame":
    return query.run(comparison_job(peers, query)).to_frame()


def _notices(peers: "Peers", query: Query) -> Iterator[str]:
    from ..text.peers.summary import notices

    return notices(peers)


def _summary(peers: "Peers", query: Query) -> Summary:
    from ..text.peers.summary import groups_summary, place_summary

    return groups_summary(peers) if query.place is None else place_summary(peers, _position(peers, query.place))


_TABLES: tuple[Table["Peers"], ...] = (
    Table("Each place’s group", _groups, download="peers", name="groups"),
    Table("Each group’s profile", lambda peers, _: peers.profile_frame(), "peer-profiles", "profiles"),
    Table("Recent curves of the chosen place and its peers", _recent_curves, download="peer-curves"),
    Table("What is left out", lambda peers, _: peers.left_out_frame(as_flag), "peers-left-out", "left-out"),
    Table(
        "Each cluster’s most typical",
        lambda peers, _: peers.representative_frame(),
        download="peer-representatives",
        name="representatives",
    ),
    Table("How far the five methods agree", lambda peers, _: peers.agreement_frame(), "peer-agreement", "agreement"),
    Table("One layer against two", _comparison, "peer-layers", "comparison"),
)
PEERS: Method["Peers"] = Method(
    "peers",
    "Groups of similar places, by two-layer clustering.",
    (PeerOptions,),
    _job,
    tables=_TABLES,
    summary=_summary,
    notices=_notices,
    uses_repairs=lambda query: False,
    flags=(PLACE,),
    tabs=(Tab("peers", "Peers", Section.COMPARE, "peers.page", tuple(each.download for each in _TABLES), PeerOptions),),
)
