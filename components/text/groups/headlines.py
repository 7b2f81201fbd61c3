"""The one sentence that leads each of the groups' layers of the map."""

import math
from typing import TYPE_CHECKING

import numpy as np

from waveatlas.analytics.arrays import Integers
from waveatlas.analytics.groups.status import Status
from waveatlas.analytics.phrases import joined

from ..formats import number, percent, sentence
from .focus import Focus
from .names import WHY_GREY

if TYPE_CHECKING:
    from .sentences import Wording

_MANY_SILENT = 0.1  # of the places that are compared. If more are not reporting, the headline says so.
_EXAMPLES = 2
_FEW_COUNTRIES = 31  # as many as report to the ECDC. A longer list nearly always holds territories too.
LOOSE_INDEX = 0.8  # the top class of the map's legend


def groups_headline(words: "Wording", window: int, focus: Focus) -> str:
    if focus.place is not None:
        return _place_in_group(words, window, focus.place)
    if nothing := _nothing_to_rank(words, window, focus):
        return nothing
    analysis, members = words.analysis, _members(words, window, focus)
    opening, everyone = f"In {words.when(window)}", _everyone(words, members, focus)
    caveat = _silence(words, window, focus)
    if analysis.group_count[window] == 1:
        return f"{opening}, {everyone} formed no distinct groups for {words.what}.{caveat}"
    top = members[analysis.group[window, members] == analysis.group_count[window]]
    group = f"the {words.tier_names[-1].lower()} group"
    highest_first = top[np.argsort(-analysis.level[window, top], kind="stable")]
    examples = joined([words.the(place) for place in words.most_populous(highest_first)[:_EXAMPLES]])
    if len(members) < len(analysis.members(window)):
        how_many = f"{len(top):,}" if len(top) else "none"
        which = ""
        if len(top):
            which = f", among them {examples}" if len(top) > _EXAMPLES else f": {examples}"
        verb = "were" if len(top) > 1 else "was"
        compared = f"compared with all {len(analysis.members(window)):,}"
        return f"{opening}, {how_many} of {everyone} {verb} in {group} for {words.what}, {compared}{which}.{caveat}"
    if len(top) == 1:
        return f"{opening}, {examples} was alone in {group} for {words.what}, out of {everyone}.{caveat}"
    holds = "includes" if len(top) > _EXAMPLES else "is"
    return (
        f"{opening}, {len(top):,} of {everyone} stood above the rest for {words.what}. "
        f"{sentence(group)} {holds} {examples}.{caveat}"
    )


def level_headline(words: "Wording", window: int, focus: Focus) -> str:
    levels, members = words.analysis.level[window], _members(words, window, focus)
    opening = f"In {words.when(window, focus.place)}"
    if (place := focus.place) is not None:
        if not words.analysis.group[window, place]:
            return _place_without_group(words, window, place)
        higher = int((levels > levels[place]).sum())
        others = words.count(len(words.analysis.members(window)) - 1).replace(" ", " other ", 1)
        rank = f"{higher:,} of {others}{words.scope} had a higher {words.measure}"
        rank = rank if higher else f"No {words.place}{words.scope} had a higher {words.measure}"
        return f"{opening}, {words.the(place)} was {_standing_at(words, window, place)}. {rank}."
    if nothing := _nothing_to_rank(words, window, focus):
        return nothing
    highest = int(members[levels[members].argmax()])
    return (
        f"{opening}, {words.the(highest)} was the highest of {_everyone(words, members, focus)}, "
        f"{words.at_level(window, highest)}. The median was {number(float(np.median(levels[members])))}"
        f"{'%' if words.unit.startswith('%') else ''}."
    )


def index_headline(words: "Wording", window: int, focus: Focus) -> str:
    indices = words.analysis.transition_index[window]
    opening = f"In {words.when(window, focus.place)}"
    if (place := focus.place) is not None:
        if not words.analysis.group[window, place]:
            return _place_without_group(words, window, place)
        if math.isnan(indices[place]):
            return f"{opening}, the transition index of {words.the(place)} for {words.what} was undefined."
        return (
            f"{opening}, {words.the(place)} had a transition index of {percent(indices[place])} for {words.what}. "
            "It describes the tree, and is not a forecast."
        )
    members = np.flatnonzero(np.isfinite(indices) & focus.among)
    if not len(members):
        return f"{opening}, no {words.place}{focus.scope} had a transition index for {words.what}."
    loose = int((indices[members] >= LOOSE_INDEX).sum())
    return (
        f"{opening}, {f'{loose:,}' if loose else 'none'} of {_everyone(words, members, focus)} sat loosely in the tree "
        f"for {words.what}, with a transition index of {LOOSE_INDEX:.0%} or more."
    )


def _place_in_group(words: "Wording", window: int, place: int) -> str:
    analysis = words.analysis
    if not (group := analysis.group[window, place]):
        return _place_without_group(words, window, place)
    opening = f"In {words.when(window, place)}, {words.the(place)} was"
    if analysis.group_count[window] == 1:
        return f"{opening} {_standing_at(words, window, place)}. There were no distinct groups."
    name = words.group_name(window, group).lower()
    compared = f"compared with other {words.places}{words.scope}"
    return f"{opening} in the {name} group {compared}, {words.at_level(window, place)}."


def _place_without_group(words: "Wording", window: int, place: int) -> str:
    status, when = Status(words.analysis.status[window, place]), words.when(window, place)
    if math.isnan(words.analysis.own_level[window, place]):
        return f"{sentence(words.the(place))} has no group in {when}: {WHY_GREY[status].lower()}."
    why = "It is a total" if status is Status.TOTAL else "It reports in another unit"
    return f"In {when}, {words.the(place)} was {_standing_at(words, window, place)}. {why}, so it has no group."


def _standing_at(words: "Wording", window: int, place: int) -> str:
    """What follows "was"."""
    level = f"at {words.level_of(window, place)}"
    return level if words.curves.measure.name in words.curves.unit(place) else f"{level} for {words.what}"


def _members(words: "Wording", window: int, focus: Focus) -> Integers:
    return np.flatnonzero((words.analysis.group[window] > 0) & focus.among)


def _nothing_to_rank(words: "Wording", window: int, focus: Focus) -> str:
    members, when = _members(words, window, focus), words.when(window)
    if not len(members):
        return f"No {words.place}{focus.scope} can be compared in {when}."
    if len(members) == 1:
        only = int(members[0])
        alone = f"was the only {words.place}{focus.scope} that could be compared"
        return f"In {when}, {words.the(only)} {alone}, {words.at_level(window, only)}."
    if not words.analysis.level[window, members].any():
        everyone = _everyone(words, members, focus)
        return f"In {when}, all {everyone} were at zero for {words.what}.{_silence(words, window, focus)}"
    return ""


def _everyone(words: "Wording", members: Integers, focus: Focus) -> str:
    counted = words.count(len(members))
    if words.place == "country" and not words.curves.settings.places and len(members) > _FEW_COUNTRIES:
        counted += " and territories"
    return counted + focus.scope


def _silence(words: "Wording", window: int, focus: Focus) -> str:
    silent = int(((words.analysis.status[window] == Status.NOT_REPORTING) & focus.among).sum())
    if silent > max(_MANY_SILENT * len(_members(words, window, focus)), 1):
        return f" Another {silent:,} were not reporting."
    return ""
