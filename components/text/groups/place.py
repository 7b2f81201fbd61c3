"""One place among the groups: its group, its last move, its pull and its transition index."""

import math

from waveatlas.analytics.groups.transition import LEANING, PULLED, as_shown
from waveatlas.analytics.repairs.flags import Flag

from ..amounts import with_unit
from ..formats import number, percent, sentence
from .sentences import Wording

_REMARKS = {
    Flag.UNUSUAL: "This window holds an unusual figure, which may be a backlog or a short outbreak.",
    Flag.INCOMPLETE: "Its newest figures are still being reported.",
}
_MOST_DECIMALS = 15  # all that a float holds


def about_its_group(words: Wording, window: int, place: int) -> str:
    analysis = words.analysis
    group = words.groups(window)[analysis.group[window, place] - 1]
    said = []
    if analysis.group_count[window] > 1:
        said.append(f"Groups rank {words.places} against each other, not against what is usual.")
    if len(group.members) > 1:
        said.append(
            f"This one has {words.count(len(group.members))}, typically at {with_unit(group.typical, words.unit)}."
        )
    if analysis.is_outlier[window, place]:
        said.append(f"{sentence(words.the(place))} is an outlier in it.")
    flags = words.curves.flags[place, words.curves.periods(window, place)]
    said += [remark for flag, remark in _REMARKS.items() if (flags == flag).any()]
    return " ".join([*said, words.doubt(window, place)]).strip()


def why_it_moved(words: Wording, window: int, place: int) -> str:
    """Blank unless it changed group in this window."""
    analysis = words.analysis
    if not (direction := analysis.moves.direction[window, place]):
        return ""
    left = words.group_name(window - 1, analysis.group[window - 1, place]).lower()
    moved = f"It moved {'up' if direction > 0 else 'down'} from the {left} group"
    before, after = (level_figure(words, at, place) for at in (window - 1, window))
    if analysis.moves.is_own[window, place]:
        change = "rose" if direction > 0 else "fell"
        figures = "slightly" if before == after else f"from {before} to {after}"
        return f"{moved} because its own {words.measure} {change} {figures}."
    own = f"stayed at {after}" if before == after else f"went from {before} to {after}"
    return f"{moved} because the other {words.places} changed. Its own {words.measure} {own}."


def short_reason(words: Wording, window: int, place: int) -> str:
    """The same in a few words."""
    moves = words.analysis.moves
    if not (direction := moves.direction[window, place]):
        return ""
    if not moves.is_own[window, place]:
        return "the others changed"
    return f"its {words.measure} {'rose' if direction > 0 else 'fell'}"


def level_figure(words: Wording, window: int, place: int) -> str:
    """A place's level where the unit is already known."""
    written = number(words.analysis.level[window, place]) + ("%" if words.unit.startswith("%") else "")
    reported = words.reported_instead(window, place)
    return f"an estimated {written} ({reported} as reported)" if reported else written


def pull_figure(pull: float) -> str:
    return "–" if math.isnan(pull) else f"{as_shown(pull):.2f}"


def pull_sentence(words: Wording, window: int, place: int) -> str:
    analysis = words.analysis
    value, toward = as_shown(analysis.pull[window, place]), analysis.pull_toward[window, place]
    if not toward:
        return "There is no other group to pull it."
    if math.isnan(value):
        return "It is alone in its group, so its pull is undefined."
    other = f"the {words.group_name(window, toward).lower()} group"
    direction = "up" if analysis.pulled_up[window, place] else "down"
    if value > PULLED:
        return f"Pulled {direction}: its curve is nearer {other} than its own."
    if value >= LEANING:
        return f"Leaning {direction}: its curve is almost as near {other} as its own."
    return f"Settled: its curve is clearly nearer its own group than the next nearest, {other}."


def worked_index(words: Wording, window: int, place: int) -> str:
    """The sum behind the transition index, or why there is none."""
    analysis = words.analysis
    if not math.isnan(index := analysis.transition_index[window, place]):
        beta, alpha, gamma = heights(words, window, place)
        return f"(α − β) ÷ (γ − β)\n= ({alpha} − {beta}) ÷ ({gamma} − {beta}) = {percent(index)}"
    if math.isnan(analysis.alpha[window, place]):
        return f"Undefined: there is no other {words.place} to compare it with."
    if math.isnan(analysis.gamma[window, place]) and analysis.alpha[window, place]:
        return "Undefined: it joins the tree last, so there is no merge above it (γ)."
    return "Undefined: too many curves are identical for the tree to tell them apart."


def heights(words: Wording, window: int, place: int) -> list[str]:
    """β, α and γ, with the fewest decimals at which the sum, done by hand, gives the index as it is shown."""
    analysis = words.analysis
    exact = [float(array[window, place]) for array in (analysis.beta, analysis.alpha, analysis.gamma)]
    index = analysis.transition_index[window, place]
    if math.isnan(index):
        return [number(height) for height in exact]
    for decimals in range(0 if exact[-1] >= 100 else 2, _MOST_DECIMALS):
        beta, alpha, gamma = (round(height, decimals) for height in exact)
        if gamma > beta and percent((alpha - beta) / (gamma - beta)) == percent(index):
            break
    return [f"{height:,.{decimals}f}" if height else "0" for height in exact]
