"""The rules of docs/architecture.md."""

import ast
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

ROOT = Path(__file__).parents[1]


def imports_of(path):
    package = ".".join(("waveatlas", *path.relative_to(ROOT).parent.parts))
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (module, *(f"{module}.{alias.name}" for alias in node.names))


IMPORTS = {
    ".".join(("waveatlas", *path.relative_to(ROOT).with_suffix("").parts)): set(imports_of(path))
    for folder in ("analytics", "components")
    for path in (ROOT / folder).rglob("*.py")
    if path.stem != "__init__"
}


def test_there_is_no_import_cycle():
    graph = {module: imported & IMPORTS.keys() for module, imported in IMPORTS.items()}
    graph["waveatlas.analytics.dataset.dataset"].remove("waveatlas.analytics.repairs.tables")  # in `to_frame`
    assert len(list(TopologicalSorter(graph).static_order())) == len(IMPORTS)


def test_analytics_knows_nothing_of_pages():
    imported = {name for module, names in IMPORTS.items() if ".analytics." in module for name in names}
    assert [name for name in imported if name.startswith(("dash", "flask", "plotly", "waveatlas.components"))] == []
