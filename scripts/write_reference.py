"""Write the tables of docs/reference.md from the declarations of the settings: `make reference`."""

import re
from pathlib import Path

from waveatlas.analytics import ReadOptions, Settings
from waveatlas.analytics.options import Option, Options
from waveatlas.components.view import Display

REFERENCE = Path(__file__).resolve().parent.parent / "docs" / "reference.md"


def allowed(option: Option) -> str:
    if option.bounds:
        return f"{option.bounds[0]:,} to {option.bounds[1]:,}"
    return "yes, no" if isinstance(option.default, bool) else ", ".join(option.choices or ())


def table(defaults: dict[str, Options]) -> str:
    rows = [["Name", "Meaning", "Values", *defaults], ["---"] * (3 + len(defaults))]
    for name, option in next(iter(defaults.values())).declared().items():
        spelled = [option.spell(getattr(each, name)).replace(",", ", ") for each in defaults.values()]
        rows.append([f"`{name}`", option.help, allowed(option), *spelled])
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def current_text() -> str:
    tables = {
        "settings": table({f"`{name}`": preset for name, preset in Settings.presets().items()}),
        "reading": table({"Default": ReadOptions()}),
        "links": table({"Default": Display()}),
    }
    generated = re.compile(r"(<!-- generated: (\w+) -->\n\n).*?(\n<!-- end -->)", re.DOTALL)
    return generated.sub(lambda found: found[1] + tables[found[2]] + found[3], REFERENCE.read_text(encoding="utf-8"))


if __name__ == "__main__":
    REFERENCE.write_text(current_text(), encoding="utf-8")
