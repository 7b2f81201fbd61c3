"""The colours of intensities and of trends. Both differ in lightness as well as hue."""

from ..palette import Palette

_INTENSITY = {
    "light": ("#d3e5df", "#f7e29b", "#f3ae58", "#d9553b", "#771a3e"),
    "dark": ("#34504b", "#8f8247", "#d99a45", "#f26a4f", "#ffb3cf"),
}
_TREND = {
    "light": ("#1a6985", "#8cc3d4", "#ebe4cf", "#f09d7a", "#b23228"),
    "dark": ("#7fd0ea", "#3d7f96", "#5c584c", "#b9694a", "#ff9a82"),
}
_ONSET = {
    "light": ("#4b3a94", "#4465b2", "#3590b8", "#46b2a9", "#86cf9e", "#c2e58f"),
    "dark": ("#eef5c4", "#a5dba9", "#4fb8ae", "#3c8db8", "#4a5cb0", "#443586"),
}


def _theme(palette: Palette) -> str:
    return "dark" if palette.dark else "light"


def intensity_colours(palette: Palette) -> tuple[str, ...]:
    """From baseline to very high."""
    return _INTENSITY[_theme(palette)]


def trend_colours(palette: Palette) -> tuple[str, ...]:
    """From falling fast to rising fast."""
    return _TREND[_theme(palette)]


def not_begun_colour(palette: Palette) -> str:
    return "#5c584c" if palette.dark else "#f6e7c6"


def onset_colours(palette: Palette) -> tuple[str, ...]:
    """From the earliest to the latest."""
    return _ONSET[_theme(palette)]
