"""The docs stay true."""

import doctest
import importlib
import pkgutil
import re
import runpy
from pathlib import Path

import pytest

from waveatlas import analytics, components

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
REFERENCE = (ROOT / "docs" / "reference.md").read_text(encoding="utf-8")


def test_the_reference_is_up_to_date():
    assert runpy.run_path(str(ROOT / "scripts" / "write_reference.py"))["current_text"]() == REFERENCE, "make reference"


def test_every_column_is_documented():
    assert [name for name in analytics.analyze(analytics.load()).to_frame() if f"`{name}`" not in REFERENCE] == []


def test_the_examples_in_docstrings_and_the_reference_hold():
    packages = (analytics, components)
    names = [found.name for each in packages for found in pkgutil.walk_packages(each.__path__, f"{each.__name__}.")]
    results = [doctest.testmod(module) for module in (*packages, *map(importlib.import_module, names))]
    results.append(doctest.testfile(str(ROOT / "docs" / "reference.md"), module_relative=False, encoding="utf-8"))
    assert sum(result.failed for result in results) == 0
    assert sum(result.attempted for result in results) > 15


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([\w./-]+)(?:#[\w-]+)?\)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
