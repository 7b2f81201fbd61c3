"""Peers, for a person at a terminal."""

from collections.abc import Iterator

from waveatlas.analytics import Peers
from waveatlas.analytics.phrases import joined, plural

from ..formats import chance, sentence
from ..summary import MORE, Block, Summary
from .sentences import PeerWords, amount

_MOST_ROWS = 30


def notices(peers: Peers) -> Iterator[str]:
    words = PeerWords(peers)
    yield f"{words.basis()} {words.method()}"
    variables: dict[str, list[str]] = {}
    for unused in peers.selection.unused:
        variables.setdefault(unused.reason, []).append(unused.name)
    for reason, unused_names in variables.items():
        yield f"{plural('Variable', len(unused_names))} left out: {joined(unused_names)}. {reason}"
    for reason, names in words.left_out().items():
        yield f"{reason}, so left out: {names}."


def groups_summary(peers: Peers) -> Summary:
    words = PeerWords(peers)
    yield Block(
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
    yield f"For one place’s peers, add --place NAME. {MORE}"


def place_summary(peers: Peers, position: int) -> Summary:
    words, selection = PeerWords(peers), peers.selection
    members = peers.with_peers(position).tolist()
    yield Block(
        words.headline(int(selection.rows[position])),
        [sentence(words.place), *(variable.label for variable in selection.variables)],
        (
            (words.names[member], *map(amount, selection.variables, selection.values[member]))
            for member in members[:_MOST_ROWS]
        ),
    )
    more = MORE if len(members) > _MOST_ROWS else ""
    yield f"{words.firmness(position)} {more}".strip()
