"""Soup searches across a Dask cluster. It needs the extra `glidr[dask]`, and glidr on every worker."""

import time
from collections.abc import Callable

try:
    from distributed import Client, Future, as_completed
    from tqdm.auto import tqdm
except ImportError as error:
    raise ImportError("glidr.dask needs more packages: pip install 'glidr[dask]'") from error

from . import _native
from ._arguments import StrPath
from ._pattern import Pattern, empty
from ._search import SearchResult, checkpointed, soup_range

__all__ = ["search"]

# Long enough to spare the scheduler, and short enough that a lost task is no matter.
_TASK_SECONDS = 5
_FIRST_TASK_SOUPS = 200
_TASKS_PER_THREAD = 2


def _count(seed: str, like: Pattern, symmetry: str, first: int, end: int) -> tuple[SearchResult, float]:
    """Runs on a worker, with the one thread that Dask gives a task. Returns the seconds that it took too."""
    start, native = time.monotonic(), _native.Search(seed, like._core, symmetry, 1)
    census = native.empty()
    while not native.extend(census, first, end):
        pass
    return SearchResult._of(census), time.monotonic() - start


def search(
    client: Client,
    *,
    seed: str,
    soups: int,
    first: int = 0,
    rule: str = "B3/S23",
    rules_dir: StrPath | None = None,
    symmetry: str = "C1",
    checkpoint: StrPath | None = None,
    checkpoint_every: float = 600,
    progress: bool | Callable[[int], object] = True,
) -> SearchResult:
    """Like `glidr.search`, and with the very same result, but on the workers of `client`.

    Two tasks for each of the cluster's threads are in flight at a time, and workers may come and go.
    `progress` shows a bar, or is a function that is called with the number of soups counted so far.
    """
    (unsent, end), like = soup_range(first, soups), empty(rule, rules_dir)
    census = _native.Search(seed, like._core, symmetry, 1).empty()
    in_flight: set[Future[tuple[SearchResult, float]]] = set()
    finished = as_completed(loop=client.loop)
    task_soups, room, counted_at = _FIRST_TASK_SOUPS, 0, -float("inf")

    def top_up() -> None:
        nonlocal unsent, room, counted_at
        if time.monotonic() - counted_at > 1:
            room, counted_at = _TASKS_PER_THREAD * max(1, sum(client.nthreads().values())), time.monotonic()
        while len(in_flight) < room and (missing := census.first_missing(unsent, end)):
            # Tasks shrink towards the end, so that all workers finish together.
            fair_share = max(_FIRST_TASK_SOUPS, (end - missing[0]) // room)
            unsent = min(missing[1], missing[0] + min(task_soups, fair_share))
            task = client.submit(_count, seed, like, symmetry, missing[0], unsent, pure=False)
            in_flight.add(task)
            finished.add(task)

    with (
        checkpointed(census, checkpoint, checkpoint_every) as save_if_due,
        tqdm(
            total=soups, initial=census.soups(), unit="soups", delay=1, disable=None if progress is True else True
        ) as bar,
    ):
        try:
            top_up()
            for task in finished:
                # Dask runs a lost task again but gives its result once, and a merge refuses a soup that it has.
                part, seconds = task.result()
                census.merge(part._core)
                in_flight.remove(task)
                task_soups = max(1, min(4 * task_soups, int(part.soups * _TASK_SECONDS / max(seconds, 1e-3))))
                top_up()
                save_if_due()
                bar.update(part.soups)
                if callable(progress):
                    progress(census.soups())
        finally:
            if in_flight and client.status == "running":
                client.cancel(list(in_flight))
    return SearchResult._of(census)
