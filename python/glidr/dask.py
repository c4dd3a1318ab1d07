"""Soup searches across a Dask cluster. It needs the extra `glidr[dask]`, and glidr on the scheduler and every worker."""

import asyncio
import importlib.metadata
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass

try:
    from distributed import Client, Future, KilledWorker, wait
    from tqdm.auto import tqdm
except ImportError as error:
    raise ImportError("glidr.dask needs more packages: pip install 'glidr[dask]'") from error

from . import _native
from ._arguments import StrPath
from ._pattern import Pattern
from ._search import SearchResult, census_run, soup_range

__all__ = ["search"]

# Long enough to spare the scheduler, and short enough that a lost task is no matter.
_TASK_SECONDS = 5
_FIRST_TASK_SOUPS = 200
_TASKS_PER_THREAD = 2
# A few quick soups prove little, so a task is at most this many times the last.
_MOST_GROWTH = 4
_SECONDS_BETWEEN_LOOKS = 1
_SECONDS_TO_FETCH = 5
# Dask gives a task up once three workers have died with it. On pre-emptible nodes that is no fault of the task's.
_MOST_RESUBMISSIONS = 10


@dataclass(frozen=True)
class _Settings:
    """All that a worker must know of a search."""

    seed: str
    # An empty pattern, which takes the text of a .rule file along when it is pickled.
    rule_bearer: Pattern
    symmetry: str

    def search(self) -> _native.Search:
        """With the one thread that Dask gives a task."""
        return _native.Search(self.seed, self.rule_bearer._core, self.symmetry, 1)


@dataclass(frozen=True)
class _Part:
    """What one task found, and how long that took."""

    result: SearchResult
    seconds: float


@dataclass(frozen=True)
class _Task:
    """Some soups, and how often they have been sent again."""

    soups: range
    resubmissions: int = 0


def _count(settings: _Settings, first: int, end: int, version: str) -> _Part:
    """Runs on a worker. Each task checks the version, since a worker may join at any time."""
    if version != _native.VERSION:
        raise RuntimeError(f"a worker has glidr {_native.VERSION} and the client has {version}; they must be the same")
    start = time.monotonic()
    native = settings.search()
    run = _native.CensusRun(native)
    run.extend(native, first, end)
    return _Part(SearchResult._of(run.census()), time.monotonic() - start)


class _Dispatcher:
    """Keeps the cluster supplied with the soups that a census lacks, and merges what comes back."""

    def __init__(self, client: Client, settings: _Settings, run: _native.CensusRun, soups: range) -> None:
        self._client = client
        self._settings = settings
        self._run = run
        self._unsent = soups
        self._in_flight: dict[Future[_Part], _Task] = {}
        self._task_soups = _FIRST_TASK_SOUPS
        self._most_tasks = 0
        self._had_workers = True
        self._threads_counted_at = -float("inf")

    def merged_parts(self) -> Iterator[_Part | None]:
        """Each part, once the census has it, and None whenever a moment has passed without one."""
        self._top_up()
        while self._in_flight:
            part = self._next_part()
            if part is not None:
                # Dask runs a lost task again but gives its result once, and a merge refuses a soup that it has.
                self._run.merge(part.result._core)
                self._resize_tasks(part)
            self._top_up()
            yield part

    def _next_part(self) -> _Part | None:
        try:
            task = wait(list(self._in_flight), _SECONDS_BETWEEN_LOOKS, return_when="FIRST_COMPLETED").done.pop()
            # A finished task can still be lost with its worker.
            part: _Part = task.result(_SECONDS_TO_FETCH)
        except asyncio.TimeoutError:
            return None
        except KilledWorker:
            lost = self._in_flight.pop(task)
            if lost.resubmissions == _MOST_RESUBMISSIONS:
                raise
            self._send(_Task(lost.soups, lost.resubmissions + 1))
            return None
        del self._in_flight[task]
        return part

    def close(self) -> None:
        """Cancels the tasks that are still in flight."""
        if self._in_flight and self._client.status == "running":
            self._client.cancel(list(self._in_flight))

    def _resize_tasks(self, last: _Part) -> None:
        soups_a_second = last.result.soups / max(last.seconds, 1e-3)
        wanted = max(1, int(soups_a_second * _TASK_SECONDS))
        self._task_soups = min(wanted, _MOST_GROWTH * self._task_soups)

    def _top_up(self) -> None:
        self._count_threads()
        while len(self._in_flight) < self._most_tasks:
            missing = self._run.first_missing(self._unsent.start, self._unsent.stop)
            if missing is None:
                return
            self._submit(*missing)

    def _count_threads(self) -> None:
        if time.monotonic() - self._threads_counted_at > _SECONDS_BETWEEN_LOOKS:
            threads = sum(self._client.nthreads().values())
            if threads == 0 and self._had_workers:
                self._run.save()
                warnings.warn("the cluster has no workers; the search waits for one, and Ctrl-C ends it", stacklevel=1)
            self._had_workers = threads > 0
            self._most_tasks = _TASKS_PER_THREAD * max(1, threads)
            self._threads_counted_at = time.monotonic()

    def _submit(self, first: int, end: int) -> None:
        """Sends one task, for as many of these soups as suit it."""
        # Tasks shrink towards the end, so that all workers finish together.
        fair_share = max(_FIRST_TASK_SOUPS, (self._unsent.stop - first) // self._most_tasks)
        end = min(end, first + self._task_soups, first + fair_share)
        self._send(_Task(range(first, end)))
        self._unsent = range(end, self._unsent.stop)

    def _send(self, task: _Task) -> None:
        arguments = self._settings, task.soups.start, task.soups.stop, _native.VERSION
        self._in_flight[self._client.submit(_count, *arguments, pure=False)] = task


def _check_versions(client: Client) -> None:
    """Asks in a way that needs no glidr there. The scheduler needs it too, since it unpickles the tasks."""
    versions = client.run(importlib.metadata.version, "glidr", on_error="return")
    try:
        versions["the scheduler"] = client.run_on_scheduler(importlib.metadata.version, "glidr")
    except importlib.metadata.PackageNotFoundError as error:
        versions["the scheduler"] = error
    for host, version in versions.items():
        if isinstance(version, importlib.metadata.PackageNotFoundError):
            raise RuntimeError(f"glidr is not installed on {host}")
        # Any other error is that of a worker which has just left.
        if isinstance(version, str) and version != _native.VERSION:
            raise RuntimeError(
                f"{host} has glidr {version} and the client has {_native.VERSION}; they must be the same"
            )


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
    numbers = soup_range(first, soups)
    settings = _Settings(seed, Pattern._of(_native.Pattern.empty(rule, rules_dir)), symmetry)
    # With None, tqdm shows the bar only where somebody can see it.
    hides_bar = None if progress is True else True
    local_search = settings.search()
    _check_versions(client)
    with (
        census_run(local_search, checkpoint, checkpoint_every) as run,
        tqdm(total=soups, initial=run.soups(), unit="soups", delay=1, disable=hides_bar) as bar,
        closing(_Dispatcher(client, settings, run, numbers)) as dispatcher,
    ):
        # A checkpoint of version 1 has a few soups to look at again.
        run.extend(local_search, 0, 0)
        for part in dispatcher.merged_parts():
            run.save_if_due()
            if part is None:
                continue
            bar.update(part.result.soups)
            if callable(progress):
                progress(run.soups())
    return SearchResult._of(run.census())
