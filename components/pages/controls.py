"""Form controls, made from the declarations of the settings."""

from collections.abc import Mapping
from typing import Any

import dash_mantine_components as dmc
from dash import ALL, State, ctx

from waveatlas.analytics.options import Option


def control(form: str, option: Option, value: Any, *, choices: Mapping[str, str] | None = None, blank: str = "") -> Any:
    """`choices` come from the data where the declaration has none. `blank` says what no choice means."""
    shared: dict[str, Any] = {"label": option.label, "description": option.help}
    if isinstance(option.default, bool):
        return dmc.Switch(id={f"{form}-switch": option.name}, checked=value, **shared)
    shared |= {"id": {form: option.name}, "placeholder": blank, "inputWrapperOrder": ["label", "input", "description"]}
    if option.bounds:
        low, high = option.bounds
        return dmc.NumberInput(
            value=value or ("" if blank else 0),
            min=low,
            max=high,
            allowDecimal=isinstance(option.default, float),
            **shared,
        )
    if (choices := choices or option.choices) is None:
        return dmc.TextInput(value=option.spell(value), **shared)
    data = [{"value": key, "label": name} for key, name in choices.items()]
    lookup = {"data": data, "searchable": len(data) > 12, "limit": 300, "clearable": bool(blank)}
    if isinstance(option.default, tuple):
        return dmc.MultiSelect(value=list(value), **lookup, **shared)
    return dmc.Select(value=value or None, allowDeselect=False, **lookup, **shared)


def form_state(form: str) -> list[State]:
    return [State({form: ALL}, "value"), State({f"{form}-switch": ALL}, "checked")]


def form_values(form: str) -> dict[str, Any]:
    """Inside a callback: what each of a form's controls holds, by setting."""
    groups = [group for group in (*ctx.inputs_list, *ctx.states_list) if isinstance(group, list)]
    return {
        name: item.get("value")
        for group in groups
        for item in group
        for key, name in item["id"].items()
        if key.startswith(form)
    }
