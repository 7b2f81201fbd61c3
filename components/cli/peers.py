"""The `peers` command."""

import shlex
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from waveatlas.analytics import WaveAtlasError
from waveatlas.analytics.errors import quoted
from waveatlas.analytics.options import join_list
from waveatlas.analytics.peers.options import LATEST, PeerOptions

from .flags import chosen, data_flags, data_request, option_flags, output_flag

TABLES = ("groups", "profiles", "left-out", "representatives", "agreement", "comparison")


@click.command()
@data_flags
@option_flags(PeerOptions)
@click.option("--place", metavar="NAME", help="Keep only this place and its peers, most alike first.")
@click.option(
    "--table",
    type=click.Choice(TABLES),
    default="groups",
    show_default=True,
    help="Each place’s group, each group’s profile, what is left out, or one of the paper’s tables.",
)
@output_flag
def peers(place: str | None, table: str, output: Path | None, **flags: Any) -> None:
    """Groups of similar places, by two-layer clustering."""
    from waveatlas.analytics.peers.analysis import find_peers
    from waveatlas.analytics.peers.comparison import compare_layers

    from . import peers_terminal, terminal

    if place and table != "groups":
        raise WaveAtlasError(f"--place chooses among the groups, so it does not go with --table {table}.")
    options = chosen(PeerOptions, flags, totals_to=LATEST)
    dataset = terminal.load(data_request(flags), output)
    row = dataset.find(place) if place else None
    if place and row is None:
        raise WaveAtlasError(f"The data has no place called {quoted(place)}. Use a name from the data or an ISO code.")

    with terminal.progress_bars() as report:
        found = find_peers(dataset, options, progress=lambda done, total: report("Runs", done, total))
        frames: dict[str, Callable[[], Any]] = {
            "groups": found.to_frame,
            "profiles": found.profile_frame,
            "left-out": found.left_out_frame,
            "representatives": found.representative_frame,
            "agreement": found.agreement_frame,
            "comparison": lambda: compare_layers(found, progress=lambda *done: report("Layouts", *done)).to_frame(),
        }
        frame = frames[table]()
    peers_terminal.show_notices(found)
    if table != "groups":
        terminal.deliver(frame, output, lambda: peers_terminal.show_frame(table, frame))
    elif row is None:
        terminal.deliver(frame, output, lambda: peers_terminal.show_groups(found))
    elif (position := found.position(row)) is None:
        name, known = dataset.places["name"][row], tuple(each.name for each in found.selection.known_for(row))
        remedy = f" To include it, add: --variables {shlex.quote(join_list(known))}" * bool(known)
        raise WaveAtlasError(f"{quoted(name)} is left out. {found.selection.left_out[row]}.{remedy}")
    else:
        kept = frame.iloc[[position, *found.peers_of(position)]]
        terminal.deliver(kept, output, lambda: peers_terminal.show_peers(found, position))
