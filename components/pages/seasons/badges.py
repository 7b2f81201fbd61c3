"""An intensity as a coloured label, which follows the theme by itself."""

from functools import cache

from markupsafe import Markup

from waveatlas.analytics.seasons.thresholds import Intensity

from ...charts.palette import PALETTES, ink_on
from ...charts.seasons.colours import intensity_colours
from ...text.formats import sentence

_BADGE = Markup('<span class="intensity" style="background:%s;color:%s">%s</span>')


def badge_style(level: int) -> dict[str, str]:
    light, dark = (intensity_colours(PALETTES[theme])[level - Intensity.BASELINE] for theme in ("light", "dark"))
    return {"background": f"light-dark({light},{dark})", "color": f"light-dark({ink_on(light)},{ink_on(dark)})"}


@cache
def intensity_badge(level: int) -> Markup:
    if level == Intensity.NONE:
        return Markup()
    return _BADGE % (*badge_style(level).values(), sentence(Intensity(level).label))
