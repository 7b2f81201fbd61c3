"""Choose the variables and the places to compare, say why the rest are left out, and scale the numbers."""

import datetime as dt
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Booleans, Floats, Integers
from ..dataset.dataset import Dataset
from ..errors import WaveAtlasError, listed, quoted
from ..phrases import joined, plural
from .options import LATEST, PAPER_VARIABLES, PeerOptions
from .variables import Role, Variable, all_variables, key_of, silent_share

FEWEST_PLACES = 6
MOST_PLACES = 5000
MOST_UNASKED = 20  # variables
_CROWDED = f"Only the first {MOST_UNASKED} variables are used unless others are asked for."
_FLOOR_SHARE = 0.1  # of the median: keeps zero, and a handful of cases, from lying infinitely far out
_SAME_RANKING, _ENOUGH_TO_TELL = 0.95, 40  # a rank correlation, over this many places
_FURTHEST = 3  # standard deviations


@dataclass(frozen=True)
class Unused:
    name: str
    label: str
    reason: str
    usable: bool = False  # whether asking for it would work


@dataclass(frozen=True, eq=False)
class Selection:
    dataset: Dataset  # cut off at the date of the totals
    variables: list[Variable]
    rows: Integers  # (compared,): the dataset's rows of the places that have every variable
    values: Floats  # (compared, variables), in the variables' own units
    scaled: Floats  # (compared, variables): what is clustered
    unused: list[Unused]
    left_out: dict[int, str]  # a place's row -> why
    silence: Floats  # (compared,): the share of the time that each was not reporting

    def known_for(self, row: int) -> list[Variable]:
        """The variables in use that a place has a figure for."""
        return [variable for variable in self.variables if not np.isnan(variable.values[row])]


def at_date(dataset: Dataset, totals_to: str) -> Dataset:
    """The dataset up to the `totals_to` setting."""
    dataset.metric()
    if totals_to in (LATEST, ""):
        return dataset
    try:
        date = dt.date.fromisoformat(totals_to)
    except ValueError as error:
        raise WaveAtlasError(
            f"The setting totals_to must be a date such as 2020-06-23, or {LATEST}, not {quoted(totals_to)}."
        ) from error
    if np.datetime64(date) < dataset.dates[0]:
        raise WaveAtlasError(
            f"Peers are set to count up to {date}, but the data starts on {dataset.dates[0]}. "
            f"Set --totals-to to a later date, or to {LATEST}."
        )
    return dataset.as_of(date)


def select(dataset: Dataset, options: PeerOptions) -> Selection:
    dataset = at_date(dataset, options.totals_to)
    noun, size = dataset.place_noun, len(dataset.places)
    if not FEWEST_PLACES <= size <= MOST_PLACES:
        remedy = "Add more." if size < FEWEST_PLACES else "Pick some with --where COLUMN=VALUE."
        raise WaveAtlasError(
            f"Finding peers takes from {FEWEST_PLACES} to {MOST_PLACES:,} {plural(noun)}, "
            f"and the data has {size:,}. {remedy}"
        )
    sized = dataset.places["population"].notna().to_numpy()
    per_person = options.scaling == "per-person" and sized.mean() >= 0.5
    silence = silent_share(dataset)
    known = all_variables(dataset, silence, per_person=per_person)
    wanted, absent = _asked_for(known, options.variables)

    used: list[Variable] = []
    unused, kept, full = absent, np.ones(size, dtype=bool), size
    for variable in sorted(known, key=lambda each: (each not in wanted, -each.role.value)):
        asked = variable in wanted
        reason = variable.unusable or _no_spread(variable, kept, noun)
        usable = not reason
        if usable and not asked:
            reason = "It was not chosen." if options.variables else _too_costly(variable, kept, full, dataset)
            reason = reason or _repeats(variable, used) or _CROWDED * (len(used) >= MOST_UNASKED)
        if not reason:
            used.append(variable)
            kept &= ~np.isnan(variable.values)
            full = int(kept.sum()) if variable.role is Role.MAIN else full
        elif asked or usable or not options.variables:
            unused.append(Unused(variable.name, variable.label, reason, usable))
    if not used:
        reasons = " ".join(f"{each.label}: {each.reason.rstrip('.')}." for each in unused if not each.usable)
        raise WaveAtlasError(f"There is no variable to compare {plural(noun)} on. {reasons}")
    if kept.sum() < FEWEST_PLACES:
        raise WaveAtlasError(
            f"Only {kept.sum()} of the {plural(noun)} have a figure for each of {listed(each.name for each in used)}, "
            f"and finding peers takes {FEWEST_PLACES}. Compare on fewer variables."
        )
    used.sort(key=known.index)
    left_out = {
        row: "No population figure" if per_person and not sized[row] else _why_left_out(used, row)
        for row in np.flatnonzero(~kept).tolist()
    }
    values = np.column_stack([variable.values[kept] for variable in used])
    scaled = np.column_stack([_scaled(variable, variable.values[kept], options.scaling) for variable in used])
    return Selection(dataset, used, np.flatnonzero(kept), values, scaled, unused, left_out, silence[kept])


def _asked_for(known: list[Variable], names: tuple[str, ...]) -> tuple[list[Variable], list[Unused]]:
    """One of the paper's variables that the data lacks is no mistake: the preset names them all."""
    by_key = {key_of(variable.name): variable for variable in known}
    by_name = {variable.name: variable for variable in known}
    found = {name: by_name.get(name) or by_key.get(key_of(name)) for name in names}
    absent = [name for name, variable in found.items() if variable is None]
    if mistakes := [name for name in absent if name not in PAPER_VARIABLES]:
        usable = [variable.name for variable in known if not variable.unusable]
        raise WaveAtlasError(f"There is no variable {listed(mistakes)}. Choose from {listed(usable, most=30)}.")
    return (
        list(filter(None, found.values())),
        [Unused(name, name.capitalize(), f"The data has no {name}.") for name in absent],
    )


def _no_spread(variable: Variable, kept: Booleans, noun: str) -> str:
    known = variable.values[kept & ~np.isnan(variable.values)]
    if not len(known):
        return f"No {noun} has a figure for it."
    return f"It is the same for every {noun} that has it." if np.ptp(known) == 0 else ""


def _too_costly(variable: Variable, kept: Booleans, full: int, dataset: Dataset) -> str:
    """Whether a variable would lose too many of the `full` number of places, with those that are lost already."""
    lacking = np.isnan(variable.values)
    lacking[list(variable.doubtful)] = True
    lost, places = np.flatnonzero(lacking & kept), dataset.places
    if len(lost) and full - kept.sum() + len(lost) > variable.role.value * full:
        largest = places.iloc[lost].sort_values("population", ascending=False, kind="stable")["name"]
        named = [*largest.iloc[:2], f"{len(lost) - 2:,} more"] if len(lost) > 3 else largest.tolist()
        return f"It is not reported for {joined(named)}."
    return ""


def _repeats(variable: Variable, used: list[Variable]) -> str:
    """A user's column that ranks places as a built-in fact does would count that fact twice."""
    for other in used if variable.role is Role.OWN else ():
        pair = pd.DataFrame({"own": variable.values, "other": other.values}).dropna()
        is_fact = other.name in ("population", "area", "gdp")
        if is_fact and len(pair) >= _ENOUGH_TO_TELL and pair.corr("spearman").to_numpy()[0, 1] >= _SAME_RANKING:
            return f"It says much the same as {quoted(other.label)}."
    return ""


def _why_left_out(used: list[Variable], row: int) -> str:
    lacking = next(variable for variable in used if np.isnan(variable.values[row]))
    return lacking.gaps.get(row, f"No figure for {lacking.subject}")


def _scaled(variable: Variable, values: Floats, scaling: str) -> Floats:
    if scaling == "none":
        return values
    if scaling == "per-person" and variable.logged and values.min() >= 0 and values.max() > 0:
        values = np.log(values + _FLOOR_SHARE * np.median(values[values > 0]))
    scores: Floats = (values - values.mean()) / (values.std() if np.ptp(values) else 1)
    return scores.clip(-_FURTHEST, _FURTHEST) if scaling == "per-person" else scores
