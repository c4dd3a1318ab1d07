"""A census of random soups."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import final

from . import _native
from ._arguments import StrPath, positive, whole
from ._pattern import empty


def _unpickle(stored: bytes) -> SearchResult:
    """Stored pickles name this function, so it stays where it is."""
    return SearchResult._of(_native.Census.from_json(stored))


@final
class SearchResult:
    """What some soups settled into. Results for other soups of the same search add up exactly, with `+`."""

    __slots__ = ("_core",)
    _core: _native.Census

    def __init__(self) -> None:
        raise TypeError("get a result from glidr.search or SearchResult.load")

    @staticmethod
    def _of(native: _native.Census) -> SearchResult:
        result = object.__new__(SearchResult)
        result._core = native
        return result

    @staticmethod
    def load(path: StrPath) -> SearchResult:
        """Reads what `save` wrote, or any checkpoint of a search."""
        try:
            return _unpickle(Path(path).read_bytes())
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from None

    def save(self, path: StrPath) -> None:
        """Writes the file that `glidr search --resume` reads, whole or not at all."""
        _native.write(path, self._core.to_json())

    @property
    def soups(self) -> int:
        """How many soups were run."""
        return self._core.soups()

    @property
    def census(self) -> dict[str, int]:
        """Each apgcode with its count, commonest first."""
        return dict(self._core.counts())

    @property
    def samples(self) -> dict[str, list[str]]:
        """Each apgcode with the first few seeds that made it."""
        return {code: self._core.samples(code) for code in self.census}

    @property
    def longest_lived(self) -> list[tuple[str, int]]:
        """The seeds and lifespans of the ten soups that took longest to settle."""
        return self._core.longest_lived()

    @property
    def unsettled(self) -> list[str]:
        """The seeds of the soups that did not settle. Their objects are not counted."""
        return self._core.unsettled()

    def __add__(self, other: SearchResult) -> SearchResult:
        if not isinstance(other, SearchResult):
            return NotImplemented
        both = _unpickle(self._core.to_json())
        both._core.merge(other._core)
        return both

    def __eq__(self, other: object) -> bool:
        return self._core == other._core if isinstance(other, SearchResult) else NotImplemented

    def __reduce__(self) -> tuple[Callable[[bytes], SearchResult], tuple[bytes]]:
        return _unpickle, (self._core.to_json(),)

    def __repr__(self) -> str:
        return f"<glidr.SearchResult: {self.soups:,} soups, {len(self.census):,} kinds of object>"


def soup_range(first: int, soups: int) -> tuple[int, int]:
    return whole("first", first), whole("first + soups", first + whole("soups", soups))


@contextmanager
def checkpointed(census: _native.Census, path: StrPath | None, interval: float) -> Iterator[Callable[[], None]]:
    """Takes in the checkpoint, and saves it however the block ends. It yields a function that saves it when due."""
    if path is None:
        yield lambda: None
        return
    if Path(path).exists():
        earlier = SearchResult.load(path)._core
        try:
            census.merge(earlier)
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from None
    _native.write(path, census.to_json())
    saved = time.monotonic()

    def save_if_due() -> None:
        nonlocal saved
        if time.monotonic() - saved >= interval:
            _native.write(path, census.to_json())
            saved = time.monotonic()

    try:
        yield save_if_due
    finally:
        _native.write(path, census.to_json())


def search(
    *,
    seed: str,
    soups: int,
    first: int = 0,
    rule: str = "B3/S23",
    rules_dir: StrPath | None = None,
    symmetry: str = "C1",
    threads: int | None = None,
    checkpoint: StrPath | None = None,
    checkpoint_every: float = 600,
) -> SearchResult:
    """Takes a census of Catagolue's soups. Soup i has the seed `seed` followed by i, from `first` on.

    The search goes on from `checkpoint` if that file exists. It is written every `checkpoint_every`
    seconds and when the search ends, also by Ctrl-C or an error.
    """
    start, end = soup_range(first, soups)
    native = _native.Search(seed, empty(rule, rules_dir)._core, symmetry, positive("threads", threads))
    census = native.empty()
    with checkpointed(census, checkpoint, checkpoint_every) as save_if_due:
        while not native.extend(census, start, end):
            save_if_due()
    return SearchResult._of(census)
