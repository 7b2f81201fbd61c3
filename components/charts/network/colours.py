"""Which communities have colours of their own, and their names in a legend."""

from ...text.network.sentences import Community, NetworkWords
from ..look import Look
from ..palette import Palette

_NAME_ROOM, _NARROW_NAME_ROOM = 20, 9  # characters: a phone's legend needs two columns


def coloured(words: NetworkWords, palette: Palette) -> list[Community]:
    """The largest communities. The others share the palette's last colour."""
    return [community for community in words.communities if community.rank < len(palette.categories) - 1]


def community_colours(words: NetworkWords, palette: Palette) -> list[str]:
    """By community number, from 0 for isolated places."""
    last = len(palette.categories) - 1
    return [palette.silent, *(palette.categories[min(community.rank, last)] for community in words.communities)]


def legend_name(words: NetworkWords, community: Community, look: Look) -> str:
    return words.title(community, _NARROW_NAME_ROOM if look.narrow else _NAME_ROOM)
