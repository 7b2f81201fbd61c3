"""Check the two arguments that every method takes."""

from typing import TypeVar

from .data.dataset import Dataset
from .errors import WaveAtlasError
from .options import Options

Kind = TypeVar("Kind", bound=Options)


def options_for(dataset: object, options: object, kind: type[Kind]) -> Kind:
    """The options, or the defaults for None."""
    if not isinstance(dataset, Dataset):
        raise WaveAtlasError(f"This takes a Dataset, not a {type(dataset).__name__}. Pass it through load() first.")
    if options is None:
        return kind()
    if not isinstance(options, kind):
        raise WaveAtlasError(f"This takes {kind.__name__}, not {type(options).__name__}.")
    return options
