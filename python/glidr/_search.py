"""A census of random soups."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import final

from . import _native
from ._arguments import StrPath, positive, whole
from ._pattern import Pattern
from ._signals import tell_of_rescue, unwinding_on_signals

_NO_END = 2**64 - 1
_PATTERNS_AT_ONCE = 4096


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
    def classes(self) -> dict[str, int]:
        """Each class of long-lived, dying or large soups, such as "methuselah_25k", with its count."""
        return dict(self._core.classes())

    @property
    def samples(self) -> dict[str, list[str]]:
        """Each apgcode with the first few seeds that made it."""
        return {code: self._core.samples(code) for code in self.census}

    @property
    def class_samples(self) -> dict[str, list[str]]:
        """Each class with the first few seeds that are in it."""
        return {name: self._core.samples(name) for name in self.classes}

    @property
    def seed(self) -> str:
        """What the seeds of its soups begin with."""
        return self._core.seed()

    @property
    def longest_lived(self) -> list[tuple[str, int]]:
        """The seeds and lifespans of the ten soups that took longest to settle."""
        return self._core.longest_lived()

    @property
    def unsettled(self) -> list[str]:
        """The seeds of the soups that neither settled nor were shown to grow. Their objects are not counted."""
        return self._core.unsettled()

    def __add__(self, other: SearchResult) -> SearchResult:
        if not isinstance(other, SearchResult):
            return NotImplemented
        return SearchResult._of(self._core.merged(other._core))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, SearchResult):
            return NotImplemented
        return self._core == other._core

    def __reduce__(self) -> tuple[Callable[[bytes], SearchResult], tuple[bytes]]:
        return _unpickle, (self._core.to_json(),)

    def __repr__(self) -> str:
        return f"<glidr.SearchResult: {self.soups:,} soups, {len(self.census):,} kinds of object>"


def soup_range(first: int, soups: int) -> range:
    start = whole("first", first)
    return range(start, whole("first + soups", start + whole("soups", soups)))


@contextmanager
def census_run(search: _native.Search, checkpoint: StrPath | None, interval: float) -> Iterator[_native.CensusRun]:
    """A census that starts from the checkpoint, if there is one. It is saved however the block ends, there or in a new file."""
    run = _native.CensusRun(search)
    with unwinding_on_signals():
        try:
            if checkpoint is not None:
                run.checkpoint(checkpoint, interval)
            yield run
        except BaseException:
            if checkpoint is None and run.soups() > 0:
                tell_of_rescue(run.rescue())
            raise
        finally:
            run.close()


def search(
    *,
    seed: str | None = None,
    soups: int | None = None,
    first: int = 0,
    rule: str | None = None,
    rules_dir: StrPath | None = None,
    symmetry: str | None = None,
    threads: int | None = None,
    checkpoint: StrPath | None = None,
    checkpoint_every: float = 600,
) -> SearchResult:
    """Takes a census of Catagolue's soups. Soup i has the seed `seed` followed by i, from `first` on.

    The search goes on from `checkpoint` if that file exists. It is written every `checkpoint_every`
    seconds and when the search ends, also by Ctrl-C, SIGTERM, SIGHUP or an error. A file that another
    search has as its checkpoint is refused with an OSError. With no checkpoint, a search that is cut
    short is saved in a new `glidr-search.json`.

    What is not given is taken from the checkpoint. Failing that, the seed is a fresh one, the rule is
    B3/S23, the symmetry is C1, and the soups have no end, which needs a checkpoint.
    """
    if soups is None and checkpoint is None:
        raise ValueError("a search with no number of soups needs a checkpoint")
    saved = SearchResult.load(checkpoint)._core if checkpoint is not None and Path(checkpoint).is_file() else None
    if seed is None:
        seed = saved.seed() if saved else _native.Search.fresh_prefix()
    if symmetry is None:
        symmetry = saved.symmetry() if saved else "C1"
    if saved and rule is None:
        rule_bearer = saved.rule_bearer(rules_dir)
    else:
        rule_bearer = _native.Pattern.empty("B3/S23" if rule is None else rule, rules_dir)
    if soups is None:
        numbers = range(*(saved and saved.goal()) or (whole("first", first), _NO_END))
    else:
        numbers = soup_range(first, soups)

    native = _native.Search(seed, rule_bearer, symmetry, positive("threads", threads))
    with census_run(native, checkpoint, checkpoint_every) as run:
        run.extend(native, numbers.start, numbers.stop)
    return SearchResult._of(run.census())


def census(
    patterns: Iterable[Pattern],
    *,
    rule: str | None = None,
    rules_dir: StrPath | None = None,
    threads: int | None = None,
) -> SearchResult:
    """Takes a census of any patterns, which must all have one rule unless `rule` replaces theirs.

    The result gives their RLE in place of seeds.
    """
    unread = iter(patterns)
    first = list(islice(unread, 1))
    like = first[0]._core if first and rule is None else _native.Pattern.empty(rule or "B3/S23", rules_dir)
    native = _native.Search.of_supplied(like, positive("threads", threads))
    run = _native.CensusRun(native)
    unread = chain(first, unread)
    while batch := [pattern._core for pattern in islice(unread, _PATTERNS_AT_ONCE)]:
        run.extend(native, *native.supply(batch, rule is not None))
    return SearchResult._of(run.census())
