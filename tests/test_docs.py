"""The docs stay true."""

import doctest
import importlib
import pkgutil
import re
import runpy
from pathlib import Path

import pytest
from made_up import epidemics, tidy

from waveatlas import analytics, components

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
REFERENCE = (ROOT / "docs" / "reference.md").read_text(encoding="utf-8")


def test_the_reference_is_up_to_date():
    assert runpy.run_path(str(ROOT / "scripts" / "write_reference.py"))["current_text"]() == REFERENCE, "make reference"


def test_every_column_is_documented():
    manual = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    dataset = analytics.load().as_of("2020-04-01")
    outlook = analytics.forecast(dataset)
    tables = analytics.analyze(dataset).to_frame(), outlook.to_frame(), outlook.summary()
    assert [name for table in tables for name in table if f"`{name}`" not in manual] == []


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if "```python\nfrom" in page.read_text(encoding="utf-8")],
    ids=lambda page: page.name,
)
def test_the_examples_in_the_manual_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tidy(epidemics(12, 70)).to_csv("counts.csv", index=False)
    for example in re.findall(r"```python\n(from.*?)```", page.read_text(encoding="utf-8"), re.DOTALL):
        exec(example, names := {})
        assert names.keys() & set(analytics.__all__)


def test_the_examples_in_docstrings_and_the_reference_hold():
    packages = (analytics, components)
    names = [found.name for each in packages for found in pkgutil.walk_packages(each.__path__, f"{each.__name__}.")]
    results = [doctest.testmod(module) for module in (*packages, *map(importlib.import_module, names))]
    results.append(doctest.testfile(str(ROOT / "docs" / "reference.md"), module_relative=False, encoding="utf-8"))
    assert sum(result.failed for result in results) == 0
    assert sum(result.attempted for result in results) > 15


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text(encoding="utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.MULTILINE) if anchor else []
        assert not anchor or anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]
