"""The title of each chart of the groups, and how to read it. Pages and notebooks share them."""

from waveatlas.analytics.dataset.measure import Kind
from waveatlas.analytics.groups.curves import WEAK_SAMPLE
from waveatlas.analytics.groups.folding import UNFOLDED_UP_TO
from waveatlas.analytics.phrases import joined
from waveatlas.analytics.repairs.cleaning import Flag

from ..formats import sentence
from .sentences import Wording

Caption = tuple[str, str]
_MARKS = {
    Flag.BACKLOG: "△ is a backlog.",
    Flag.NEGATIVE: "▽ is a negative correction.",
    Flag.UNUSUAL: "◇ is an unusual figure, kept as reported.",
    Flag.INCOMPLETE: "The dotted end is still being reported, so it is an estimate; ○ is what has come in so far.",
}


def medoids(words: Wording) -> Caption:
    explanation = (
        f"{sentence(words.axis_title())}{_treatment(words)}. Each line is the group’s most typical {words.place}, "
        "and the band holds the middle half of the group."
    )
    return "What each group’s curve looks like", explanation


def _treatment(words: Wording) -> str:
    curves = words.curves
    done = []
    if curves.settings.clean:
        done.append("repaired" if curves.measure.kind is Kind.COUNT else "with short gaps filled")
    if curves.smoothing > 1:
        done.append("smoothed")
    if curves.series.denominators is not None:
        done.append("small samples evened out")
    return f", {joined(done)}" if done else ""


def ribbons(words: Wording, windows: range, place: int | None) -> Caption:
    said = [
        f"Each bar is a group in one window, and a ribbon is as thick as the number of {words.places} that take it.",
        f"Groups rank {words.places} against each other, so one can move because the others changed.",
    ]
    if place is not None and words.analysis.distinct_tier[windows, place].any():
        said.append(f"The bold line is {words.the(place)}.")
    if (words.analysis.group_count[windows] < 2).any():
        said.append("A gap is a window with no distinct groups.")
    return f"How {words.places} move between groups", " ".join(said)


def tree(words: Wording, window: int) -> Caption:
    analysis, members = words.analysis, len(words.analysis.members(window))
    said = ["The more alike two curves are, the further left they join; heights are on a square-root scale."]
    if analysis.group_count[window] > 1:
        said.append(_how_branches_make_groups(words, window))
    if analysis.is_outlier[window].any():
        said.append("* is an outlier, added to the nearest group.")
    if members > UNFOLDED_UP_TO:
        said.append(f"A wedge is a folded branch: choose it, or any {words.place}, to open the tree there.")
    return "The tree behind the groups", " ".join(said)


def _how_branches_make_groups(words: Wording, window: int) -> str:
    analysis = words.analysis
    if not analysis.curves.settings.is_steady:
        return "The dashed cut makes the groups."
    branches = analysis.branch_count[window]
    if branches == len(analysis.members(window)):
        parts = f"With so few {words.places}, each is a branch by itself, and goes"
    else:
        parts = f"The tree is cut into {branches:,} small branches, and each goes whole"
    return (
        f"No single cut makes the groups. {parts} to the group nearest its {words.measure}, or stays where it was "
        "if that is nearly as near. A line has a group’s colour if all below it are in that group."
    )


def history(words: Wording, place: int, *, reported: bool) -> Caption:
    curves = words.curves
    flags = curves.flags[place]
    changed = "after repairs" if curves.measure.kind is Kind.COUNT else "as reported, with gaps filled by estimates"
    state = changed if curves.was_repaired(place) else "as reported"
    if reported or curves.smoothing > 1:
        thin = "as reported" if reported else state
        said = [f"The thin line is each {words.period} {thin}, and the bold line the curve that is compared."]
    else:
        said = [f"The line is each {words.period} {state}."]
    if curves.is_weak(place).any():
        said.append(f"A grey dot is out of fewer than {WEAK_SAMPLE} {curves.measure.of or 'in all'}, and says little.")
    said += [key for flag, key in _MARKS.items() if (flags == flag).any()]
    said.append("The shaded band is the chosen date’s window.")
    return f"{sentence(words.the(place))} over time", " ".join(said)


def silhouette(words: Wording, window: int) -> Caption:
    explanation = f"A score for each window (the silhouette), where 1 is perfect. {words.separation(window)}"
    return "How clearly the groups stand apart", explanation.strip()
