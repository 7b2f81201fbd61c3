"""The workings of a network in words: what was compared, and how it holds together."""

import numpy as np

from waveatlas.analytics.dataset.measure import Kind
from waveatlas.analytics.dataset.nouns import noun
from waveatlas.analytics.network.features import has_fatality
from waveatlas.analytics.network.spectrum import FEWEST, STRONG
from waveatlas.analytics.phrases import counted, joined

from ..formats import number
from ..lists import by_reason
from .sentences import NetworkWords

_MOST_LEFT_OUT = 5  # that are named for each reason


def overall_heading(words: NetworkWords) -> str:
    """What `Profiles.median_level` is."""
    network, measure = words.network, words.network.measure
    if not measure.is_incidence:
        return f"Median of the means, {network.level_unit}"
    per_million = measure.kind is Kind.COUNT and network.profiles.has_levels
    return f"Median total, {measure.unit} per million" if per_million else f"Median total, {measure.unit}"


def compared(words: NetworkWords) -> str:
    network, measures = words.network, words.network.measures
    wholes = sorted({"totals" if measure.is_incidence else "means" for measure in measures.values()})
    features = [f"its {joined(['curves', *wholes])} of {words.metrics}"]
    if has_fatality(measures):
        features.append("its deaths per case")
    if network.places["population"].notna().any():
        features.append("its population")
    features.append("the days since its first record")
    if network.options.recipe == "paper":
        scaling = "The figures are raw, as reported."
    else:
        scaling = "Faults in the reports are repaired first. A curve counts by its shape and timing, not its height."
    return f"For each {words.noun}: {'; '.join(features)}. {scaling} The method is that of El Mouden et al. (2020)."


def linking(words: NetworkWords) -> str:
    graph, options = words.network.graph, words.network.options

    def origin(given: float) -> str:
        return "as set" if given else "from the data"

    return (
        f"Similarity falls with distance on a bell curve of width σ = {graph.sigma} ({origin(options.sigma)}). "
        f"A link needs more than ε = {graph.epsilon} ({origin(options.epsilon)}), "
        f"which gives each {words.noun} {number(graph.degree.mean())} on average."
    )


def caveats(words: NetworkWords) -> list[str]:
    """What was left out, and what only some places have. These may name settings."""
    network, profiles = words.network, words.network.profiles
    notes = list(profiles.unused)
    figures = zip(network.measures.values(), profiles.reported, strict=True)
    known = {noun(measure): int(np.isfinite(reported).sum()) for measure, reported in figures}
    known["populations"] = int(network.places["population"].notna().sum())
    if partial := [f"{name} for {count:,}" for name, count in known.items() if 0 < count < len(words.names)]:
        notes.append(
            f"Of {words.count(len(words.names))}, the data has {joined(partial)}. "
            "Each pair is compared on what both have."
        )
    if not profiles.has_levels and network.options.recipe != "paper":
        notes.append("With few or no populations there are no rates, so places of like size tend to be linked.")
    left_out = by_reason(network.dataset.places, network.left_out, _MOST_LEFT_OUT)
    return notes + [f"{reason}, so left out: {names}." for reason, names in left_out.items()]


def community_count(words: NetworkWords) -> str:
    """Why there are as many communities as there are."""
    found, options = words.network.communities, words.network.options
    rule = "Each eigenvalue near 1 stands for a group with few links to the rest."
    if not found.k:
        return f"{rule} No piece of this network is large enough to have any."
    if options.communities == found.k:
        why = f"You set k to {found.k}."
    elif options.communities:
        why = f"You set k to {options.communities}, but this network’s pieces make it {found.k}."
    elif found.clear:
        why = f"Here a clear gap follows number {found.k}."
    elif (np.abs(found.eigenvalues) > STRONG).sum() > found.k:
        why = f"Here no clear gap follows them, and so many are above {STRONG} that k stops at its limit."
    else:
        why = f"Here no clear gap follows them, so k counts those above {STRONG}: a rule of thumb."
    extra = len(words.communities) - found.k
    if extra > 0 and options.detection != "louvain":
        return f"{rule} {why} Small separate pieces add {extra:,} more."
    return f"{rule} {why}"


def pieces(words: NetworkWords) -> str:
    graph = words.network.graph
    sizes, isolated = np.bincount(graph.pieces), words.among(graph.degree == 0)
    linked_pieces = len(sizes) - len(isolated)
    if len(sizes) == 1:
        return f"The network is in one piece: a chain of links joins any two {words.nouns}."
    if not linked_pieces:
        return f"No {words.noun} has a link. Lower ε to add some."
    if linked_pieces == 1:
        joins = f"One piece holds {words.count(sizes[0])}."
    else:
        joins = f"The links make {linked_pieces:,} separate pieces, and the largest holds {words.count(sizes[0])}."
    return f"{joins} Isolated, with no link: {words.some(isolated, 3)}." if len(isolated) else joins


def robustness(words: NetworkWords) -> str:
    """What must be removed to split the largest piece."""
    robust, size = words.network.robustness, int((words.network.graph.pieces == 0).sum())
    if size < FEWEST:
        return ""
    if not len(robust.places):
        return f"In the largest piece all {words.count(size)} are linked with each other, so no removal splits it."
    places = words.count(len(robust.places))
    if not robust.proven:
        places = f"at most {places}"
    links = counted(len(robust.links), "link")
    if len(robust.links) == 1:
        links += f", between {joined([words.spoken[place] for place in robust.links[0]])}"
    return (
        f"To split the largest piece, remove {places} ({words.some(robust.places, 3)}), or cut {links}. "
        f"Taking out the main bridges in turn, {len(robust.halving):,} of its {size:,} must go before no part "
        "holds more than half."
    )
