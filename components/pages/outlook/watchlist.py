"""The places most at risk, as HTML: a hundred rows of Dash components would take longer than the rest of the page."""

from markupsafe import Markup

from waveatlas.analytics.outlook.waves import WARNING

from ...text.formats import sentence
from ...text.outlook.sentences import SMALL_WAVE, Prospects, wave_caveat, who_is_warned
from ..markup import row

_SHOWN, _MOST = 9, 100
_LABEL, _CHANCE = Markup("%s<small>%s, at %s</small>"), Markup("<strong>%s</strong>")
_LIST = Markup(
    '<h2>Watchlist</h2><p class="explain">{}</p>{}'
    '<p class="fine">{} <a href="record" data-page="record">Track record</a></p>'
)


def watchlist(prospects: Prospects) -> Markup:
    view, outlook, places = prospects.view, prospects.outlook, prospects.watchlist()
    if not prospects.given.any():
        excuse = f"On {prospects.date}, no {view.words.place} has enough recent counts for an outlook."
        return Markup('<h2>Watchlist</h2><p class="explain">{}</p>').format(excuse)
    rows = [_row(prospects, place) for place in places[:_MOST]]
    if small := next((at for at, place in enumerate(places[:_MOST]) if prospects.is_small(place)), 0):
        rows[small] = Markup("<h3>Waves of under {} {} a week</h3>").format(SMALL_WAVE, outlook.metric) + rows[small]
    if rest := rows[_SHOWN:]:
        more = f"The next {len(rest)}" if len(places) > _MOST else f"{len(rest)} more"
        rows[_SHOWN:] = [Markup("<details><summary>{}</summary>{}</details>").format(more, Markup().join(rest))]
    who = sentence(who_is_warned(view.words, len(places), prospects.given))
    lead = f"{who} had a {WARNING:.0%} or higher chance of a wave starting within four weeks of {prospects.date}."
    caveat = wave_caveat(outlook, prospects.origin)
    return _LIST.format(f"{lead} {caveat}", Markup().join(rows), prospects.warnings_so_far())


def _row(prospects: Prospects, place: int) -> Markup:
    view, trend = prospects.view, sentence(prospects.trend(place))
    label = _LABEL % (view.words.names[place], trend, prospects.level(place))
    return row(view.link("place", place), label, _CHANCE % prospects.wave_chance(place))
