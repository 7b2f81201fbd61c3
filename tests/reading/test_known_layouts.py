"""Publishers' layouts: small imitations, and the values that their real files are known to hold."""

import numpy as np
import pytest
from made_up import totals
from reading.read_back import said

from waveatlas.analytics import WaveAtlasError, load

POSITIVITY = "2026-01-09_sentinelTestsDetectionsPositivity.csv.gz"
RATES = "2026-01-09_ILIARIRates.csv.gz"
GERMANY = "IfSG_Influenzafaelle.tsv"


def value_on(dataset, place, date, metric=""):
    return (
        dataset.series[dataset.metric(metric)]
        .values[dataset.row_of(place), dataset.dates == np.datetime64(date)]
        .item()
    )


@pytest.mark.parametrize(
    ("name", "place", "date", "metric", "value", "unit"),
    [
        ("ILINet.csv", "Texas", "2026-01-03", "", 6.58236, "% of visits"),
        (POSITIVITY, "France", "2026-01-04", "", 76.1, "% of tests"),
        (POSITIVITY, "Slovakia", "2025-10-26", "", 0, "% of tests"),
        (RATES, "Austria", "2025-12-14", "", 2751, "ILI consultations per 100,000"),
        (GERMANY, "Bayern", "2026-01-04", "", 4321, "influenza cases"),
        (GERMANY, "Bayern", "2026-01-04", "incidence", 32.57, "influenza cases per 100,000"),
        ("target-ed-visits-prop.csv", "New York", "2025-12-27", "", 0.094, "fraction of emergency visits"),
        ("cases_month.csv", "Madagascar", "2019-02-28", "", 67_929, "measles cases"),
        ("National_extract_V1_3.zip", "Bangladesh", "2023-11-30", "", 46_026, "dengue cases"),
        ("mpox_line_list.csv", "Spain", "2022-07-08", "", 776, "mpox cases"),
    ],
)
def test_a_real_file_loads_with_no_options(public, name, place, date, metric, value, unit):
    dataset = load(public / "surveillance" / name)
    assert (value_on(dataset, place, date, metric), dataset.measure(metric).unit) == (value, unit)


def test_what_else_the_real_files_hold(public):
    folder = public / "surveillance"
    assert sum(totals(load(folder / "mpox_line_list.csv")).values()) == 13_436
    germany = load(folder / GERMANY, where="Altersgruppe=60+")
    assert germany.totals == (germany.find("DEU"),)
    assert germany.population[germany.find("Bayern")] == pytest.approx(3.78e6, rel=0.01)
    with pytest.raises(WaveAtlasError, match="names no places"):
        load(folder / "amelag_aggregierte_kurve.tsv")


ERVISS = "survtype,countryname,yearweek,{}indicator,age,value\n"


def test_ervisss_two_files_load_together_and_malta_keeps_its_own_unit(tmp_path):
    rates = [
        f"s,{place},2025-W50,ILIconsultationrate,{age},7.5\n"
        for place in ("Malta", "Spain")
        for age in ("0-4", "total")
    ]
    tests = [
        f"s,Spain,2025-W50,{pathogen},{indicator},total,{value}\n"
        for pathogen in ("Influenza", "RSV")
        for indicator, value in (("detections", 0), ("positivity", 0), ("tests", 42))
    ]
    (tmp_path / "ILIARIRates.csv").write_text(ERVISS.format("") + "".join(rates))
    (tmp_path / "sentinelTestsDetectionsPositivity.csv").write_text(ERVISS.format("pathogen,") + "".join(tests))
    dataset = load(tmp_path)
    series = dataset.series["ILI consultations"]
    assert [series.measure_of(row).unit.split(" per ")[1] for row in range(2)] == ["100 consultations", "100,000"]
    rsv = dataset.where(pathogen="RSV").series["positivity"]
    assert (rsv.measure.name, rsv.values[1, 0], rsv.denominators[1, 0]) == ("RSV positivity", 0, 42)


FLUNET = """COUNTRY_CODE,COUNTRY_AREA_TERRITORY,ISO_WEEKSTARTDATE,ISO_YEAR,ISO_WEEK,MMWR_WEEKSTARTDATE,MMWR_YEAR,\
MMWR_WEEK,ORIGIN_SOURCE,SPEC_PROCESSED_NB,INF_A,INF_B,INF_ALL,RSV_PROCESSED,RSV,ISO2
ESP,Spain,2024-01-01,2024,1,2023-12-31,2024,1,SENTINEL,100,10,,10,,,ES
ESP,Spain,2024-01-01,2024,1,2023-12-31,2024,1,NONSENTINEL,300,50,20,70,,,ES
ESP,Spain,2024-01-01,2024,1,2023-12-31,2024,1,NOTDEFINED,400,60,20,80,,,ES
ESP,Spain,2024-01-08,2024,2,2024-01-07,2024,2,SENTINEL,8,,,,,,ES
PER,Peru,2024-01-01,2024,1,2023-12-31,2024,1,NOTDEFINED,50,5,,5,20,4,PE
PER,Peru,2024-01-08,2024,2,2024-01-07,2024,2,NOTDEFINED,3,9,,9,,,PE
X09,"United Kingdom, England",2024-01-01,2024,1,2023-12-31,2024,1,SENTINEL,90,9,,9,,,GB
X11,"United Kingdom, Scotland",2024-01-01,2024,1,2023-12-31,2024,1,SENTINEL,8,6,,6,,,GB
X12,"United Kingdom, Wales",2024-01-01,2024,1,2023-12-31,2024,1,SENTINEL,2,0,,,,,GB
"""


def test_flunet_counts_no_specimen_twice(read):
    dataset = read(FLUNET, "VIW_FNT.csv")
    positivity = dataset.series["influenza positivity"]
    assert (list(dataset.places["id"]), str(dataset.dates[0])) == (["PER", "ESP", "GBR"], "2024-01-07")
    np.testing.assert_allclose(positivity.values, [[10, np.nan], [20, 0], [15, np.nan]])
    assert positivity.denominators[:, 0].tolist() == [50, 400, 100]
    assert totals(dataset, "influenza detections") == {"PER": 14, "ESP": 80, "GBR": 15}
    assert value_on(dataset.where(origin_source="sentinel"), "Spain", "2024-01-07") == 10
    assert "Outside 0 to 100%" in said(dataset)


def test_ilinet_prefers_the_weighted_share_where_it_has_one(read):
    header = "REGION TYPE,REGION,YEAR,WEEK,% WEIGHTED ILI,%UNWEIGHTED ILI,AGE 0-4,ILITOTAL,TOTAL PATIENTS\n"
    dataset = read(header + "HHS Regions,Region 1,2024,1,3.5,2,7,20,1000\nHHS Regions,Region 2,2024,1,X,X,X,X,X")
    assert value_on(dataset, "Region 1", "2024-01-06") == 3.5
