"""The briefing's colours, as CSS variables, so that one drawing serves both themes and paper."""

from waveatlas.analytics.seasons.thresholds import Intensity

from ...text.formats import sentence
from ..palette import Palette, css_colour
from ..seasons.colours import intensity_colours

INK, MUTED, ACCENT, WAVE = "var(--ink)", "var(--muted)", "var(--accent)", "var(--wave)"
INTENSITIES = [sentence(level.label) for level in Intensity if level is not Intensity.NONE]


def line_colour(at: int) -> str:
    return f"var(--line-{at})"


def swatch_colour(name: str) -> str:
    """Of an intensity, a group, or a reason to have none."""
    return f"var(--intensity-{INTENSITIES.index(name)})" if name in INTENSITIES else css_colour(name)


def variables(palette: Palette) -> str:
    """Their declarations for one theme."""
    own = {"wave": palette.waves[-2]}
    own |= {f"line-{at}": colour for at, colour in enumerate(palette.lines)}
    own |= {f"intensity-{at}": colour for at, colour in enumerate(intensity_colours(palette))}
    return palette.css_variables() + "".join(f"--{name}:{colour};" for name, colour in own.items())
