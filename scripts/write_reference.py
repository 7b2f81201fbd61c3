"""Write the tables of docs/reference.md from the commands and the declarations of the settings: `make reference`."""

import inspect
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from types import ModuleType

import click

from waveatlas import analytics
from waveatlas.analytics import ReadOptions
from waveatlas.analytics.options import Option, Options
from waveatlas.components import charts
from waveatlas.components.cli.flags import data_flags, output_flag
from waveatlas.components.cli.main import main
from waveatlas.components.methods import DOWNLOADS, METHODS, OPTIONS
from waveatlas.components.pages.navigation import TABS
from waveatlas.components.pages.view import Display

REFERENCE = Path(__file__).resolve().parent.parent / "docs" / "reference.md"
DECLARED: tuple[type[Options], ...] = (*OPTIONS, ReadOptions)


def table(header: list[str], rows: Iterable[list[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in (header, ["---"] * len(header), *rows))


def allowed(option: Option) -> str:
    if option.bounds:
        return f"{option.bounds[0]:,} to {option.bounds[1]:,}"
    return "yes, no" if isinstance(option.default, bool) else ", ".join(option.choices or ())


def settings_table(kind: type[Options]) -> str:
    presets = kind.presets()
    rows = (
        [
            f"`{name}`",
            option.help,
            allowed(option),
            *(each.spelled()[name].replace(",", ", ") for each in presets.values()),
        ]
        for name, option in kind.declared().items()
    )
    return table(
        ["Name", "Meaning", "Values", *([f"`{name}`" for name in presets] if len(presets) > 1 else ["Default"])], rows
    )


def method_settings() -> str:
    """A section for each kind of settings, under the commands that take it."""
    sections = []
    for kind in OPTIONS:
        commands = ", ".join(f"`{method.command}`" for method in METHODS if kind in method.options)
        sections.append(f"### `{kind.__name__}`\n\nFor {commands}.\n\n{settings_table(kind)}")
    return "\n".join(sections)


def command_rows(commands: Mapping[str, click.Command], prefix: str = "") -> Iterator[list[str]]:
    """Each with the flags that are its own."""
    shared = {flag.name for flag in click.command()(output_flag(data_flags(lambda: None))).params} | {"preset"}
    shared |= {name for kind in DECLARED for name in kind.declared()}
    for name, command in commands.items():
        if isinstance(command, click.Group):
            yield from command_rows(command.commands, f"{name} ")
            continue
        own = [flag for flag in command.params if isinstance(flag, click.Option) and flag.name not in shared]
        yield [f"`{prefix}{name}`", command.help or "", "<br>".join(f"`{flag.opts[0]}`: {flag.help}" for flag in own)]


def function_rows(package: ModuleType) -> Iterator[list[str]]:
    for name in package.__all__:
        if inspect.isfunction(item := getattr(package, name)):
            yield [f"`{name}({', '.join(inspect.signature(item).parameters)})`", (item.__doc__ or "").splitlines()[0]]


def current_text() -> str:
    pages = ([f"`/{path}`", tab.title, ", ".join(f"`{name}`" for name in tab.downloads)] for path, tab in TABS.items())
    downloads = ([f"`{name}`", item.title, f"`{method.command}`"] for name, (method, item) in DOWNLOADS.items())
    tables = {
        "settings": method_settings(),
        "reading": settings_table(ReadOptions),
        "links": settings_table(Display),
        "downloads": table(["Name", "Holds", "Method"], downloads),
        "charts": table(["`charts.…`", "Draws"], function_rows(charts)),
        "commands": table(["`waveatlas …`", "Does", "Its own options"], command_rows(main.commands)),
        "pages": table(["Path", "Page", "Downloads"], pages),
        "library": table(["Function", "Gives"], function_rows(analytics)),
    }
    generated = re.compile(r"(<!-- generated: (\w+) -->\n\n).*?(<!-- end -->)", re.DOTALL)
    return generated.sub(
        lambda found: f"{found[1]}{tables[found[2]]}\n{found[3]}", REFERENCE.read_text(encoding="utf-8")
    )


if __name__ == "__main__":
    REFERENCE.write_text(current_text(), encoding="utf-8")
