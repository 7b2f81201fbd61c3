"""Peers, by two-layer clustering."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from waveatlas import analytics
from waveatlas.analytics import WaveAtlasError
from waveatlas.analytics.errors import quoted, setting
from waveatlas.analytics.options import join_list
from waveatlas.analytics.peers.options import LATEST, PeerOptions

from ..text.summary import Summary
from ..work.jobs import Job
from .method import PLACE, Method, Query, Section, Tab, Table

if TYPE_CHECKING:
    import pandas as pd

    from waveatlas.analytics import Peers
    from waveatlas.analytics.peers.comparison import Comparison


def _job(query: Query) -> Job["Peers"]:
    """The totals run to the query's date, unless the settings fix one."""
    from waveatlas.analytics.peers.analysis import cluster, is_slow
    from waveatlas.analytics.peers.facts import fetched_version
    from waveatlas.analytics.peers.selection import select

    dataset, options = query.dataset, query.options(PeerOptions)
    if options.totals_to in (LATEST, ""):
        options = options.changed(totals_to=str(query.date))
    return Job(
        "Finding peers",
        (dataset.fingerprint, fetched_version(), options),
        lambda progress: cluster(select(dataset, options), options, progress),
        lambda arrays: analytics.Peers(select(dataset, options), options, **arrays),
        slow=is_slow(len(dataset.places), options),
    )


def comparison_job(peers: "Peers", query: Query) -> Job["Comparison"]:
    from waveatlas.analytics.peers.comparison import Comparison, compare_layers

    return Job(
        "Comparing one layer with two",
        _job(query).inputs,
        lambda progress: dict(vars(compare_layers(peers, progress=progress))),
        lambda arrays: Comparison(**arrays),
        slow=True,
    )


def _position(peers: "Peers", row: int) -> int:
    if (position := peers.position(row)) is not None:
        return position
    name = peers.selection.dataset.places["name"][row]
    known = tuple(each.name for each in peers.selection.known_for(row))
    remedy = f" To include it, add: {setting('variables', join_list(known))}" if known else ""
    raise WaveAtlasError(f"{quoted(name)} is left out. {peers.selection.left_out[row]}.{remedy}")


def _groups(peers: "Peers", query: Query) -> "pd.DataFrame":
    """With `--place`, only that place and its peers, most alike first."""
    if query.place is None or PLACE.name not in query.flags:
        return peers.to_frame()
    position = _position(peers, query.place)
    return peers.to_frame().iloc[[position, *peers.peers_of(position)]]


def _notices(peers: "Peers", query: Query) -> Iterator[str]:
    from ..text.peers.summary import notices

    return notices(peers)


def _summary(peers: "Peers", query: Query) -> Summary:
    from ..text.peers.summary import groups_summary, place_summary

    return groups_summary(peers) if query.place is None else place_summary(peers, _position(peers, query.place))


PEERS: Method["Peers"] = Method(
    "peers",
    "Groups of similar places, by two-layer clustering.",
    (PeerOptions,),
    _job,
    tables=(
        Table("Each place’s group", _groups, download="peers", name="groups"),
        Table("Each group’s profile", lambda peers, _: peers.profile_frame(), "peer-profiles", "profiles"),
        Table("What is left out", lambda peers, _: peers.left_out_frame(), "peers-left-out", "left-out"),
        Table("Each cluster’s most typical", lambda peers, _: peers.representative_frame(), name="representatives"),
        Table("How far the five methods agree", lambda peers, _: peers.agreement_frame(), name="agreement"),
        Table(
            "One layer against two",
            lambda peers, query: query.run(comparison_job(peers, query)).to_frame(),
            name="comparison",
        ),
    ),
    summary=_summary,
    notices=_notices,
    flags=(PLACE,),
    tabs=(
        Tab("peers", "Peers", Section.COMPARE, "peers.page", ("peers", "peer-profiles", "peers-left-out"), PeerOptions),
    ),
)
