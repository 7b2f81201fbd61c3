"""What a briefing's data cannot tell."""

import numpy as np

from waveatlas.analytics.dataset.measure import Kind, Measure
from waveatlas.analytics.repairs.cleaning import Flag

from ..amounts import noun
from ..seasons import sentences as season
from .findings import Findings, Section, present

_FEW_PEOPLE = 20  # a period: below this, chance alone moves a count by a fifth or more
_REPAIRED = (Flag.NEGATIVE, Flag.BACKLOG, Flag.ESTIMATED)


def limits(findings: Findings, place: int | None) -> Section:
    latest, words = findings.latest, findings.words
    measure = latest.reports.measure if place is None else latest.measure_of(place)
    items = [
        f"{_what_it_rests_on(measure)} A forecast knows only the figures so far, and no change of policy or strain."
    ]
    if place is not None:
        items += [_repairs(findings, place), _small_numbers(findings, place), _seasons(findings, place)]
    if place is None or findings.analysis.group[findings.window, place]:
        items.append(f"Groups only compare {words.places} with each other: a lower group is not the same as safe.")
    return Section("limits", "What the data cannot tell", items=present(*items, words.alignment()))


def _what_it_rests_on(measure: Measure) -> str:
    if measure.kind is Kind.SHARE:
        return (
            "A share is not a number of people: it also moves with who seeks care, and with what else is going round."
        )
    if measure.kind is Kind.LEVEL:
        return "The figures are readings, which depend on how and where they are taken."
    return "The figures are only what was reported, which depends on who seeks care and is tested."


def _repairs(findings: Findings, place: int) -> str:
    curves = findings.analysis.curves
    start = curves.starts[findings.window] + curves.shifts[place]
    if not np.isin(curves.flags[place, max(start, 0) : start + curves.length], _REPAIRED).any():
        return ""
    return (
        "Its recent reports had a backlog, a correction or a gap. Its group rests on an estimate that evens that out."
    )


def _small_numbers(findings: Findings, place: int) -> str:
    latest = findings.latest
    measure, recent = latest.measure_of(place), latest.recent[place, -3:]
    people = recent * measure.to_people(findings.dataset.population)[place]
    if np.isnan(people).all() or not 0 < np.nanmean(people) < _FEW_PEOPLE:
        return ""
    few = noun(measure) if measure.kind is Kind.COUNT else "people"
    return f"With so few {few}, one or two more would change every figure here."


def _seasons(findings: Findings, place: int) -> str:
    if findings.has_level(place):
        return season.basis(findings.seasons, place)
    return season.why_no_level(findings.seasons, place)
