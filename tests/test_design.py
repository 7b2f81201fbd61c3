"""The rules of docs/architecture.md."""

import ast
import re
import tomllib
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
# Each folder imports only itself and those before it. Folders in one tuple do not import each other.
LAYERS = [
    ("analytics",),
    ("analytics.dataset",),
    ("analytics.arguments",),
    ("analytics.reading",),
    ("analytics.repairs",),
    ("analytics.groups",),
    ("analytics.outlook", "analytics.peers", "analytics.network", "analytics.seasons"),
    ("analytics.latest",),
    ("analytics.compare",),
    ("components.text",),
    ("components.charts",),
    ("components.work",),
    ("components.methods",),
    ("components.pages",),
    ("components.server",),
    ("components.cli",),
]
RANKS = {f"waveatlas.{folder}": rank for rank, folders in enumerate(LAYERS) for folder in folders}
# `Dataset.to_frame` is the table of `data show`, which has the repairs beside the values.
UPWARD = ("waveatlas.analytics.dataset.dataset", "waveatlas.analytics.repairs.tables")
FORBIDDEN = {
    "waveatlas.analytics": ("dash", "flask", "plotly", "click"),
    "waveatlas.components.text": ("dash", "flask", "plotly", "markupsafe", "html"),
    "waveatlas.components.charts": ("dash", "flask"),
    "waveatlas.components.methods": ("dash", "flask", "click"),
}
FILES = [path for folder in ("analytics", "components") for path in sorted((ROOT / folder).rglob("*.py"))]


def name_of(path):
    return ".".join(("waveatlas", *path.relative_to(ROOT).with_suffix("").parts))


def imports_of(path, *, for_typing=True):
    tree = ast.parse(path.read_text(encoding="utf-8"))
    if not for_typing:
        tree.body = [node for node in tree.body if not ast.unparse(node).startswith("if TYPE_CHECKING")]
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), name_of(path.parent))
            yield from (module, *(f"{module}.{alias.name}" for alias in node.names))


IMPORTS = {name_of(path): set(imports_of(path)) for path in FILES if path.stem != "__init__"}
OWN_IMPORTS = {
    module: {name for name in names & IMPORTS.keys() if (module, name) != UPWARD} for module, names in IMPORTS.items()
}


def folder_of(module):
    return max((folder for folder in RANKS if f"{module}.".startswith(f"{folder}.")), key=len)


def test_there_is_no_import_cycle():
    at_run_time = {name_of(path): set(imports_of(path, for_typing=False)) for path in FILES}
    graph = {module: names & at_run_time[module] for module, names in OWN_IMPORTS.items()}
    assert len(list(TopologicalSorter(graph).static_order())) == len(IMPORTS)


def test_folders_import_one_way():
    wrong = [
        (module, imported)
        for module, names in OWN_IMPORTS.items()
        for imported in names
        if folder_of(imported) != folder_of(module) and RANKS[folder_of(imported)] >= RANKS[folder_of(module)]
    ]
    assert wrong == []


@pytest.mark.parametrize("folder", FORBIDDEN)
def test_the_pure_layers_know_no_framework(folder):
    inside = {module: names for module, names in IMPORTS.items() if module.startswith(f"{folder}.")}
    found = {
        (module, name) for module, names in inside.items() for name in names if name.split(".")[0] in FORBIDDEN[folder]
    }
    assert found == set()


def test_no_message_spells_a_flag():
    """It names the setting with `errors.setting`, so that Python and the pages can name it their own way."""
    spelled = [
        (path.name, node.value)
        for path in FILES
        if path.is_relative_to(ROOT / "analytics")
        for raised in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(raised, ast.Raise)
        for node in ast.walk(raised)
        if isinstance(node, ast.Constant) and re.search(r"\s--[a-z]", str(node.value).partition("pip install")[0])
    ]
    assert spelled == []


def test_the_wheel_lists_every_package():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    assert {name_of(path.parent) for path in FILES} <= set(listed)
