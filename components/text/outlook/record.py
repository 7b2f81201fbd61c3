"""The track record in words: first whether to trust the outlook, and then why."""

import math

import numpy as np

from waveatlas.analytics import Outlook, Record
from waveatlas.analytics.outlook.record import brier_skill, verdict
from waveatlas.analytics.outlook.scoring import FEWEST_EVENTS
from waveatlas.analytics.outlook.waves import FEWEST_PEOPLE, highest_floor
from waveatlas.analytics.phrases import counted, joined, plural

from ..amounts import level_amount, noun
from ..formats import chance, day, number
from ..seasons.names import the
from .horizon import horizon
from .prospects import together

RELIABILITY = "Does 40% mean 40%?", "If the chances are honest, the points lie on the diagonal."
# Scores against assuming no change. The best models of the public forecast hubs score 0.6 to 0.8.
_USEFUL, _BARELY_BETTER = 0.85, 0.97
_HONEST_RANGE = 0.85  # A 95% range that holds fewer outcomes than this misleads.
_MOST, _FEW = 0.55, 0.45  # shares that are clearly over and under a half


def _last(record: Record) -> int:
    return len(record.outlook.origins) - 1 if record.last is None else record.last


def against_no_change(score: float) -> str:
    """
    >>> against_no_change(0.8), against_no_change(1.001)
    ('20% less error than', 'the same error as')
    """
    gain = round(100 * (1 - score))
    if not gain:
        return "the same error as"
    return f"{abs(gain)}% {'less' if gain > 0 else 'more'} error than"


def trust(record: Record) -> str:
    """The plain verdict."""
    subject = noun(record.outlook.measure)
    score, warnings = _overall(record), record.warnings
    is_useful = score <= _USEFUL and record.coverage[0.95] >= _HONEST_RANGE
    if is_useful:
        forecasts = "the forecasts have been a useful guide"
    elif score <= _USEFUL:
        forecasts = "the forecasts beat assuming no change, though their ranges have been too narrow"
    elif score <= _BARELY_BETTER:
        forecasts = "the forecasts have been only a little better than assuming no change"
    else:
        forecasts = "do not rely on the forecasts: they have been no better than assuming no change"
    if warnings.given < FEWEST_EVENTS:
        return f"On {subject}, {forecasts}."
    if warnings.right >= _MOST:
        waves = "Most wave warnings came true."
    elif warnings.right > _FEW:
        waves = "Only about half of the wave warnings came true."
    else:
        waves = "Most wave warnings were false alarms, so take one only as a reason to look closer."
    if warnings.share_caught <= _FEW:
        waves += " Most waves came with no warning in time."
    return f"On {subject}, {forecasts}. {waves}"


def _overall(record: Record) -> float:
    return float(np.nan_to_num(record.relative_score(), nan=1))


def evidence(record: Record) -> str:
    """The figures behind `trust`, and how they were got."""
    outlook, warnings = record.outlook, record.warnings
    scored = f"{record.forecasts:,} forecasts had {against_no_change(_overall(record))} assuming no change"
    if warnings.given >= FEWEST_EVENTS:
        scored += f", and {warnings.right:.0%} of {warnings.given:,} warnings came true"
    step, until = outlook.step.noun, day(outlook.origins[_last(record)])
    return together(
        f"Every {step} up to {until} is replayed from the data up to that {step}: {scored}.", editions(record)
    )


def editions(record: Record) -> str:
    """Whether the forecasts were made from the figures as they were first published."""
    replayed, scored = record.editions
    if not replayed:
        return (
            "There were no earlier editions to replay, so these are the source’s figures as they stand now: "
            "any that it later revised flatter the record."
        )
    if replayed == scored:
        return "Each saw only the edition that had been published by then."
    return (
        f"Of those {counted(scored, record.outlook.step.noun)}, {replayed:,} are replayed on the edition published at "
        "the time. The rest had none, and saw figures that were revised later, which flatters the record."
    )


def warnings_so_far(record: Record) -> str:
    warnings = record.warnings
    if warnings.given < FEWEST_EVENTS:
        return "There have been too few warnings on this data to say how often they are right."
    return (
        f"Replayed on this data up to then, {warnings.right:.0%} of {warnings.given:,} warnings came true, "
        f"and {warnings.share_caught:.0%} of waves were warned of in time."
    )


def signals(record: Record) -> str:
    """What the table of signals shows."""
    areas = record.predictors.set_index("signal")["wave"]
    useless = [_named(str(name)) for name, area in areas.items() if verdict(area) == "no skill"]
    parts = ["Each is scored on the same events."]
    if useless:
        parts.append(f"On this data, {joined(useless)} did little or no better than chance at foreseeing waves.")
    outlook, growth = areas.iloc[:2]
    if outlook <= growth:
        parts.append(f"For waves, the outlook has done no better than {areas.index[1]} alone.")
    if record.warnings.given >= FEWEST_EVENTS and record.warnings.right < _MOST:
        parts.append("A signal can rank the risk well and still raise many false alarms.")
    return together(*parts)


def _named(signal: str) -> str:
    return f"the {signal}" if signal in ("transition index", "outlook") else signal


def notice(record: Record) -> str:
    """How long before a wave its warning usually came."""
    lead = record.warnings.lead_weeks
    if math.isnan(lead):
        return "–"
    return f"{lead:g} {plural(record.outlook.step.noun, 1 if lead == 1 else 2)}"


def about_waves(record: Record) -> str:
    """What counts as a wave and as a timely warning, and how good the stated chances were."""
    outlook, last = record.outlook, _last(record)
    step = outlook.step
    floor = _floor(outlook, last)
    parts = [
        f"A wave starts when two of the next {horizon(step)} each reach twice the mean of the last two, and {floor}.",
        f"A warning is in time if it comes before the first of those {step.noun}s has ended.",
    ]
    chances, events = record.waves
    if len(events):
        parts.append(f"A wave followed {chance(events.mean())} of {step.noun}s.")
    if math.isfinite(skill := brier_skill(chances, events)):
        compared = f"{against_no_change(1 - skill)} always giving that figure"
        parts.append(f"The stated chances had {compared} (Brier skill {number(skill)}).")
    if unproven := int((outlook.given.any(axis=1) & ~outlook.modelled)[: last + 1].sum()):
        when = counted(unproven, step.noun)
        parts.append(f"This includes {when} in which, with no proven model, they came from assuming no change.")
    return together(*parts)


def _floor(outlook: Outlook, origin: int) -> str:
    """The least that can count as a wave."""
    floor = float(outlook.floor[origin])
    if not outlook.measure.is_incidence:
        return level_amount(floor, outlook.measure, outlook.step)
    per_million = f"{number(floor)} per million a {outlook.step.noun}"
    return (
        f"{per_million} and {FEWEST_PEOPLE} people"
        if floor < highest_floor(outlook.measure, outlook.step)
        else per_million
    )


def about_errors(record: Record) -> str:
    outlook, so_far = record.outlook, slice(_last(record) + 1)
    issued = outlook.given[so_far].any(axis=1)
    meaning = "Error is the weighted interval score, on a log scale."
    if fallen_back := int((issued & ~outlook.modelled[so_far]).sum()):
        of_all = counted(int(issued.sum()), outlook.step.noun)
        return f"{meaning} In {fallen_back:,} of {of_all}, no change was shown: the model had not beaten it."
    return meaning


def over_time(record: Record) -> tuple[str, str]:
    """The title and the caption of a chart."""
    step = record.outlook.step.noun
    return "Forecast error over time", f"Below 1, the forecasts made in that {step} beat assuming no change."


def by_place(record: Record, place: int | None) -> tuple[str, str]:
    """The title and the caption of a chart."""
    dataset, scores = record.outlook.dataset, record.relative_score("place")
    caption = (
        f"Each dot is a {dataset.place_noun}. "
        f"The outlook beat no change in {int((scores < 1).sum()):,} of {int(np.isfinite(scores).sum()):,}."
    )
    if place is not None and np.isfinite(scores[place]):
        caption += f" For {the(dataset, place)} it had {against_no_change(scores[place])} assuming no change."
    return f"Forecast error by {dataset.place_noun}", caption
