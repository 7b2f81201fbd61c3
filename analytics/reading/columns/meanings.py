"""What a header says of a column's numbers: what they measure, and in which unit."""

import re
from dataclasses import dataclass, replace

from ...dataset.calendar import Period
from ...dataset.measure import MILLION, PERCENT, Kind, Measure
from .vocabulary import DISEASES, UNNAMED, english, has, in_a_sentence, words

NEW, CUMULATIVE = "new", "cumulative"
METRICS = {
    "cases": r"cases?|confirmed|infections?|infected|positives?|diagnoses",
    "deaths": r"deaths?|died|dead|fatalit(y|ies)|mortality",
    "admissions": r"admissions?|admitted|hospitali[sz](ations?|ed)",
    "recoveries": r"recovered|recover(y|ies)",
    "tests": r"tests|tested",
}
# A dataset lists its metrics by their family, and the first is the default.
FAMILIES = ("cases", "deaths", "admissions", UNNAMED, "shares", "levels", "recoveries", "tests")
_OTHER_COUNTS = {
    "cases": rf"suspected|probable|detections|notifications|consultations|visits|{DISEASES}",
    "tests": r"specimens|samples",
}
_GENERIC = r"values?|observations?|counts?|number|n|num|total|rate|incidence"
_NEW = r"new|daily|weekly|monthly|incident"
_SURELY_CUMULATIVE = r"cum|cumul\w*|(year |season )?to date|ytd"
_CUMULATIVE = rf"{_SURELY_CUMULATIVE}|total|tot|running"
_PER = {
    r"million|1 ?m|1 ?000 ?000": MILLION,
    r"100 ?k|100 ?000|hundred thousand|100 mil": 100_000,
    r"10 ?k|10 ?000": 10_000,
    r"thousand|1 ?k|1 ?000": 1_000,
    r"hundred|100": 100,
    r"capita|person": 1,
}
_NOT_PEOPLE = r"consultations|visits|encounters|outpatients|admissions|tests|births|calls"  # that a rate may be per
_PERCENT = r"percent(age)?|per cent|pct|perc"
_FRACTION = r"fraction|proportion|prop|share"
_POSITIVITY = r"positivity|positive (test )?rate|rate positive"
_LEVEL = (
    r"current(ly)?|occupied|occupancy|beds?|inpatients?|(hosp\w*|icu) patients|in (hospital|icu)|on ventilators?"
    r"|patients hospitali[sz]ed|hospitali[sz]ed patients"
    r"|active|census|viral (load|activity)|concentration|conc|copies|level"
)
_DATED_BY = r"by (specimen|publish|report|death|onset) date"
_PADDING = (
    rf"of|the|no|reported|covid( ?19)?|people|population|pop|inhabitants|per (day|week)|hospital|metric|{_DATED_BY}"
)
_PLAIN = "|".join([f"per ?({'|'.join(_PER)})", _PADDING, _NEW, _CUMULATIVE, _GENERIC, *METRICS.values()])
_SMOOTHED = r"smooth\w*|average|avg|mean|rolling|moving|biweekly|\d+ ?days?|change|growth"
_WORKED_OUT = r"low(er)?|up(per)?|ci|min|max|est|forecast|predicted|expected|excess|ratio|per case|previous|threshold"
_IDENTIFIER = r"u?u?id|code|flag|definition"


@dataclass(frozen=True)
class Meaning:
    """What a column of numbers holds.

    Attributes:
        metric: The name by which it is chosen.
        kind: A count, a rate, a share or a level.
        form: "new", "cumulative", or "" until that is known.
        per: As in `Measure`, but 0 until it is known.
        of: As in `Measure`.
        name: What sentences call it, if that is not `metric`.
        family: One of the `FAMILIES`.
        plain: Whether the header has only everyday words, unlike "deaths male" or "cases smoothed".
    """

    metric: str
    kind: Kind = Kind.COUNT
    form: str = ""
    per: int = 0
    of: str = ""
    name: str = ""
    family: str = UNNAMED
    plain: bool = False

    @property
    def measure(self) -> Measure:
        per = self.per or (MILLION if self.kind is Kind.RATE else 0)
        return Measure(self.name or self.metric, self.kind, per, self.of)

    @property
    def is_events(self) -> bool:
        """Whether it could be given as a running total."""
        return self.kind in (Kind.COUNT, Kind.RATE)

    def about(self, disease: str) -> "Meaning":
        """The same, named for a disease: "influenza positivity"."""
        name = self.name or self.metric
        if not disease or disease.casefold() in name.casefold():
            return self
        return replace(self, name=disease if name == UNNAMED else f"{disease} {name}")


def meaning_of(header: str) -> Meaning | None:
    """None if the header has no word for a measurement.

    >>> meaning = meaning_of("total_deaths_per_million")
    >>> meaning.metric, meaning.form, meaning.measure.unit
    ('deaths', 'cumulative', 'deaths per million')
    >>> [meaning_of(header).measure.unit for header in ("Suspected cases", "percent_positive", "beds_occupied")]
    ['suspected cases', '% of tests', 'beds occupied']
    """
    text = english(header)
    if has(_IDENTIFIER, text):
        return None
    per = next((size for pattern, size in _PER.items() if has(f"per ?({pattern})", text)), 0)
    if has(f"{_PERCENT}|{_FRACTION}|{_POSITIVITY}", text):
        return _share(header)
    if has(_LEVEL, text) and not has(f"{_NEW}|{_SURELY_CUMULATIVE}|admissions?|week", text):
        return Meaning(in_a_sentence(words(header)), Kind.LEVEL, NEW, family="levels")

    named = metrics_in(header)
    families = named or [family for family, pattern in _OTHER_COUNTS.items() if has(pattern, text)]
    if not families and not per and not has(f"{_GENERIC}|{_NEW}|{_CUMULATIVE}", text):
        return None
    family = families[-1] if families else UNNAMED  # In "confirmed deaths" the more specific word comes later.
    plain = not re.sub(rf"\b({_PLAIN})\b", "", text).strip() and bool(named or not families)
    kind = Kind.RATE if per or has("rate", text) else Kind.COUNT
    metric = family if plain else own_name(header)
    whole = re.search(rf"\bper ?(?:{'|'.join(_PER)}) ((?:\w+ )?(?:{_NOT_PEOPLE}))\b", text)
    form = _form(text, plain and bool(named))
    return Meaning(metric, kind, form, per, whole[1] if whole else "", family=family, plain=plain)


def with_its_disease(meaning: Meaning, header: str) -> Meaning:
    """The meaning of a header in which COVID-19 is not to be taken for granted."""
    if not (meaning.plain and disease_in(header)):
        return meaning
    return replace(meaning, metric=own_name(header), form=_form(english(header), is_everyday=False), plain=False)


def _form(text: str, is_everyday: bool) -> str:
    if has(_SURELY_CUMULATIVE, text):
        return CUMULATIVE
    if has(_NEW, text):
        return NEW
    # "Total cases" is a running total, but in "total flu admissions" it may as well be a sum over ages.
    return CUMULATIVE if is_everyday and has(_CUMULATIVE, text) else ""


def _share(header: str) -> Meaning:
    text = english(header)
    per = PERCENT if has(_PERCENT, text) else 0
    if not has(r"positiv\w*|pos", text):
        metric = in_a_sentence(words(header.replace("%", " percent ")))
        return Meaning(metric, Kind.SHARE, NEW, per, family="shares")
    subject = _without(rf"{_PERCENT}|{_FRACTION}|{_GENERIC}|positiv\w*|pos|tests?|of|", header)
    return Meaning(f"{subject} positivity".strip(), Kind.SHARE, NEW, per, "tests", family="shares")


def own_name(header: str) -> str:
    """A header in its own words, without those for its form and unit.

    >>> own_name("new_RSV_cases_per_100k"), own_name("measles_total"), own_name("Casos graves acumulados")
    ('RSV cases', 'measles', 'casos graves')
    """
    before_unit = re.sub(rf" (per|por|pour|pro) ?({'|'.join(_PER)})\b.*", "", words(header))
    name = _without(f"{_NEW}|{_CUMULATIVE}|{_GENERIC}", before_unit).removeprefix("of ").removeprefix("de ")
    return name or in_a_sentence(words(header)) or UNNAMED


def _without(pattern: str, header: str) -> str:
    return in_a_sentence(" ".join(word for word in words(header).split() if not re.fullmatch(pattern, english(word))))


def names_a_metric(header: str) -> bool:
    """Unlike "value" or "rate"."""
    meaning = meaning_of(header)
    return meaning is not None and meaning.family != UNNAMED


def metrics_in(text: str) -> list[str]:
    return [metric for metric, pattern in METRICS.items() if has(pattern, english(text))]


def disease_in(text: str) -> str:
    """The one disease that a header or a file's name mentions, or ""."""
    found = {match[0] for match in re.finditer(rf"\b({DISEASES})\b", english(text))}
    return in_a_sentence(re.sub(r"covid.*|sars.*", "COVID-19", found.pop())) if len(found) == 1 else ""


def days_covered(header: str) -> int:
    """For a sum over the days before each date, such as a 7-day incidence, how many. Otherwise 0.

    >>> [days_covered(header) for header in ("rate_14_day", "weekly_cases", "cases_7_day_average")]
    [14, 7, 0]
    """
    text = english(header)
    if has(r"smooth\w*|average|avg|mean|ma", text):
        return 0
    if stated := re.search(r"(\d+) ?days?\b", text):
        return int(stated[1])
    return Period.WEEK.days if has("weekly", text) else 0


def is_worked_out(header: str) -> bool:
    """Whether a column is an average, a bound or the like, and so is read only when it is asked for."""
    return has(f"{_SMOOTHED}|{_WORKED_OUT}", english(header))
