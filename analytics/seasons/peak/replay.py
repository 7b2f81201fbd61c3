"""Forecast every peak as it would have been forecast at the time, and score the forecasts."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from ...arrays import Booleans, Floats, Integers, ratio
from ...progress import Progress, unwatched
from .. import gaps
from ..cohorts import Cohort, cut, grids, is_complete, starts_of
from ..curves import Curves, SeasonGrid
from ..options import SeasonOptions
from ..rows import stacked, taken
from ..starts import Starts
from .draws import Answers, from_model, from_own_history
from .features import offsets, top_so_far
from .model import Model, learn
from .quantiles import QUANTILES

FEWEST_SEASONS = 2  # Each earlier season is described against the others, so one is not enough.
TRIAL_YEARS = 4  # The model is used unless it did worse than the places' own history over this many years.
_FEWEST_TRIED = 3  # seasons, of all places together. One or two are luck either way.
# Only origins from week 44 to week 12, or their like, are scored: outside them there is little to get right or wrong.
_SCORED_AFTER_WEEKS = 4
_SCORED_UNTIL_WEEKS_LEFT = 8

# The curves as they stood when a number of periods had been published.
Edition = Callable[[int], Curves]


@dataclass(frozen=True)
class Batch:
    """Forecasts of one season of one cohort, a row for each place and origin."""

    grid: SeasonGrid
    year: int
    row: Integers
    origin: Integers
    offset: Floats  # Heights are scored as log(value + offset).
    own_history: Answers
    model: Answers | None
    trusted: bool

    @property
    def given(self) -> Answers:
        return self.model if self.model is not None and self.trusted else self.own_history


@dataclass(frozen=True)
class Scores:
    """A row for each forecast whose season is over."""

    row: Integers
    year: Integers
    loss: Floats  # (rows, 3) the interval scores of the height and of the week, and the Brier score of "passed"
    own_history_loss: Floats  # (rows, 3)
    covered: Booleans  # whether the height fell in its 95% range

    @property
    def relative(self) -> Floats:
        """(3,): under 1 is better than the places' own history."""
        return ratio(self.loss.sum(axis=0), self.own_history_loss.sum(axis=0))


def replay(
    curves: Curves, options: SeasonOptions, *, edition: Edition | None = None, progress: Progress = unwatched
) -> list[Batch]:
    """Forecasts from every period."""
    as_it_stood = edition or curves.first
    spans = curves.review_years
    by_year: list[list[Batch]] = []
    for review, end in spans:
        known = as_it_stood(review)
        starts = starts_of(known, options)
        model = learn(list(_finished(known, starts, options)), known)
        trusted = _has_skill([batch for year in by_year[-TRIAL_YEARS:] for batch in year], known)
        # Without editions, a whole year can be done at once, as no feature looks ahead.
        steps = [(origin, origin + 1) for origin in range(review, end)] if edition else [(review, end)]
        batches = []
        for first, stop in steps:
            seen = as_it_stood(stop)
            for rows, grid in grids(curves, starts, options):
                for year in np.unique(grid.years[first:stop]):
                    cohort = _with_history(cut(seen, rows, starts, grid, int(year), options))
                    batches += _forecast(cohort, seen, first, model, trusted=trusted)
        by_year.append(batches)
        progress(len(by_year), len(spans))
    return [batch for year in by_year for batch in year]


def score(batch: Batch, answers: Answers, curves: Curves) -> Scores:
    """Score a batch's `answers` against `curves`, where those reach the end of the season's core."""
    grid = batch.grid
    periods = grid.periods_of(np.array([batch.year]))[0]
    season = curves.at(np.arange(len(curves.values)), periods)
    top, when = (so_far[batch.row, -1] for so_far in top_so_far(season))
    position = grid.positions[batch.origin]
    scored = is_complete(season, grid)[batch.row] & (0 <= periods[grid.core.stop - 1] < len(curves.dates))
    scored &= position >= grid.core.start + curves.periods(_SCORED_AFTER_WEEKS)
    scored &= position < grid.core.stop - curves.periods(_SCORED_UNTIL_WEEKS_LEFT)

    def losses(given: Answers) -> Floats:
        height = _interval_score(np.log(given.height + batch.offset[:, None]), np.log(top + batch.offset))
        week = _interval_score(given.wait, (when - position).astype(float))
        return np.column_stack([height, week, (given.passed - (when <= position)) ** 2])

    covered = (answers.height[:, 0] <= top) & (top <= answers.height[:, -1])
    years = np.full(len(top), batch.year)
    return taken(Scores(batch.row, years, losses(answers), losses(batch.own_history), covered), scored)


def _interval_score(quantiles: Floats, observed: Floats) -> Floats:
    """Twice the mean pinball loss."""
    error = observed[:, None] - quantiles
    loss: Floats = 2 * np.maximum(QUANTILES * error, (QUANTILES - 1) * error).mean(axis=1)
    return loss


def _with_history(cohort: Cohort) -> Cohort:
    return cohort.only(np.flatnonzero(cohort.seasonal & (cohort.used.sum(axis=1) >= FEWEST_SEASONS)))


def _finished(known: Curves, starts: Starts, options: SeasonOptions) -> Iterator[Cohort]:
    """Cohorts whose earlier seasons are all those with a finished core."""
    for rows, grid in grids(known, starts, options):
        core_is_over = grid.positions[-1] >= grid.core.stop - 1
        yield _with_history(cut(known, rows, starts, grid, int(grid.years[-1] + core_is_over), options))


def _forecast(cohort: Cohort, seen: Curves, first: int, model: Model | None, *, trusted: bool) -> list[Batch]:
    """From each report of the season since period `first`."""
    place, position = np.nonzero(np.isfinite(cohort.current) & (cohort.periods[-1] >= first))
    if not len(place):
        return []
    return [
        Batch(
            grid=cohort.grid,
            year=cohort.year,
            row=cohort.rows[place],
            origin=cohort.periods[-1, position],
            offset=offsets(cohort, seen)[place],
            own_history=from_own_history(cohort, place, position),
            model=from_model(model, cohort, seen, place, position) if model else None,
            trusted=trusted,
        )
    ]


def _has_skill(batches: list[Batch], known: Curves) -> bool:
    """Whether the model, used or not, has done at least as well as own history. Untried, it is trusted."""
    tried = [score(batch, batch.model, known) for batch in batches if batch.model]
    if not tried:
        return True
    scores = stacked(tried)
    if len(np.unique(np.column_stack([scores.row, scores.year]), axis=0)) < _FEWEST_TRIED:
        return True
    return not gaps.mean(scores.relative) > 1
