"""What the curves side by side show."""

import numpy as np

from waveatlas.analytics.compare.places import TAKE_OFF, SideBySide
from waveatlas.analytics.compare.strata import Strata
from waveatlas.analytics.phrases import plural
from waveatlas.analytics.repairs.reports import FEWEST_TESTS
from waveatlas.analytics.seasons import gaps

from ..amounts import figure, noun, with_unit
from ..formats import day, period_name, sentence, significant
from ..seasons.names import named, the, titled
from ..summary import MORE, Block, Summary

_FEW_TESTS = f"A share of fewer than {FEWEST_TESTS} tests is not drawn."


def headline(curves: SideBySide) -> str:
    """Which of the places is highest in the newest period that any of them reported."""
    dataset = curves.dataset
    reported = np.flatnonzero(np.isfinite(curves.levels).any(axis=0))
    if not len(reported):
        return f"Choose {plural(dataset.place_noun)} with reports to draw their curves."
    levels, when = curves.levels[:, reported[-1]], period_name(curves.dates[reported[-1]], curves.period)
    place = the(dataset, curves.rows[np.nanargmax(levels)])
    level = with_unit(significant(np.nanmax(levels)), curves.unit.removesuffix(f" a {curves.period.noun}"))
    if np.isfinite(levels).sum() == 1:
        return f"{sentence(place)} had {level} in {when}."
    whom = "these" if np.isfinite(levels).all() else "those that reported"
    return f"Of {whom}, {place} was highest in {when}, with {level}."


def explanation(curves: SideBySide) -> str:
    """The unit, what the curves are lined up on, and who is missing."""
    what = titled(curves.dataset.measure(curves.options.metric), curves.unit)
    parts = [f"{what}{', on a log scale' if curves.options.axis == 'log' else ''}."]
    if curves.options.line_up == "onset":
        onset = "crossed its epidemic threshold this season"
        if not curves.seasonal:
            onset = f"first reached {TAKE_OFF:.0%} of its highest value"
        parts.append(f"{sentence(curves.period.noun)} 0 is when each {onset}.")
        if (curves.onsets < 0).any():
            parts.append(f"No onset, so not drawn: {named(curves.dataset, curves.rows[curves.onsets < 0], most=8)}.")
    if (np.isnan(curves.levels) & np.isfinite(curves.values)).any():
        parts.append(_FEW_TESTS)
    if len(curves.other_unit):
        parts.append(f"In another unit, so not drawn: {named(curves.dataset, curves.other_unit, most=8)}.")
    return " ".join(parts)


def strata_title(strata: Strata) -> str:
    return f"{sentence(the(strata.dataset, strata.row))}, by {strata.options.split}"


def summary(curves: SideBySide) -> Summary:
    names = curves.dataset.places["name"].array
    rows = [
        (
            names[row],
            significant(levels[-1]),
            significant(top),
            day(curves.dates[onset], short=True) if onset >= 0 else "",
        )
        for row, levels, top, onset in zip(
            curves.rows, curves.levels, gaps.highest(curves.levels), curves.onsets, strict=True
        )
    ]
    yield Block(headline(curves), [sentence(curves.dataset.place_noun), "Latest", "Highest", "Onset"], rows)
    yield f"{explanation(curves)} {MORE}"


def strata_summary(strata: Strata) -> Summary:
    rows = [
        (name, figure(values[-1], measure), figure(gaps.highest(values).item(), measure), measure.unit)
        for name, values, measure in zip(strata.names, strata.values, strata.measures, strict=True)
    ]
    yield Block(strata_title(strata), [sentence(strata.options.split), "Latest", "Highest", "Unit"], rows)
    yield MORE


def strata_units(strata: Strata) -> str:
    words = f"As reported for each {strata.period.noun}."
    if strata.dataset.series[strata.options.metric].denominators is None:
        return words
    return f"{words} {_FEW_TESTS}"


def panel_title(strata: Strata, index: int) -> tuple[str, str]:
    """A series' name, and its unit if the name does not say it."""
    name, measure = strata.names[index], strata.measures[index]
    unit = measure.unit.replace("fraction", "%").removeprefix(measure.name).strip() or noun(measure)
    return sentence(name), "" if unit.casefold() == name.casefold() else unit
