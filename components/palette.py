"""The colours. Each means one thing everywhere, and the ordered ones differ in lightness as well as hue."""

from dataclasses import dataclass

from .wording import SINGLE, WHY_GREY

# Each reason to be grey has its own shade, from `absent` (0) to `silent` (1).
_GREYS = dict(zip(WHY_GREY.values(), (1.0, 0.72, 0.48, 0.28, 0.62, 0.38, 0.16), strict=True))
_GREYS |= {"Index undefined": 0.2, "Not in the data": 0.0}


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
    groups: dict[str, str]  # by the group's name
    rates: tuple[str, ...]
    indices: tuple[str, ...]
    lines: tuple[str, ...]  # tell places apart within one chart

    def colour(self, name: str) -> str:
        """The colour of a group, or of a reason to have none."""
        if name in self.groups:
            return self.groups[name]
        ends = zip(bytes.fromhex(self.absent[1:]), bytes.fromhex(self.silent[1:]), strict=True)
        return "#" + bytes(round(pale + (dark - pale) * _GREYS[name]) for pale, dark in ends).hex()

    def css_variables(self) -> str:
        colours = {name: value for name, value in vars(self).items() if isinstance(value, str)}
        colours |= {name.lower().replace(" ", "-"): value for name, value in self.groups.items()}
        return "".join(f"--{name}:{value};" for name, value in colours.items())


def _groups(*colours: str) -> dict[str, str]:
    names = ("Very low", "Low", "Medium-low", "Medium", "Medium-high", "High", "Very high", SINGLE)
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
        groups=_groups("#3f83b8", "#84badb", "#e6d583", "#f0ad3c", "#df7038", "#b02a50", "#611852", "#a9bfae"),
        rates=("#f3edf8", "#ddd0ec", "#c2abdc", "#a483c9", "#845bb1", "#633893", "#3f1c68"),
        indices=("#d9f0e3", "#9fd6bd", "#5db398", "#268573", "#0a5249"),
        lines=("#13877a", "#7a55b5", "#8a6237", "#5c8a1f", "#c2569f", "#5a6b7d", "#2f55c4", "#a38a00"),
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
        groups=_groups("#2b5b86", "#4a89b5", "#d9cd86", "#f0b44c", "#e8834a", "#dc4670", "#f5a3dc", "#6f8a78"),
        rates=("#ece4f4", "#d6c6ea", "#bda3df", "#a381d2", "#895fc4", "#6f3fb2", "#55229a"),
        indices=("#d2ecdd", "#9fd6bd", "#5db398", "#2b9a84", "#0c6a5d"),
        lines=("#45c4b5", "#b195e8", "#c99f70", "#9cc95a", "#ea8fcd", "#9fb0c2", "#86a2ff", "#d9c440"),
    ),
}


def css_colour(name: str) -> str:
    """`Palette.colour` in CSS, which follows the theme by itself."""
    if name in _GREYS:
        return f"color-mix(in srgb, var(--silent) {_GREYS[name]:.0%}, var(--absent))"
    return f"var(--{name.lower().replace(' ', '-')})"


def faded(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"
