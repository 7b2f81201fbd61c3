"""The places most at risk, as HTML: a hundred rows of Dash components would take longer than the rest of the page."""

from markupsafe import Markup

from ...text.formats import sentence
from ...text.outlook.prospects import together
from ...text.outlook.watchlist import Watchlist
from ..markup import row
from ..view import View

_SHOWN, _MOST = 9, 100
_LABEL = Markup("%s<small>%s</small>")
_CHANCE = Markup("<strong>%s</strong>")
_LEAD = Markup('<h2>Watchlist</h2><p class="explain">{}</p>')
_FOLDED = Markup("<details><summary>{}</summary>{}</details>")
_RECORD = Markup('<p class="fine">{} <a href="record" data-page="record">Track record</a></p>')


def watchlist_html(view: View, watchlist: Watchlist, reliability: str) -> Markup:
    lead = _LEAD.format(together(watchlist.count(), watchlist.caveat()))
    if not watchlist.outlook.has_waves or not watchlist.given.any():
        return lead
    places = watchlist.places[:_MOST]
    rows = [_row(view, watchlist, place) for place in places]
    if first_small := next((at for at, place in enumerate(places) if watchlist.is_small(place)), 0):
        rows[first_small] = Markup("<h3>{}</h3>").format(watchlist.small_waves()) + rows[first_small]
    if rest := rows[_SHOWN:]:
        more = f"The next {len(rest)}" if len(watchlist.places) > _MOST else f"{len(rest)} more"
        rows[_SHOWN:] = [_FOLDED.format(more, Markup().join(rest))]
    return lead + Markup().join(rows) + _RECORD.format(reliability)


def _row(view: View, watchlist: Watchlist, place: int) -> Markup:
    label = _LABEL % (view.words.names[place], watchlist.line(place))
    return row(view.link("place", place), label, _CHANCE % sentence(watchlist.of(place).wave_chance()))
