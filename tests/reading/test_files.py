"""Text encodings, and limits that apply before memory is taken."""

import gzip
import io
import zipfile

import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.parquet
import pytest

from waveatlas.analytics import WaveAtlasError
from waveatlas.analytics.reading.files import limits
from waveatlas.analytics.reading.files.opening import open_bytes


def table_of(names):
    return "place,date,cases\n" + "".join(f"{name},2024-01-{day:02},{day}\n" for name in names for day in range(1, 15))


def places_in(table):
    return list(dict.fromkeys(table.text("place").to_pylist()))


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1250", ["Łódź", "Warszawa"]),
        ("cp1250", ["Plzeň", "Ústí nad Labem", "Brno"]),
        ("cp1252", ["Kärnten", "Wien"]),
        ("cp1252", ["Genève", "Neuchâtel", "Zürich"]),
        ("cp1252", ["São Paulo", "Ceará", "Rondônia"]),
        ("cp1252", ["Nariño", "Bogotá", "Chocó"]),
        ("cp1251", ["Москва", "Тверь"]),
        ("cp1253", ["Αττική", "Κρήτη"]),
        ("cp1254", ["İstanbul", "Şanlıurfa", "Muğla"]),
        ("cp932", ["東京都", "北海道", "大阪府"]),
    ],
)
def test_a_code_page_is_chosen_and_reported(encoding, names):
    [table] = open_bytes("data.csv", table_of(names).encode(encoding))
    assert (places_in(table), table.encoding) == (names, encoding)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_unicode_needs_no_report(encoding):
    [table] = open_bytes("data.csv", table_of(["Łódź", "東京"]).encode(encoding))
    assert (places_in(table), table.encoding) == (["Łódź", "東京"], "")


def test_the_first_accent_may_come_late():
    content = table_of([f"Ward {number}" for number in range(4000)] + ["Kärnten"]).encode("cp1252")
    assert places_in(open_bytes("data.csv.gz", gzip.compress(content, 1))[0])[-1] == "Kärnten"


def test_the_choice_is_in_the_notes_and_can_be_overruled(read):
    content = table_of(["Łódź", "Warszawa"]).replace("cases", "new_cases").encode("cp1250")
    assert any("1250" in note.text for note in read(content).notes)
    assert read(content, encoding="cp1252").places["name"].tolist() == ["Warszawa", "£ódŸ"]
    for wrong, message in {"utf-8": "cannot be read as text in utf-8", "polish": "takes a name such as"}.items():
        with pytest.raises(WaveAtlasError, match=message):
            read(content, encoding=wrong)


def workbook(change):
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["place", "date", "cases"])
    book.active.append(["North", "2024-01-01", 5])
    change(book.active)
    book.save(content)
    return content.getvalue()


def test_a_stray_cell_is_named_before_the_sheet_is_read():
    with pytest.raises(WaveAtlasError, match=r"row 5,000 and column XFD.* stray cell"):
        open_bytes("data.xlsx", workbook(lambda sheet: sheet.cell(5000, 16_384, "x")))


def test_a_far_cell_that_is_only_formatted_is_no_obstacle():
    content = workbook(lambda sheet: setattr(sheet.cell(5000, 16_384), "number_format", "0.0"))
    assert len(open_bytes("data.xlsx", content)[0]) == 1


def test_a_stray_cell_in_an_open_document_sheet_is_named_too():
    cell = '<table:table-cell office:value-type="float" office:value="1"/>'
    gap = '<table:table-cell table:number-columns-repeated="16383"/>'
    rows = f'<table:table-row table:number-rows-repeated="4999">{gap}</table:table-row>'
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        sheet = f"<table:table>{rows}<table:table-row>{gap}{cell}</table:table-row></table:table>"
        archive.writestr("content.xml", sheet)
    with pytest.raises(WaveAtlasError, match="row 5,000 and column XFD"):
        open_bytes("data.ods", content.getvalue())


@pytest.mark.parametrize(("rows", "text"), [(200_000, "North"), (2_000, "long " * 200)])
def test_a_small_parquet_file_is_measured_as_it_would_unpack(monkeypatch, rows, text):
    content = io.BytesIO()
    pyarrow.parquet.write_table(pa.table({"place": [text] * rows, "cases": np.ones(rows)}), content)
    monkeypatch.setattr(limits, "MAX_BYTES", 1_000_000)
    assert len(content.getvalue()) < 50_000
    with pytest.raises(WaveAtlasError, match="limit of 1 MB, unpacked"):
        open_bytes("data.parquet", content.getvalue())


def test_a_record_may_span_150_years(read):
    weeks = np.datetime64("1880-01-04") + np.arange(145 * 52) * 7
    dataset = read("place,date,new_cases\n" + "".join(f"Dale,{week},{at % 9}\n" for at, week in enumerate(weeks)))
    assert (dataset.dates == weeks).all()
