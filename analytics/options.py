"""Declare a setting once, and get its flag, URL parameter, control and reference entry from that."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from functools import cache
from numbers import Integral, Real
from typing import Any, Self, TypeVar

from .errors import WaveAtlasError, as_flag, quoted, setting

T = TypeVar("T")
_SWITCH = {"yes": True, "true": True, "1": True, "no": False, "false": False, "0": False}


@dataclass(frozen=True)
class Option:
    """One setting. Its type is the type of its default: bool, int, float, str or a tuple of str."""

    name: str
    default: Any
    label: str
    help: str
    choices: Mapping[str, str] | None = None  # value -> plain words
    bounds: tuple[float, float] | None = None
    fixes_date: bool = False  # A preset's value gives way to a date that the user types.

    @property
    def flag(self) -> str:
        return as_flag(self.name, "")

    def check(self, value: Any) -> None:
        """Raise unless `value` is allowed."""
        whole = isinstance(self.default, int)
        is_number = isinstance(value, Integral if whole else Real) and not isinstance(value, bool)
        if self.bounds and not (is_number and self.bounds[0] <= value <= self.bounds[1]):
            allowed = f"a {'whole number' if whole else 'number'} from {self.bounds[0]:,} to {self.bounds[1]:,}"
        elif self.choices and value != self.default and value not in list(self.choices):
            allowed = "one of " + ", ".join(self.choices)
        elif isinstance(self.default, bool) and not isinstance(value, bool):
            allowed = "yes or no"
        else:
            return
        raise WaveAtlasError(f"{setting(self.name)} must be {allowed}, not {quoted(value)}.")

    def parse(self, text: str) -> Any:
        """The value that `text` spells in a URL or on the command line."""
        value: object = text
        if isinstance(self.default, bool):
            value = _SWITCH.get(text.lower(), text)
        elif isinstance(self.default, int):
            value = int(text) if text.isdecimal() and len(text) < 12 else text
        elif isinstance(self.default, float):
            with suppress(ValueError):
                value = float(text)
        elif isinstance(self.default, tuple):
            value = split_list(text)
        self.check(value)
        return value

    def spell(self, value: object) -> str:
        """The inverse of `parse`."""
        if isinstance(value, bool):
            return "yes" if value else "no"
        return join_list(value) if isinstance(value, tuple) else str(value)


def split_list(text: str) -> tuple[str, ...]:
    """Items separated by commas, or by semicolons if there is one, since a name may hold a comma."""
    return tuple(filter(None, (item.strip() for item in text.split(";" if ";" in text else ","))))


def join_list(items: tuple[str, ...]) -> str:
    return ";".join(items) + ";" if any("," in item for item in items) else ",".join(items)


def option(default: T, label: str, help: str, **limits: Any) -> T:
    """Declare a field of an `Options` dataclass."""
    return field(default=default, metadata={"label": label, "help": help, **limits})


@dataclass(frozen=True)
class Options:
    """A frozen set of declared settings, checked when it is made."""

    @classmethod
    @cache
    def declared(cls) -> dict[str, Option]:
        return {item.name: Option(item.name, item.default, **item.metadata) for item in fields(cls)}

    @classmethod
    def presets(cls) -> Mapping[str, Self]:
        return {"standard": cls()}

    @classmethod
    def from_preset(cls, name: str, **changes: Any) -> Self:
        """A preset's settings, with `changes` on top."""
        if name not in cls.presets():
            raise WaveAtlasError(f"There is no preset {quoted(name)}. Choose from {', '.join(cls.presets())}.")
        return cls.presets()[name].changed(**changes)

    def changed(self, **changes: Any) -> Self:
        """A copy with `changes`, which may come from a user."""
        for name in changes.keys() - self.declared().keys():
            raise WaveAtlasError(f"There is no setting {quoted(name)}. Choose from {', '.join(self.declared())}.")
        return replace(self, **changes)

    def spelled(self) -> dict[str, str]:
        """Every setting as in a URL."""
        return {name: declared.spell(getattr(self, name)) for name, declared in self.declared().items()}

    def __post_init__(self) -> None:
        for name, declared in self.declared().items():
            value = getattr(self, name)
            if isinstance(declared.default, tuple):
                object.__setattr__(self, name, (value,) if isinstance(value, str) else tuple(value))
            declared.check(value)
