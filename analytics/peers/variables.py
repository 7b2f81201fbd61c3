"""The variables that places could be compared on, as a reader sees them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import Enum

import numpy as np

from ..arrays import Floats, ratio
from ..dataset.dataset import Dataset
from ..dataset.measure import Kind, Measure
from ..dataset.nouns import noun
from ..dataset.overall import incomparable, overall, reports_due
from ..errors import setting
from ..reading.columns.vocabulary import words
from ..repairs.cleaning import Flag, clean
from .facts import Fact, facts_of

_FETCH = f"Add the World Bank’s through {setting('data')}, or run: waveatlas data fetch worldbank"
_MOST_SILENCE = 0.5  # of the time. Beyond this, a low total says more about the reporting than the epidemic.
_MOST_SILENCE_IN_MEAN = 0.75  # A gap does not lower a mean, and many places report only in season.
_SILENT_FROM = 100  # cases beside which a total of no recoveries or no tests means that none are reported
_MOST_ENDED = 0.5  # of the places: if more have stopped, the series has
_WORLDWIDE = 100  # places. Among fewer, such as the EU's, the lowest incomes need not be low.
_LONG_TAIL = 1  # the skewness above which ratios say more than differences


class Role(Enum):
    """The value is the share of the places that a variable may lack and still be used without being asked for."""

    MAIN = 0.5
    OWN = 0.15
    SPARE = 0.0  # It says much the same as a main variable, so it is not worth losing a place for.


@dataclass(frozen=True)
class Trait:
    """What places with a low or a high value have, such as "few reported" and "cases"."""

    degree: str
    subject: str


@dataclass(frozen=True, eq=False)
class Variable:
    name: str  # as in the `variables` setting
    subject: str  # what a place can lack a figure for
    label: str  # with the unit
    values: Floats  # (places,), NaN where unknown
    source: str
    role: Role
    traits: tuple[Trait, Trait]  # of low and of high values
    prefix: str = ""  # of an amount
    logged: bool = True  # whether ratios matter more than differences
    measure: Measure | None = None  # if it is one of the dataset's metrics
    unusable: str = ""  # why no place can be compared on it
    gaps: Mapping[int, str] = field(default_factory=dict)  # why a place lacks it, where there is more to say than that
    doubtful: tuple[int, ...] = ()  # places whose zero is more likely silence


def all_variables(dataset: Dataset, silence: Floats, *, per_person: bool) -> list[Variable]:
    """Every variable of the paper and of the dataset at its last date, usable or not. See `silent_share`."""
    usual_facts, own_facts = facts_of(dataset)
    population, *facts = _of_the_place(dataset, usual_facts, per_person)
    metrics = [_of_metric(dataset, metric, per_person) for metric in dataset.series]
    if per_person or not dataset.measure().needs_population:  # The paper's recipe takes totals as they are.
        most = _MOST_SILENCE if dataset.measure().is_incidence else _MOST_SILENCE_IN_MEAN
        silent = dict.fromkeys(np.flatnonzero(silence > most).tolist(), "Not reporting for most of the time")
        metrics = [_without(each, silent) for each in metrics]
    taken = {variable.name for variable in (population, *metrics)}
    own = [_own(f"{name} (own)" if name in taken else name, fact) for name, fact in own_facts.items()]
    replaced = {key_of(name) for name in own_facts}
    return [population, *(each for each in facts if key_of(each.name) not in replaced), *metrics, *own]


def silent_share(dataset: Dataset) -> Floats:
    """(places,): the share of the periods in which each was not reporting."""
    flags = clean(dataset, dataset.metric()).flags
    share: Floats = ((flags == Flag.NOT_REPORTING) | ((flags == Flag.MISSING) & reports_due(dataset))).mean(axis=1)
    return share


def _without(variable: Variable, reasons: Mapping[int, str]) -> Variable:
    """The variable with no figure for these rows. One that had none already keeps its own reason."""
    reasons = {row: why for row, why in reasons.items() if not np.isnan(variable.values[row])}
    values = variable.values.copy()
    values[list(reasons)] = np.nan
    return replace(variable, values=values, gaps={**variable.gaps, **reasons})


def key_of(name: str) -> str:
    """A variable's name without case or punctuation.

    >>> key_of("GDP_PPP") == key_of("gdp-ppp")
    True
    """
    return words(name).replace(" ", "") or name


def _traits(low: str, high: str, subject: str) -> tuple[Trait, Trait]:
    return Trait(low, subject), Trait(high, subject)


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def _of_the_place(dataset: Dataset, facts: Mapping[str, Fact], per_person: bool) -> list[Variable]:
    """Population, area, GDP and GDP at purchasing power."""
    people = dataset.population
    are_countries = dataset.places["code"][~dataset.is_total].ne("").any()

    def variable(name: str, subject: str, label: str, role: Role, sized: str, prefix: str = "") -> Variable:
        traits = _traits("small", "large", sized)
        if fact := facts.get(name):
            return Variable(name, subject, label, fact.values, fact.source, role, traits, prefix)
        why = f"There is no source for it. {_FETCH}" if are_countries else "There is no source for it."
        return Variable(name, subject, label, np.full(len(people), np.nan), "", role, traits, unusable=why)

    def relative(whole: Variable, label: str, values: Floats, traits: tuple[Trait, Trait]) -> Variable:
        return replace(whole, label=label, values=values, traits=traits) if per_person and not whole.unusable else whole

    sizes = _traits("small", "large", "populations")
    incomes = _traits("low", "high", "incomes") if len(people) >= _WORLDWIDE else _traits("lower", "higher", "incomes")
    area = variable("area", "area", "Area, km²", Role.MAIN, "areas")
    gdp = variable("gdp", "GDP", "GDP", Role.MAIN, "economies", "$")
    power = variable("gdp-ppp", "purchasing power", "GDP at purchasing power", Role.SPARE, "economies", "$")
    return [
        Variable("population", "population", "Population", people, "The data’s populations", Role.MAIN, sizes),
        relative(area, "People per km²", ratio(people, area.values), _traits("sparse", "dense", "settlement")),
        relative(gdp, "GDP per person", ratio(gdp.values, people), incomes),
        relative(power, "Purchasing power per person", ratio(power.values, people), incomes),
    ]


def _own(name: str, fact: Fact) -> Variable:
    """Its unit is unknown, so it is never divided by the population, and logged only if it has a long tail."""
    plain = " ".join("GDP" if word == "gdp" else word for word in name.replace("_", " ").split())
    is_abbreviation = plain[1:2].isupper()
    subject = plain if is_abbreviation else plain[:1].lower() + plain[1:]
    known = fact.values[~np.isnan(fact.values)]
    is_skewed = np.mean((known - known.mean()) ** 3) > _LONG_TAIL * known.std() ** 3
    traits = _traits("low", "high", subject)
    logged = bool(known.min() >= 0 and is_skewed)
    return Variable(name, subject, _capitalised(plain), fact.values, fact.source, Role.OWN, traits, logged=logged)


def _reported(dataset: Dataset, metric: str) -> Floats:
    """The total or mean of all that was reported up to the last date. NaN where the series has ended."""
    series = dataset.series[metric]
    whole = overall(series)
    return np.where((series.ended < len(dataset.dates)) | (whole < 0), np.nan, whole)


def _of_metric(dataset: Dataset, metric: str, per_person: bool) -> Variable:
    """A count's total, per million if `per_person`; a rate's total, or a share's or level's mean, in its own unit."""
    series = dataset.series[metric]
    measure, values = series.measure, _reported(dataset, metric)
    is_count = measure.kind is Kind.COUNT
    role = Role.MAIN if metric in (dataset.metric(), "deaths") else Role.SPARE
    doubtful = np.zeros(len(values), dtype=bool)
    if role is Role.SPARE and is_count and dataset.measure().kind is Kind.COUNT:
        doubtful = (values == 0) & (_reported(dataset, dataset.metric()) > _SILENT_FROM)
    if per_person or not measure.needs_population:
        values = values * measure.to_level(dataset.population)
    apart = incomparable(dataset, metric)
    values[list(apart)] = np.nan

    ended = np.flatnonzero(series.ended < len(dataset.dates))
    unusable = ""
    if len(ended) > _MOST_ENDED * len(values):
        unusable = f"The series ended on {dataset.calendar.last_days(series.ended[ended].max() - 1)}."
    degrees = ("few reported", "many reported") if is_count else ("lower", "higher")
    return Variable(
        name=metric,
        subject=noun(measure),
        label=_capitalised(_label(dataset, measure, per_person)),
        values=values,
        source=f"{dataset.source}, {'total' if measure.is_incidence else 'mean'} to date",
        role=role,
        traits=_traits(*degrees, noun(measure)),
        measure=measure,
        unusable=unusable,
        gaps=dict.fromkeys(ended.tolist(), f"No current figure for {noun(measure)}") | apart,
        doubtful=tuple(np.flatnonzero(doubtful).tolist()),
    )


def _label(dataset: Dataset, measure: Measure, per_person: bool) -> str:
    if measure.kind is Kind.COUNT:
        return f"{noun(measure)} per million" if per_person else noun(measure)
    if measure.is_incidence:
        return f"total {measure.unit}"
    unit = measure.level_unit(dataset.period)
    return f"mean {unit}" if unit.startswith(measure.name) else f"mean {measure.name}, {unit}"
