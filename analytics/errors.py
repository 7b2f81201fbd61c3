"""The one error that users are meant to see, and the parts of its messages."""

import re
import shlex
from collections.abc import Callable, Iterable

# Given a setting's name and perhaps a value, how the user would write them.
Naming = Callable[[str, str], str]
_SETTING = re.compile(r"⟦(\w+)(?:=([^⟧]*))?⟧")
_LONGEST_QUOTE = 60
_UNBRACKETED = str.maketrans("⟦⟧", "[]")


class WaveAtlasError(ValueError):
    """A problem with the input or the settings. The message names the cause and the remedy."""

    @property
    def template(self) -> str:
        """The message, with each `setting` still to be named."""
        return str(self.args[0])

    def worded(self, naming: Naming) -> str:
        return worded(self.template, naming)

    def __str__(self) -> str:
        return self.worded(as_keyword)


def setting(name: str, value: object = "") -> str:
    """Stands for a setting in a message: a keyword in Python, a flag in a terminal and a field on a page.

    >>> advice = f"Say which with {setting('date_order', 'dmy')}."
    >>> print(worded(advice, as_keyword), worded(advice, as_flag))
    Say which with date_order="dmy". Say which with --date-order dmy.
    """
    return f"⟦{name}={str(value).translate(_UNBRACKETED)}⟧" if value != "" else f"⟦{name}⟧"


def worded(template: str, naming: Naming) -> str:
    return _SETTING.sub(lambda found: naming(found[1], found[2] or ""), template)


def settings_in(template: str) -> list[str]:
    """The names of the settings that a message mentions."""
    return [found[1] for found in _SETTING.finditer(template)]


def as_keyword(name: str, value: str) -> str:
    if not value:
        return f"`{name}`"
    return f"{name}={value}" if value.isdecimal() and name != "where" else f'{name}="{value}"'


def as_flag(name: str, value: str) -> str:
    flag = "--" + name.replace("_", "-")
    if not value:
        return flag
    return f"{flag} {value}" if re.fullmatch(r"[\w=.,:/+-]+", value) else f"{flag} {shlex.quote(value)}"


def quoted(text: object) -> str:
    """Users' text for a message: in quotes, on one line, and short."""
    line = " ".join(str(text).split()).translate(_UNBRACKETED)
    return f"“{line[: _LONGEST_QUOTE - 3]}…”" if len(line) > _LONGEST_QUOTE else f"“{line}”"


def listed(items: Iterable[object], *, most: int = 8) -> str:
    """Users' texts for a message, cut off after `most`."""
    texts = list(items)
    rest = f" and {len(texts) - most} more" if len(texts) > most else ""
    return ", ".join(quoted(text) for text in texts[:most]) + rest


def printable(text: object) -> str:
    """Text for a terminal or a log, with no character that could control it."""
    return "".join(char if char.isprintable() or char == "\n" else " " for char in str(text))


def out_of_memory() -> WaveAtlasError:
    return WaveAtlasError(
        f"There is not enough memory for this data. Pick fewer places with {setting('where')}, "
        f"or start later with {setting('since')}."
    )
