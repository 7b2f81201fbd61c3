"""What the `peers` command shows a person."""

import pandas as pd

from waveatlas.analytics.peers.result import Peers

from ..words.formats import chance, sentence
from ..words.peers import PeerWords, amount
from .terminal import MORE, say, show_table

_MOST_ROWS = 30


def show_notices(peers: Peers) -> None:
    words = PeerWords(peers)
    say(f"{words.basis()} {words.method()}")
    for unused in peers.selection.unused:
        say(f"Variable left out: {unused.name}. {unused.reason}")
    for reason, names in words.left_out().items():
        say(f"{reason}, so left out: {names}.")


def show_groups(peers: Peers) -> None:
    words = PeerWords(peers)
    show_table(
        words.headline(),
        ["Group", sentence(words.places), "They have", "Most typical", "Largest", "Firmness"],
        (
            (
                profile.group,
                len(profile.members),
                profile.description,
                words.names[profile.representative],
                "; ".join(words.names[member] for member in profile.members[:2]),
                chance(peers.firmness[profile.members].mean()),
            )
            for profile in peers.profiles
        ),
    )
    say(f"For one place’s peers, add --place NAME. {MORE}")


def show_peers(peers: Peers, position: int) -> None:
    words, selection = PeerWords(peers), peers.selection
    members = [position, *peers.peers_of(position).tolist()]
    show_table(
        words.place_headline(position),
        [sentence(words.place), *(variable.label for variable in selection.variables)],
        (
            (words.names[member], *map(amount, selection.variables, selection.values[member]))
            for member in members[:_MOST_ROWS]
        ),
    )
    say(f"{words.firmness(position)} {MORE * (len(members) > _MOST_ROWS)}".strip())


def show_frame(title: str, frame: pd.DataFrame) -> None:
    headers = [sentence(name.replace("_", " ")) for name in frame.columns]
    rows = ([f"{cell:,.2f}" if isinstance(cell, float) else cell for cell in row] for row in frame.to_numpy(object))
    show_table(sentence(title.replace("-", " ")), headers, rows)
