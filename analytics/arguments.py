"""Check the arguments that every method takes."""

from collections.abc import Mapping
from typing import Any, TypeVar

from .dataset.dataset import Dataset
from .errors import WaveAtlasError
from .options import Options

Chosen = TypeVar("Chosen", bound=Options)


def options_for(dataset: object, options: object, kind: type[Chosen], keywords: Mapping[str, Any] = {}) -> Chosen:
    """The `options`, or else those of the keyword `preset`, with the other `keywords` on top."""
    if not isinstance(dataset, Dataset):
        raise WaveAtlasError(f"This takes a Dataset, not a {type(dataset).__name__}. Pass it through load() first.")
    changes = dict(keywords)
    if options is None:
        return kind.from_preset(changes.pop("preset", "standard"), **changes)
    if not isinstance(options, kind):
        raise WaveAtlasError(f"This takes {kind.__name__}, not {type(options).__name__}.")
    if "preset" in changes:
        raise WaveAtlasError(f"Give either {kind.__name__} or a preset, not both.")
    return options.changed(**changes)
