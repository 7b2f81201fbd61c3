"""Run independent tasks through joblib: on threads or, inside `on_cluster`, on Dask."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from joblib import Parallel, cpu_count, parallel_config
from joblib.parallel import get_active_backend

from .errors import WaveAtlasError, quoted

_MOST_THREADS = 8


def run_all(tasks: Iterable[Any], each: Callable[[Any], None], *, threads: int = _MOST_THREADS) -> None:
    """Pass each result of joblib's `delayed` tasks to `each`, in order. If that raises, the rest are dropped."""
    workers = get_active_backend()[1] or max(min(cpu_count(), threads, _MOST_THREADS), 1)
    results = Parallel(workers, prefer="threads", return_as="generator")(tasks)
    for result in results:
        try:
            each(result)
        except BaseException as error:
            results.throw(error)


@contextmanager
def on_cluster(address: str) -> Iterator[None]:
    """Within this block, tasks run on the Dask cluster whose scheduler is at `address`, unless that is blank."""
    if not address:
        yield
        return
    try:
        from distributed import Client

        client = Client(address, timeout=10)
    except ImportError as error:
        raise WaveAtlasError("Dask is not installed. In a clone of Wave Atlas, run: pip install '.[dask]'") from error
    except (OSError, ValueError) as error:
        raise WaveAtlasError(f"No Dask scheduler answers at {quoted(address)}. Check its address.") from error
    with client, parallel_config("dask", n_jobs=-1):
        yield
