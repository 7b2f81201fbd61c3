"""The variables that places could be compared on, as a reader sees them."""

from dataclasses import dataclass, field, replace
from enum import Enum

import numpy as np

from ..arrays import Floats, Integers, ratio
from ..dataset.dataset import Dataset
from ..dataset.measure import MILLION
from ..reading.columns.vocabulary import words
from ..repairs.cleaning import Flag, clean
from .facts import facts_of

FETCH = "Add the World Bank’s with --data, or run: waveatlas data fetch worldbank"
_MOST_SILENCE = 0.5  # of the time. Beyond this, a low total says more about the reporting than the epidemic.
_SILENT_FROM = 100  # cases beside which a total of no recoveries or no tests means that none are reported


class Role(Enum):
    """The value is the share of the places that a variable may lack and still be used without being asked for."""

    MAIN = 0.5
    OWN = 0.15
    SPARE = 0.0  # It says much the same as a main variable, so it is not worth losing a place for.


@dataclass(frozen=True, eq=False)
class Variable:
    name: str  # as in the `variables` setting
    subject: str  # what a place can lack a figure for
    label: str
    values: Floats  # (places,), NaN where unknown
    source: str
    role: Role
    traits: tuple[str, str]  # what places with low and with high values have
    prefix: str = ""  # of an amount
    logged: bool = True  # whether ratios matter more than differences
    unusable: str = ""  # why no place can be compared on it
    gaps: dict[int, str] = field(default_factory=dict)  # why a place lacks it, where there is more to say than that
    doubtful: tuple[int, ...] = ()  # places whose zero is more likely silence


def all_variables(dataset: Dataset, silence: Floats, *, per_person: bool) -> list[Variable]:
    """Every variable of the paper and of the dataset at its last date, usable or not. See `silent_share`."""
    people = dataset.places["population"].to_numpy(float)
    nothing = np.full(len(people), np.nan)
    facts, others = facts_of(dataset)
    are_countries = dataset.places["code"].ne("").any()

    def fact(name: str, subject: str, label: str, role: Role, traits: tuple[str, str], prefix: str = "") -> Variable:
        if known := facts.get(name):
            return Variable(name, subject, label, known.values, known.source, role, traits, prefix)
        why = f"There is no source for it. {FETCH}" if are_countries else "There is no source for it."
        return Variable(name, subject, label, nothing, "", role, traits, unusable=why)

    sizes = ("small populations", "large populations")
    population = Variable("population", "population", "Population", people, "The data’s populations", Role.MAIN, sizes)
    area = fact("area", "area", "Area, km²", Role.MAIN, ("small areas", "large areas"))
    gdp = fact("gdp", "GDP", "GDP", Role.MAIN, ("small economies", "large economies"), "$")
    power = fact("gdp-ppp", "purchasing power", "GDP at purchasing power", Role.SPARE, gdp.traits, "$")
    if per_person:
        incomes = ("low incomes", "high incomes")
        crowding = ("sparse settlement", "dense settlement")
        if not area.unusable:
            area = replace(area, label="People per km²", values=ratio(people, area.values), traits=crowding)
        if not gdp.unusable:
            gdp = replace(gdp, label="GDP per person", values=ratio(gdp.values, people), traits=incomes)
        if not power.unusable:
            power = replace(
                power, label="Purchasing power per person", values=ratio(power.values, people), traits=incomes
            )
    counts = [_total(dataset, metric, per_person) for metric in dataset.series]
    if per_person:  # The paper's recipe takes totals as they are.
        silent = np.flatnonzero(silence > _MOST_SILENCE)
        counts = [_without(each, silent, "Not reporting for most of the time") for each in counts]
    taken = {variable.name for variable in (population, *counts)}
    own = [_own(name + " (own)" * (name in taken), known.values, known.source) for name, known in others.items()]
    replaced = {key_of(name) for name in others}
    return [population, *(each for each in (area, gdp, power) if key_of(each.name) not in replaced), *counts, *own]


def silent_share(dataset: Dataset) -> Floats:
    """(places,): the share of the periods in which each was not reporting."""
    share: Floats = (clean(dataset, dataset.metric()).flags == Flag.NOT_REPORTING).mean(axis=1)
    return share


def _without(variable: Variable, rows: Integers, why: str) -> Variable:
    values = variable.values.copy()
    values[rows] = np.nan
    return replace(variable, values=values, gaps=variable.gaps | dict.fromkeys(rows.tolist(), why))


def _own(name: str, values: Floats, source: str) -> Variable:
    """Its unit is unknown, so it is never divided by the population, and logged only if it has a long tail."""
    plain = " ".join("GDP" if word == "gdp" else word for word in name.replace("_", " ").split())
    inside = plain if plain[1:2].isupper() else plain[:1].lower() + plain[1:]
    known = values[~np.isnan(values)]
    long_tailed = known.min() >= 0 and np.mean((known - known.mean()) ** 3) > known.std() ** 3
    traits = (f"low {inside}", f"high {inside}")
    return Variable(
        name, inside, plain[:1].upper() + plain[1:], values, source, Role.OWN, traits, logged=bool(long_tailed)
    )


def running_total(dataset: Dataset, metric: str) -> Floats:
    """Everything reported up to the last date. NaN where nothing was, or the series has ended."""
    counts = dataset.series[metric]
    total: Floats = counts.opening + np.nansum(counts.values, axis=1)
    unreported = np.isnan(counts.values).all(axis=1) & (counts.opening == 0)
    return np.where(unreported | (counts.ended < len(dataset.dates)) | (total < 0), np.nan, total)


def _total(dataset: Dataset, metric: str, per_person: bool) -> Variable:
    counts, people = dataset.series[metric], dataset.places["population"].to_numpy(float)
    total, label = running_total(dataset, metric), metric[:1].upper() + metric[1:]
    role = Role.MAIN if metric in (dataset.metric(), "deaths") else Role.SPARE
    doubtful = np.zeros(len(total), dtype=bool)
    if role is Role.SPARE and not counts.measure.per:
        doubtful = (total == 0) & (running_total(dataset, dataset.metric()) > _SILENT_FROM)
    if counts.measure.per:
        total, label = total * MILLION / counts.measure.per, f"{label} per million"
    elif per_person:
        total, label = ratio(total * MILLION, people), f"{label} per million"
    ended = np.flatnonzero(counts.ended < len(dataset.dates))
    last = dataset.dates[0] + (counts.ended - 1) * np.timedelta64(dataset.period.days, "D")
    return Variable(
        metric,
        metric,
        label,
        total,
        f"{dataset.source}, total to date",
        role,
        (f"few reported {metric}", f"many reported {metric}"),
        unusable=f"The series ended on {last[ended].max()}." if len(ended) * 2 > len(total) else "",
        gaps=dict.fromkeys(ended.tolist(), f"No current figure for {metric}"),
        doubtful=tuple(np.flatnonzero(doubtful).tolist()),
    )


def key_of(name: str) -> str:
    """A variable's name without case or punctuation.

    >>> key_of("GDP_PPP") == key_of("gdp-ppp")
    True
    """
    return words(name).replace(" ", "") or name
