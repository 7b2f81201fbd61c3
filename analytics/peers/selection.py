"""Choose the variables and the places to compare, say why the rest are left out, and scale the numbers."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..arrays import Booleans, Floats, Integers
from ..dataset.dataset import Dataset
from ..dataset.overall import companions, incomparable, recent_years
from ..errors import WaveAtlasError, listed, quoted, setting
from ..phrases import joined, plural
from .options import PAPER_VARIABLES, PeerOptions
from .variables import Role, Variable, all_variables, key_of, silent_share

FEWEST_PLACES = 6  # two groups of three
MOST_PLACES = 5000  # Agglomerative clustering keeps the distance between every two.
MOST_UNASKED = 20  # variables: with more, all places are about equally far apart
_SIZED = 0.5  # of the places must have a population before figures are put per person
_FLOOR_SHARE = 0.1  # of the median: keeps zero, and a handful of cases, from lying infinitely far out
_SAME_RANKING = 0.95  # the rank correlation from which two variables say one thing
_ENOUGH_TO_TELL = 40  # places: among fewer, that could be chance
_FURTHEST = 3  # standard deviations: one extreme place must not decide the groups
_MOST_NAMED = 3  # places in a reason


@dataclass(frozen=True)
class Unused:
    name: str
    label: str
    reason: str  # It may name settings, so it is shown through `errors.worded`.
    usable: bool = False  # whether asking for it would work


@dataclass(frozen=True, eq=False)
class Selection:
    dataset: Dataset  # the part that the totals count
    variables: list[Variable]
    rows: Integers  # (compared,): the dataset's rows of the places that have every variable
    values: Floats  # (compared, variables), in the variables' own units
    scaled: Floats  # (compared, variables): what is clustered
    unused: list[Unused]
    left_out: dict[int, str]  # a place's row -> why
    silence: Floats  # (compared,): the share of the time that each was not reporting

    def known_for(self, row: int) -> list[Variable]:
        """The variables in use that a place could be compared on. A total has none."""
        if self.dataset.is_total[row]:
            return []
        return [variable for variable in self.variables if not np.isnan(variable.values[row])]


def select(dataset: Dataset, options: PeerOptions) -> Selection:
    dataset = _counted_part(dataset, options)
    candidates = ~dataset.is_total
    _check_size(int(candidates.sum()), dataset.place_noun)
    sized = np.isfinite(dataset.population)
    per_person = options.scaling == "per-person" and sized[candidates].mean() >= _SIZED
    silence = silent_share(dataset)
    known = all_variables(dataset, silence, per_person=per_person)
    used, unused, kept = _choose(dataset, known, options.variables)
    _check_choice(used, unused, kept, dataset.place_noun)

    totals = {row: why for row, why in incomparable(dataset, dataset.metric()).items() if not candidates[row]}
    left_out = {}
    for row in np.flatnonzero(~kept).tolist():
        if row in totals:
            left_out[row] = totals[row]
        elif per_person and not sized[row]:
            left_out[row] = "No population figure"
        else:
            lacking = next(variable for variable in used if np.isnan(variable.values[row]))
            left_out[row] = lacking.gaps.get(row, f"No figure for {lacking.subject}")
    values = np.column_stack([variable.values[kept] for variable in used])
    scaled = np.column_stack([_scaled(variable, variable.values[kept], options.scaling) for variable in used])
    return Selection(dataset, used, np.flatnonzero(kept), values, scaled, unused, left_out, silence[kept])


def _counted_part(dataset: Dataset, options: PeerOptions) -> Dataset:
    """Up to the options' date, and with the leading metric first."""
    lead = companions(dataset, dataset.metric(options.metric))[0]
    last = options.last_day(dataset.dates[0].item())
    part = recent_years(dataset.as_of(last) if last else dataset)
    return replace(part, series={lead: part.series[lead], **part.series})


def _check_size(size: int, noun: str) -> None:
    if not FEWEST_PLACES <= size <= MOST_PLACES:
        remedy = "Add more." if size < FEWEST_PLACES else f"Pick some with {setting('where', 'COLUMN=VALUE')}."
        raise WaveAtlasError(
            f"Finding peers takes from {FEWEST_PLACES} to {MOST_PLACES:,} {plural(noun)}, "
            f"and the data has {size:,}. {remedy}"
        )


def _choose(
    dataset: Dataset, known: list[Variable], names: tuple[str, ...]
) -> tuple[list[Variable], list[Unused], Booleans]:
    """The variables to use, those left out, and which places have all of the first.

    Those that are asked for are taken first, then the others by their `Role`, each if it loses few enough places.
    """
    wanted, unused = _asked_for(dataset, known, names)
    used: list[Variable] = []
    kept = ~dataset.is_total
    with_main = int(kept.sum())  # places that have the main variables
    for variable in sorted(known, key=lambda each: (each not in wanted, -each.role.value)):
        reason = variable.unusable or _no_spread(variable, kept, dataset.place_noun)
        usable = not reason
        if usable and variable not in wanted:
            reason = "It was not chosen." if names else _why_not_by_default(variable, used, kept, with_main, dataset)
        if not reason:
            used.append(variable)
            kept &= ~np.isnan(variable.values)
            if variable.role is Role.MAIN:
                with_main = int(kept.sum())
        elif usable or variable in wanted or not names:
            unused.append(Unused(variable.name, variable.label, reason, usable))
    return sorted(used, key=known.index), unused, kept


def _asked_for(dataset: Dataset, known: list[Variable], names: tuple[str, ...]) -> tuple[list[Variable], list[Unused]]:
    """One of the paper's variables that the data lacks is no mistake: the preset names them all.

    Its `cases` stand for the first metric in data that has none, or the disease would not be compared at all.
    """
    by_name = {variable.name: variable for variable in known}
    by_key = {"cases": by_name[dataset.metric()]} | {key_of(variable.name): variable for variable in known}
    found = {name: by_name.get(name) or by_key.get(key_of(name)) for name in names}
    absent = [name for name, variable in found.items() if variable is None]
    if mistakes := [name for name in absent if name not in PAPER_VARIABLES]:
        usable = [variable.name for variable in known if not variable.unusable]
        raise WaveAtlasError(f"There is no variable {listed(mistakes)}. Choose from {listed(usable, most=30)}.")
    wanted = [variable for variable in found.values() if variable]
    return wanted, [Unused(name, name.capitalize(), f"The data has no {name}.") for name in absent]


def _no_spread(variable: Variable, kept: Booleans, noun: str) -> str:
    known = variable.values[kept & ~np.isnan(variable.values)]
    if not len(known):
        return f"No {noun} has a figure for it."
    return f"It is the same for every {noun} that has it." if np.ptp(known) == 0 else ""


def _why_not_by_default(
    variable: Variable, used: list[Variable], kept: Booleans, with_main: int, dataset: Dataset
) -> str:
    if variable.measure and variable.name not in companions(dataset, dataset.metric()):
        return "Another metric is compared only if it is asked for."
    lacking = np.isnan(variable.values)
    lacking[list(variable.doubtful)] = True
    lost = np.flatnonzero(lacking & kept)
    lost_already = with_main - kept.sum()
    # The disease itself is worth any number of places, as long as enough are left.
    is_essential = variable.name == dataset.metric() and kept.sum() - len(lost) >= FEWEST_PLACES
    if len(lost) and not is_essential and lost_already + len(lost) > variable.role.value * with_main:
        return f"It is not reported for {_largest(dataset.places.iloc[lost])}."
    if repeated := _repeated(variable, used):
        return f"It says much the same as {quoted(repeated.label)}."
    if len(used) >= MOST_UNASKED:
        return f"Only the first {MOST_UNASKED} variables are used unless others are asked for."
    return ""


def _largest(places: pd.DataFrame) -> str:
    names = places.sort_values("population", ascending=False, kind="stable")["name"].tolist()
    if len(names) <= _MOST_NAMED:
        return joined(names)
    named = names[: _MOST_NAMED - 1]
    return joined([*named, f"{len(names) - len(named):,} more"])


def _repeated(variable: Variable, used: list[Variable]) -> Variable | None:
    """A user's column that ranks places as a built-in fact does would count that fact twice."""
    if variable.role is not Role.OWN:
        return None
    for fact in (each for each in used if each.name in ("population", "area", "gdp")):
        pair = pd.DataFrame({"own": variable.values, "fact": fact.values}).dropna()
        if len(pair) >= _ENOUGH_TO_TELL and pair.corr("spearman").to_numpy()[0, 1] >= _SAME_RANKING:
            return fact
    return None


def _check_choice(used: list[Variable], unused: list[Unused], kept: Booleans, noun: str) -> None:
    if not used:
        reasons = " ".join(f"{each.label}: {each.reason.rstrip('.')}." for each in unused if not each.usable)
        raise WaveAtlasError(f"There is no variable to compare {plural(noun)} on. {reasons}")
    if kept.sum() < FEWEST_PLACES:
        raise WaveAtlasError(
            f"Only {kept.sum()} of the {plural(noun)} have a figure for each of {listed(each.name for each in used)}, "
            f"and finding peers takes {FEWEST_PLACES}. Choose fewer with {setting('variables')}."
        )


def _scaled(variable: Variable, values: Floats, scaling: str) -> Floats:
    if scaling == "none":
        return values
    if scaling == "per-person" and variable.logged and values.min() >= 0 and values.max() > 0:
        values = np.log(values + _FLOOR_SHARE * np.median(values[values > 0]))
    scores: Floats = (values - values.mean()) / (values.std() if np.ptp(values) else 1)
    return scores.clip(-_FURTHEST, _FURTHEST) if scaling == "per-person" else scores
