"""A place's level against its own earlier seasons, in words."""

import numpy as np

from waveatlas.analytics.arrays import Booleans, Integers
from waveatlas.analytics.phrases import joined, plural
from waveatlas.analytics.seasons import gaps
from waveatlas.analytics.seasons.cohorts import Use
from waveatlas.analytics.seasons.options import MONTHS
from waveatlas.analytics.seasons.record import PASSED_BY_DESIGN, ThresholdRecord
from waveatlas.analytics.seasons.result import Seasons, Status
from waveatlas.analytics.seasons.thresholds import FEWEST_SEASONS, Intensity

from ..amounts import amount, figure, noun, was
from ..formats import period_name, sentence
from .names import compared, in_words, named, out_of, spelled, the, value_of

WHY_NO_LEVEL = {
    Status.TOO_FEW_SEASONS: "Too few seasons",
    Status.NO_YEARLY_PATTERN: "No yearly pattern",
    Status.NO_RECENT_REPORT: "No recent report",
}
_WHY_LEFT_OUT = {
    Use.INCOMPLETE: "for too few reports",
    Use.ALMOST_ABSENT: "for having almost no epidemic",
    Use.OUT_OF_SEASON: "for an epidemic at the wrong time of year",
    Use.LEFT_OUT_BY_REQUEST: "by the settings",
}
_MOST_LEADERS = 3
_FEWEST_JUDGED = 10  # seasons, of all places together
METHOD = "Each place is set against its own earlier seasons, so “high” means high for that place."


def one_in(share: float) -> str:
    """
    >>> [one_in(share) for share in (0.6, 0.1, 0.025)]
    ['6 in 10', '1 in 10', '1 in 40']
    """
    return f"{share * 10:.0f} in 10" if round(share, 3) >= 0.1 else f"1 in {1 / share:.0f}"


def intensity_name(seasons: Seasons, row: int) -> str:
    """From "baseline" to "very high", or "" if the place has no level."""
    return Intensity(seasons.intensity[row]).label


def level_words(level: int) -> str:
    """An `Intensity` as it follows "was"."""
    if level == Intensity.BASELINE:
        return "below the epidemic threshold"
    return f"at {Intensity(level).label} intensity"


def level(seasons: Seasons, row: int) -> str:
    """One sentence on a place's newest report against its own history, or on why it has no level."""
    if seasons.status[row] != Status.OK:
        return why_no_level(seasons, row)
    when = period_name(seasons.curves.dates[seasons.newest[row]], seasons.curves.period)
    opening = level_of(seasons, row, seasons.intensity[row], when).removesuffix(".")
    return f"{opening}: {value_of(seasons.value[row], seasons.measure_of(row))}."


def level_of(seasons: Seasons, row: int, intensity: int, when: str) -> str:
    """The same for any period, without the value."""
    measure, place = seasons.measure_of(row), the(seasons.dataset, row)
    if intensity == Intensity.NONE:
        return f"{sentence(noun(measure))} in {place} cannot be set against earlier seasons for {when}."
    return f"{sentence(noun(measure))} in {place} {was(measure)} {level_words(intensity)} in {when}."


def why_no_level(seasons: Seasons, row: int) -> str:
    place, name = the(seasons.dataset, row), noun(seasons.measure_of(row))
    if seasons.status[row] == Status.NO_YEARLY_PATTERN:
        return f"The data shows no clear yearly pattern for {name} in {place}, so there is no usual level to go by."
    if seasons.status[row] == Status.NO_RECENT_REPORT:
        return f"{sentence(place)} has no recent report that can be set against its earlier seasons."
    used = int(seasons.seasons_used[row])
    if used >= FEWEST_SEASONS:
        return f"The earlier seasons of {place} show too little of the weeks before an epidemic to set a threshold."
    return (
        f"{sentence(place)} has {spelled(used, 'usable earlier season')}, and it takes {in_words(FEWEST_SEASONS)}"
        " to say what is unusual."
    )


def against_history(seasons: Seasons, row: int) -> str:
    """How the newest report ranks among the earlier seasons' peaks or, at baseline, where the threshold lies."""
    if seasons.status[row] != Status.OK:
        return ""
    measure, own = seasons.measure_of(row), seasons.of(row)
    if seasons.intensity[row] == Intensity.BASELINE:
        return f"Its epidemic threshold is {amount(seasons.thresholds[row, 0], measure)}."
    peaks = gaps.highest(own.earlier[own.used])
    passed, earlier = int((seasons.value[row] > peaks).sum()), spelled(len(peaks), "earlier season")
    if passed == len(peaks):
        return f"That is above the peak of all {earlier}; the highest was {figure(peaks.max(), measure)}."
    usual = f"a usual peak is about {figure(seasons.usual_peak[row], measure, rough=True)}"
    if not passed:
        return f"All {earlier} reached that; {usual}."
    return f"That is above the peak of {in_words(passed)} of {earlier}; {usual}."


def onset(seasons: Seasons, row: int) -> str:
    if np.isnat(seasons.onset[row]):
        return "This season’s epidemic has not begun." if seasons.intensity[row] == Intensity.BASELINE else ""
    began = period_name(seasons.onset[row], seasons.curves.period)
    if seasons.intensity[row] == Intensity.BASELINE:
        return f"This season’s epidemic, which began in {began}, has died down."
    return f"The epidemic began in {began}."


def ahead(seasons: Seasons, row: int) -> str:
    """Who is further along, or "" if no lag is clear."""
    leads = seasons.leads(row)[:_MOST_LEADERS]
    if not leads:
        return ""
    dataset, period = seasons.dataset, seasons.curves.period
    (first, lead), others = leads[0], leads[1:]
    words = f"{sentence(the(dataset, first))} is about {spelled(lead, period.noun)} ahead of {the(dataset, row)}"
    if not others:
        return f"{words}."
    return f"{words}; " + joined([f"{the(dataset, other)} about {in_words(by)}" for other, by in others]) + "."


def basis(seasons: Seasons, row: int) -> str:
    """Which seasons the thresholds are from, and which are left out."""
    own = seasons.of(row)
    used = [label for label, is_used in zip(own.earlier_labels, own.used, strict=True) if is_used]
    if not used or not seasons.seasonal[row]:
        return ""
    starts = "in week 40" if seasons.options.published else f"in {MONTHS[seasons.start_month[row] - 1].title()}"
    span = used[0] if len(used) == 1 else f"{used[0]} to {used[-1]}"
    parts = [f"Seasons start {starts}. This one is compared with {spelled(len(used), 'earlier one')}, {span}."]
    for use, reason in _WHY_LEFT_OUT.items():
        labels = [label for label, each in zip(own.earlier_labels, own.use, strict=True) if each is use]
        if labels:
            parts.append(f"{joined(labels)} {'is' if len(labels) == 1 else 'are'} left out {reason}.")
    return " ".join(parts)


def headline(seasons: Seasons, among: Booleans | None = None, scope: str = "") -> str:
    """The whole dataset in a sentence. `scope` says where, such as " in Europe"."""
    rows = compared(seasons.dataset, among)
    levels = seasons.intensity[rows & (seasons.status == Status.OK)]
    if not len(levels):
        return none_has_a_level(seasons, rows)
    when = period_name(seasons.curves.dates[-1], seasons.curves.period)
    return levels_headline(seasons, levels, when, scope)


def levels_headline(seasons: Seasons, levels: Integers, when: str, scope: str = "") -> str:
    """From the `Intensity` of each place."""
    levels = levels[levels != Intensity.NONE]
    if not len(levels):
        return f"No {seasons.dataset.place_noun}{scope} can be set against its earlier seasons for {when}."
    name, verb = noun(seasons.reports.measure), was(seasons.reports.measure)
    above, high = int((levels > Intensity.BASELINE).sum()), int((levels >= Intensity.HIGH).sum())
    if not above:
        everywhere = out_of(seasons.dataset, len(levels), len(levels))
        return f"In {when}, {name} {verb} below the epidemic threshold in {everywhere}{scope}."
    severe = f", and high or very high in {high:,}" if high else ""
    where = out_of(seasons.dataset, above, len(levels))
    return f"In {when}, {name} {verb} above the epidemic threshold in {where}{scope}{severe}."


def none_has_a_level(seasons: Seasons, rows: Booleans) -> str:
    name = noun(seasons.reports.measure)
    commonest = np.bincount(seasons.status[rows], minlength=len(Status))[1:].argmax() + 1
    if commonest == Status.NO_YEARLY_PATTERN:
        return f"The data shows no clear yearly pattern for {name}, so there is no usual season to compare with."
    if commonest == Status.NO_RECENT_REPORT:
        return f"There is no recent report of {name} to compare with earlier seasons."
    return f"The data has too few seasons to say what is unusual: it takes {spelled(FEWEST_SEASONS, 'earlier one')}."


def without_level(seasons: Seasons, among: Booleans | None = None) -> list[str]:
    """For each reason to have no level, who has it."""
    found = []
    for status, reason in WHY_NO_LEVEL.items():
        rows = np.flatnonzero(compared(seasons.dataset, among) & (seasons.status == status))
        if len(rows):
            found.append(f"{reason}: {named(seasons.dataset, rows)}.")
    return found


def abnormal_seasons(seasons: Seasons) -> str:
    """The seasons that are left out for most of the places that have them, or ""."""
    table = seasons.left_out_frame()
    counts = table[table["reason"].isin([Use.ALMOST_ABSENT.label, Use.OUT_OF_SEASON.label])]["season"].value_counts()
    common = sorted(counts.index[counts >= (seasons.status == Status.OK).sum() / 2])
    if not common or not (seasons.status == Status.OK).any():
        return ""
    return f"Left out as abnormal, in most {plural(seasons.dataset.place_noun)}: {joined(common)}."


def threshold_record(record: ThresholdRecord) -> str:
    """How often "high" has been called, against how often it is meant to be."""
    if len(record.peaks) < _FEWEST_JUDGED:
        return "Too few seasons in this data have had thresholds to check how often they are reached."
    words = (
        f"“High” should be reached in {one_in(PASSED_BY_DESIGN[1])} seasons. Replayed on every place in this data,"
        f" it was reached in {record.passed(record.chosen)[1]:.0%} of {len(record.peaks):,}"
    )
    published = record.passed(record.published)[1]
    if np.isnan(published) or np.allclose(record.chosen, record.published):
        return f"{words}."
    return f"{words}, against {published:.0%} by the Moving Epidemic Method as published."
