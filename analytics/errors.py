"""The one error that users are meant to see."""

from collections.abc import Iterable


class WaveAtlasError(ValueError):
    """A problem with the input or the settings. The message names the cause and the remedy."""


def quoted(text: object) -> str:
    """Users' text for a message: in quotes, on one line, and short."""
    line = " ".join(str(text).split())
    return f"“{line[:57]}…”" if len(line) > 60 else f"“{line}”"


def listed(items: Iterable[object], *, most: int = 8) -> str:
    """Users' texts for a message, cut off after `most`."""
    texts = list(items)
    rest = f" and {len(texts) - most} more" if len(texts) > most else ""
    return ", ".join(quoted(text) for text in texts[:most]) + rest
