"""Every place's briefing on every date of several datasets, read against the numbers."""

import re
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from briefing.briefed import Briefed, all_words
from seasons.seasonal import dataset_of, winters

from waveatlas.analytics import Measure, Period, Settings, load
from waveatlas.analytics.dataset.measure import Kind
from waveatlas.components.charts.outlook.wave_layer import wave_layer
from waveatlas.components.text.briefing.overview import overview
from waveatlas.components.text.briefing.place import place_briefing
from waveatlas.components.text.outlook.record import trust
from waveatlas.components.text.outlook.watchlist import Watchlist

NUMBER = r"(\d[\d,]*(?:\.\d+)?)"
NEVER = re.compile(
    r"\b(nan|inf|NaT|None|undefined|daies|variants?)\b|  | [.,;:]|\.\.|[({]\)|[{}]|–|; \.|\bfrom \."
    r"|(?<![\d,.])1 (cases|weeks|months|days|regions|countries)|(influenza|positivity|measles) were|cases was"
)
CHANGE = re.compile(
    rf"(rising|falling|steady)(?: fast)? in [^:]*: {NUMBER}[^,]*(?:,\d+[^,]*)?, (?:up from|down from|against) {NUMBER}"
)


def _patchy_counts():
    """Weekly influenza with gaps, a spike, a place of very few, and a total."""
    values = winters(6, 4.5)
    values[1, [150, 151, 200]], values[2, 170] = np.nan, 5000
    values[3] = np.random.default_rng(0).poisson(values[3] / 200)
    values[5] = np.nansum(values[:5], axis=0)
    return dataset_of(values, Measure("influenza"), totals=(5,), incomplete=1)


MADE_UP = {
    "counts": _patchy_counts,
    "shares": lambda: dataset_of(winters(4, 1.5).clip(0, 1200) / 1200, Measure("positivity", Kind.SHARE, 1, "tests")),
    "months": lambda: dataset_of(winters(4, 6.5, period=Period.MONTH), Measure("measles"), period=Period.MONTH),
    "embedded": load,
}


@cache
def briefed(name):
    return Briefed(replace(MADE_UP[name](), source="A test"))


def number(text):
    return float(text.replace(",", ""))


def faults_of(findings, place):
    briefing, prospects = place_briefing(findings, place), findings.prospects(place)
    text, tiles = all_words(briefing), {tile.label: tile.value for tile in briefing.tiles}
    if found := NEVER.search(text):
        yield f"says {found[0]!r}"
    for way, now, before in CHANGE.findall(text):
        now, before = number(now), number(before)
        if not {"rising": now >= before, "falling": now <= before, "steady": before / 1.3 <= now <= before * 1.3}[way]:
            yield f"{way} from {before} to {now}"
    if findings.latest.measure_of(place).kind is Kind.SHARE and re.search(r"\b(10[1-9]|1[1-9]\d)% of", text):
        yield "a share is over 100%"
    if prospects is None:
        return
    if tiles["Trend"] != prospects.trend_label():
        yield f"the briefing says {tiles['Trend']} and the panel {prospects.trend_label()}"
    if not findings.watchlist.line(place).startswith(prospects.description()):
        yield "the watchlist has another description"
    if found := re.search(rf"expect about {NUMBER}.*? between {NUMBER}%? and {NUMBER}", text):
        middle, low, high = map(number, found.groups())
        if not low <= middle <= high or (prospects.measure.kind is Kind.SHARE and high > 100):
            yield f"expects {middle}, from {low} to {high}"
    stated = re.search(r"a new wave starts within .*? is (?:under |over )?(\d+)%", text)
    if stated and "no warning is given" not in text and (int(stated[1]) >= 40) != ("counts as a warning" in text):
        yield f"its warning does not go with {stated[1]}%"


def scan(every):
    """Each fault, with the briefing that has it."""
    for window in range(len(every.analysis.ends)):
        findings = every.findings(window)
        whole = all_words(overview(findings))
        if found := NEVER.search(whole):
            yield f"says {found[0]!r}", whole
        for place in range(len(every.words.names)):
            for fault in faults_of(findings, place):
                yield fault, all_words(place_briefing(findings, place))


@pytest.mark.parametrize("name", MADE_UP)
def test_every_briefing_agrees_with_its_numbers(name):
    assert next(scan(briefed(name)), None) is None


def test_so_does_every_one_on_influenza_admissions(public):
    every = Briefed(load(public / "samples" / "target-hospital-admissions.csv", since="2024-10-01").as_of("2025-03-31"))
    assert next(scan(every), None) is None
    record_high = place_briefing(every.on("2025-02-15"), every.query.dataset.row_of("Pennsylvania"))
    assert "falling" not in record_high.headline


def test_the_number_in_a_headline_is_the_reported_one():
    every = briefed("embedded")
    dataset, checked = every.query.dataset, 0
    for window in range(3, len(every.analysis.ends), 4):
        findings = every.findings(window)
        days = dataset.series["cases"].values[:, : dataset.calendar.ended_by(findings.date)][:, -7:]
        for place in np.flatnonzero((days >= 0).all(axis=1)).tolist():
            if found := re.search(rf"(?:2020:|jumped to) {NUMBER}", place_briefing(findings, place).headline):
                assert number(found[1]) == days[place].sum()
                checked += 1
    assert checked > 500


def test_a_count_of_warnings_names_whoever_it_leaves_out():
    every, left_out = briefed("embedded"), 0
    outlook, sweden = every.on().outlook, every.query.dataset.row_of("Sweden")
    chances, reported = outlook.wave_probability.copy(), outlook.reported_threshold.copy()
    chances[outlook.given[:, sweden], sweden] = 0.9
    reported[:, sweden] = 0  # as if its reports were overdue
    outlook = replace(outlook, wave_probability=chances, reported_threshold=reported)
    for window in range(len(every.analysis.ends)):
        watchlist = Watchlist(outlook, every.analysis, window, every.words.focus())
        shown = {place: watchlist.of(place).wave_chance() for place in np.flatnonzero(watchlist.given).tolist()}
        likely = {place for place, chance in shown.items() if int(re.search(r"\d+", chance)[0]) >= 40}
        assert set(watchlist.places) <= likely
        missing = likely - set(watchlist.places)
        assert ("leaves out" in watchlist.count()) == bool(missing)
        if len(missing) == 1:
            assert every.words.names[missing.pop()] in watchlist.count()
            left_out += 1
    assert left_out


def test_a_briefing_leads_with_intensity_trend_and_peak():
    every = briefed("counts")
    briefing = place_briefing(every.on("2019-01-13"), 0)
    assert re.match(r"Influenza cases in P00 were at \w+( high)? intensity and rising", briefing.headline)
    assert "peak" in briefing.headline
    assert [tile.label for tile in briefing.tiles] == ["Intensity", "Trend", "Peak", "Among regions"]
    assert "transition index" in all_words(briefing)


def test_with_no_seasons_a_record_is_still_called_one():
    every = briefed("embedded")
    india, italy = (place_briefing(every.on(), every.query.dataset.row_of(code)).headline for code in ("IND", "ITA"))
    assert "the highest in its reports" in india
    assert "highest" not in italy


def test_a_batch_is_given_as_reported_with_the_estimate_beside_it(public):
    dataset = load(public / "samples" / "owid-monkeypox-data.csv", since="2023-05-01")
    headline = place_briefing(Briefed(dataset).on("2023-09-12"), dataset.row_of("China")).headline
    assert re.search(r": 523, .* an estimated \d+", headline)


def test_months_are_never_called_weeks():
    every = briefed("months")
    for place in range(4):
        assert "week" not in all_words(place_briefing(every.on(), place))
    assert "In four months" in all_words(place_briefing(every.on(), 0))


def test_an_incomplete_week_is_reported_so_far_beside_its_estimate():
    text = all_words(place_briefing(briefed("embedded").on(), load().row_of("Spain")))
    assert re.search(r"reported 7,585 cases so far.*an estimated [\d,]+ once late reports are in", text)


def test_a_place_with_no_count_yet_is_not_passed_off_as_surely_low():
    every, lesotho = briefed("embedded"), load().row_of("LSO")
    texts = [all_words(place_briefing(every.on(date), lesotho)) for date in ("2020-05-01", "2020-07-01")]
    assert ["may not be counted here" in text for text in texts] == [True, False]


def test_the_verdict_says_when_most_warnings_were_false():
    for name in MADE_UP:
        record = briefed(name).on().record
        if record.warnings.given >= 30:
            assert ("Most wave warnings came true" in trust(record)) == (record.warnings.right >= 0.55)
            assert ("false alarms" in trust(record)) == (record.warnings.right <= 0.45)


def test_lined_up_curves_get_one_answer_on_their_own_dates():
    calendar = briefed("embedded")
    calendar.on()
    every = calendar.with_settings(Settings.from_preset("rios2021", reference="BRA"))
    outlook, analysis = every.on().outlook, every.analysis
    layer, dates = wave_layer(outlook, analysis), set()
    for window in range(len(analysis.ends)):
        watchlist = Watchlist(outlook, analysis, window, every.words.focus())
        assert (layer.grey[window] == 0).tolist() == watchlist.given.tolist()
        for place in np.flatnonzero(watchlist.given).tolist():
            prospects = watchlist.of(place)
            assert layer.values[window][place] == prospects.wave_chance()
            assert 0 <= (analysis.own_ends[window, place] - outlook.origins[prospects.origin]).astype(int) < 7
            dates.add((window, prospects.origin))
        for place in watchlist.places[:1]:
            assert watchlist.of(place).date in watchlist.line(place)
    assert len(dates) > len(analysis.ends)


def test_the_wave_layers_headline_is_about_the_chosen_continent():
    every = briefed("embedded")
    findings, window = every.on(), every.analysis.latest
    in_europe = findings.dataset.places["continent"].to_numpy()[findings.watchlist.places] == "Europe"
    headline = wave_layer(findings.outlook, every.analysis).headline(window, every.words.focus(None, "Europe"))
    assert 0 < in_europe.sum() < len(in_europe)
    assert re.search(rf"2020, {in_europe.sum()} .*in Europe .*chance of a wave", headline)


def test_recoveries_get_a_forecast_and_no_wave():
    every = Briefed(dataset_of(winters(3, 0.6), Measure("recoveries")))
    text = all_words(place_briefing(every.on(), 0))
    assert "four weeks" in text
    assert "wave" not in (text + all_words(overview(every.on()))).lower()
