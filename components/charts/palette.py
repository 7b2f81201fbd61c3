"""The colours. Each means one thing everywhere, and the ordered ones differ in lightness as well as hue."""

from collections.abc import Sequence
from dataclasses import dataclass

from waveatlas.analytics.groups.names import SINGLE
from waveatlas.analytics.groups.status import Status

from ..text.groups.names import ABSENT, NO_INDEX, WHY_GREY

_GAMMA = 2.2  # of a screen
_LUMINANCE = (0.2126, 0.7152, 0.0722)  # how much red, green and blue each add
_EVEN_CONTRAST = 0.18  # the luminance against which black and white text have the same WCAG contrast

# A grey is so much of a tint, mixed into `absent`. Shade alone cannot tell this many apart.
_GREYS = {
    ABSENT: ("silent", 0.0),
    WHY_GREY[Status.NOT_SELECTED]: ("silent", 0.25),
    WHY_GREY[Status.NO_DATA]: ("silent", 0.5),
    WHY_GREY[Status.SERIES_ENDED]: ("silent", 0.75),
    WHY_GREY[Status.NOT_REPORTING]: ("silent", 1.0),
    WHY_GREY[Status.INCOMPLETE]: ("taupe", 0.35),
    NO_INDEX: ("taupe", 0.68),
    WHY_GREY[Status.NO_POPULATION]: ("taupe", 1.0),
    WHY_GREY[Status.SMALL_SAMPLE]: ("heather", 0.35),
    WHY_GREY[Status.TOTAL]: ("heather", 0.68),
    WHY_GREY[Status.OTHER_UNIT]: ("heather", 1.0),
    WHY_GREY[Status.STARTED_LATER]: ("slate", 0.6),
    WHY_GREY[Status.NO_FIRST_RECORD]: ("slate", 1.0),
}
_OTHER_GREY = _GREYS[NO_INDEX]  # for any reason that is not listed


@dataclass(frozen=True)
class Palette:
    ink: str
    muted: str
    grid: str
    surface: str
    page: str
    accent: str
    absent: str  # no data
    silent: str  # not reporting
    taupe: str  # This and the next two tint the greys of other reasons.
    heather: str
    slate: str
    dark: bool
    groups: dict[str, str]  # by the group's name
    rates: tuple[str, ...]
    indices: tuple[str, ...]
    waves: tuple[str, ...]
    lines: tuple[str, ...]  # tell places apart within one chart
    categories: tuple[str, ...]  # for groups that have no order, most distinct first

    def category(self, index: int) -> str:
        """The colour of the group at `index`, from 0. Past the last, the colours repeat."""
        return self.categories[index % len(self.categories)]

    def colour(self, name: str) -> str:
        """The colour of a group, or of a reason to have none."""
        if name in self.groups:
            return self.groups[name]
        return self._mixed(*_GREYS.get(name, _OTHER_GREY))

    def greys(self, reasons: Sequence[str]) -> list[str]:
        """A grey for each reason of one legend. One that has none of its own borrows one that is not in use."""
        unused = (grey for name, grey in _GREYS.items() if name not in reasons and grey[0] != "silent")
        return [self._mixed(*(_GREYS.get(name) or next(unused, _OTHER_GREY))) for name in reasons]

    def _mixed(self, tint: str, share: float) -> str:
        ends = zip(bytes.fromhex(self.absent[1:]), bytes.fromhex(getattr(self, tint)[1:]), strict=True)
        return "#" + bytes(round(pale + (dark - pale) * share) for pale, dark in ends).hex()

    def css_variables(self) -> str:
        colours = {name: value for name, value in vars(self).items() if isinstance(value, str)}
        colours |= {name.lower(): value for name, value in self.groups.items()}
        return "".join(f"--{name}:{value};" for name, value in colours.items())


def _groups(*colours: str) -> dict[str, str]:
    names = ("Bottom", "Lower", "Lower-middle", "Middle", "Upper-middle", "Upper", "Top", SINGLE)
    return dict(zip(names, colours, strict=True))


PALETTES = {
    "light": Palette(
        ink="#1b2734",
        muted="#586574",
        grid="#e5e7ea",
        surface="#ffffff",
        page="#f7f6f2",
        accent="#1d4f7c",
        absent="#e6e6e4",
        silent="#8f9398",
        taupe="#9c8a6b",
        heather="#93788a",
        slate="#5f7c86",
        dark=False,
        groups=_groups("#3f83b8", "#84badb", "#e6d583", "#f0ad3c", "#df7038", "#b02a50", "#611852", "#a9bfae"),
        rates=("#f3edf8", "#ddd0ec", "#c2abdc", "#a483c9", "#845bb1", "#633893", "#3f1c68"),
        indices=("#d9f0e3", "#9fd6bd", "#5db398", "#268573", "#0a5249"),
        waves=("#f7efdf", "#f5d9ae", "#efb07c", "#d9603b", "#8c2318"),
        lines=("#13877a", "#7a55b5", "#8a6237", "#5c8a1f", "#c2569f", "#5a6b7d", "#2f55c4", "#a38a00"),
        categories=(
            *("#159485", "#7550b8", "#a9c23f", "#ee8fc0", "#8a5a33", "#27357e"),
            *("#7fd8d2", "#2f6b2a", "#c9b0f0", "#d6b98c", "#c23fb0", "#55707d"),
        ),
    ),
    "dark": Palette(
        ink="#e9edf2",
        muted="#a2adba",
        grid="#303a47",
        surface="#1a212b",
        page="#12171e",
        accent="#8fc0ea",
        absent="#2e353f",
        silent="#7b828b",
        taupe="#94866c",
        heather="#987c90",
        slate="#5f8f94",
        dark=True,
        groups=_groups("#2b5b86", "#4a89b5", "#d9cd86", "#f0b44c", "#e8834a", "#dc4670", "#f5a3dc", "#6f8a78"),
        rates=("#ece4f4", "#d6c6ea", "#bda3df", "#a381d2", "#895fc4", "#6f3fb2", "#55229a"),
        indices=("#d2ecdd", "#9fd6bd", "#5db398", "#2b9a84", "#0c6a5d"),
        waves=("#4a4541", "#7a5c42", "#b57945", "#f08a55", "#ffd0a8"),
        lines=("#45c4b5", "#b195e8", "#c99f70", "#9cc95a", "#ea8fcd", "#9fb0c2", "#86a2ff", "#d9c440"),
        categories=(
            *("#22a897", "#9572dd", "#b9d151", "#f29fca", "#a9744a", "#5566d6"),
            *("#9be6e0", "#47873c", "#d9c7f7", "#e0c79f", "#cf4fbd", "#6f8f9e"),
        ),
    ),
}


def css_colour(name: str) -> str:
    """`Palette.colour` in CSS, which follows the theme by itself."""
    if name in PALETTES["light"].groups:
        return f"var(--{name.lower()})"
    tint, share = _GREYS.get(name, _OTHER_GREY)
    return f"color-mix(in srgb, var(--{tint}) {share:.0%}, var(--absent))"


def faded(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def ink_on(colour: str) -> str:
    """Black or white, whichever reads better on `colour`.

    >>> ink_on("#27357e"), ink_on("#a9c23f")
    ('#ffffff', '#000000')
    """
    light = [(part / 255) ** _GAMMA for part in bytes.fromhex(colour[1:])]
    luminance = sum(weight * part for weight, part in zip(_LUMINANCE, light, strict=True))
    return "#000000" if luminance > _EVEN_CONTRAST else "#ffffff"
