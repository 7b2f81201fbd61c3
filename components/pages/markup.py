"""Pieces of HTML that the lists, the table and the briefing share. `%` escapes as `format` does, but faster."""

from markupsafe import Markup

from ..charts.palette import css_colour

_ROW = Markup('<button class="row" data-set="%s"><span class="grow">%s</span>%s</button>')
_GROUP = Markup('<span class="swatch" style="background:%s"></span>%s')


def row(change: str, label: str, beside: str) -> Markup:
    """A button that makes a change to the URL, such as "place=ESP"."""
    return _ROW % (change, label, beside)


def with_swatch(group: str) -> Markup:
    return _GROUP % (css_colour(group), group)
