"""Briefings from a dataset, with no server and no cache."""

from dataclasses import replace

from waveatlas.analytics import Settings
from waveatlas.analytics.progress import unwatched
from waveatlas.components.methods.groups import GROUPS
from waveatlas.components.methods.method import Query
from waveatlas.components.pages.briefing.gather import gather
from waveatlas.components.text.groups.sentences import Wording


class Briefed:
    def __init__(self, dataset, settings=None, metric=""):
        self._done = {}
        chosen = {Settings: settings or Settings()}
        self.query = Query(dataset, dataset.metric(metric), dataset.dates[-1], chosen, self._run)
        self.words = Wording(self.query.result(GROUPS))
        self.analysis = self.words.analysis

    def _run(self, job):
        if job.key not in self._done:
            self._done[job.key] = job.restore(job.compute(unwatched))
        return self._done[job.key]

    def with_settings(self, settings):
        """The same forecasts beside other groups."""
        other = Briefed(self.query.dataset, settings, self.query.metric)
        other._done |= self._done
        return other

    def findings(self, window, place=None):
        return gather(replace(self.query, date=self.analysis.ends[window]), self.words, window, place)

    def on(self, date=None, place=None):
        return self.findings(self.analysis.window_on(date) if date else self.analysis.latest, place)


def all_words(briefing):
    tiles = [f"{tile.label}: {tile.value}, {tile.note}." for tile in briefing.tiles]
    sections = [text for section in briefing.sections for text in (*section.paragraphs, *section.items)]
    return "\n".join([briefing.headline, briefing.standfirst, *tiles, *sections])
