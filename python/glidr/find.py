"""Finding predecessors, still lifes, spaceships, oscillators, catalysts, syntheses and rules.

They are sought in isotropic rules with two states and no B0. A pattern may be given as a text for `load`.

Every function takes `count`, for several different patterns, `timeout` in seconds, `threads`, and `memory` in bytes.
If the time runs out first, it raises `Timeout`. A `MemoryError` has a `finding` too, if something had been found.

The first four can be told what is known of the answer:

- `symmetry` is "none", "mirror" (left to right), "glide" for a ship, or one of the 16 from "C1" to "D8_4".
- `max_population` limits the cells of its smallest phase.
- `like` is a picture of O, . and ? (free), or the path of one. It stands at (0, 0), and all round it is dead.
"""

import math
import operator
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from . import _native
from ._arguments import StrPath, positive, rule_bearer, whole
from ._pattern import Pattern, as_pattern
from ._signals import unwinding_on_signals

__all__ = [
    "Finding",
    "Timeout",
    "catalysts",
    "oscillator",
    "predecessor",
    "rule",
    "spaceship",
    "still_life",
    "synthesis",
]


@dataclass(frozen=True)
class Finding:
    """The result of a search. It is true if something was found."""

    outcome: Literal["found", "none", "unknown"]
    """It is "none" if all of the room has been searched, and "unknown" if only a part of it could be."""
    patterns: tuple[Pattern, ...]
    orphan: bool | None
    """If there is no predecessor or still life: True if no room would help, and False if more might."""
    partial: Pattern | None
    """If there is no spaceship or oscillator: the longest front part of one."""
    continuation: str | None = None
    """The front of that with free cells behind it, as a picture for `like`."""

    @property
    def pattern(self) -> Pattern | None:
        """The first that was found."""
        return self.patterns[0] if self.patterns else None

    def __bool__(self) -> bool:
        return bool(self.patterns)


class Timeout(TimeoutError):
    """The time ran out before the search was complete."""

    def __init__(self, finding: Finding) -> None:
        super().__init__(f"the time ran out, with {len(finding.patterns)} found")
        self.finding = finding
        """What had been found by then."""

    def __reduce__(self) -> tuple[type["Timeout"], tuple[Finding]]:
        return Timeout, (self.finding,)


def predecessor(
    target: Pattern | str,
    generations: int = 1,
    *,
    margin: int | None = None,
    symmetry: str = "none",
    max_population: int | None = None,
    like: StrPath | None = None,
    count: int = 1,
    timeout: float = math.inf,
    threads: int | None = None,
    memory: int | None = None,
) -> Finding:
    """A small pattern that becomes exactly `target`, and lies within `margin` cells of its bounds."""
    finder = _native.Finder.predecessor(as_pattern(target)._core, whole("generations", generations, bits=32))
    finder = _knowing(_within_margin(finder, margin), symmetry, max_population, like)
    return _find(finder, count, timeout, threads, memory)


def still_life(
    fragment: Pattern | str | None = None,
    *,
    margin: int | None = None,
    symmetry: str = "none",
    max_population: int | None = None,
    like: StrPath | None = None,
    count: int = 1,
    timeout: float = math.inf,
    threads: int | None = None,
    memory: int | None = None,
) -> Finding:
    """A small still life that has all the cells of `fragment`, and lies within `margin` cells of its bounds.

    With no fragment, `like` says all that is known, and the rule is Life.
    """
    cells = rule_bearer("B3/S23") if fragment is None else as_pattern(fragment)._core
    finder = _within_margin(_native.Finder.still_life(cells), margin)
    return _find(_knowing(finder, symmetry, max_population, like), count, timeout, threads, memory)


def spaceship(
    speed: str | None = None,
    *,
    period: int | None = None,
    displacement: tuple[int, int] | None = None,
    rule: str = "B3/S23",
    rules_dir: StrPath | None = None,
    width: int | None = None,
    size: tuple[int, int] | None = None,
    symmetry: str = "none",
    max_population: int | None = None,
    like: StrPath | None = None,
    checkpoint: StrPath | None = None,
    checkpoint_every: float = 600,
    count: int = 1,
    timeout: float = math.inf,
    threads: int | None = None,
    memory: int | None = None,
) -> Finding:
    """A spaceship of a speed such as "2c/5" or "c/4d", or else of a period and a displacement.

    It lies in an upright strip of full `width`, or in a box of `size`; with neither, the room grows. The search goes
    on from `checkpoint` if that exists, and writes it every `checkpoint_every` seconds and however it ends.
    """
    speed = _speed(speed, period, displacement)
    finder = _within_room(_native.Finder.periodic(rule_bearer(rule, rules_dir), speed), width, size)
    finder = _knowing(finder, symmetry, max_population, like)
    if checkpoint is not None:
        finder = finder.checkpoint(checkpoint, checkpoint_every)
    return _find(finder, count, timeout, threads, memory)


def oscillator(
    period: int,
    *,
    rule: str = "B3/S23",
    rules_dir: StrPath | None = None,
    width: int | None = None,
    size: tuple[int, int] | None = None,
    symmetry: str = "none",
    max_population: int | None = None,
    like: StrPath | None = None,
    count: int = 1,
    timeout: float = math.inf,
    threads: int | None = None,
    memory: int | None = None,
) -> Finding:
    """A pattern that has exactly this period as a whole. The room is as for `spaceship`."""
    finder = _native.Finder.periodic(rule_bearer(rule, rules_dir), f"(0,0)c/{whole('period', period)}")
    finder = _knowing(_within_room(finder, width, size), symmetry, max_population, like)
    return _find(finder, count, timeout, threads, memory)


def catalysts(
    reaction: Pattern | str,
    number: int = 1,
    *,
    using: Iterable[Pattern | str] = (),
    contact: tuple[int, int] = (1, 50),
    recover: int = 12,
    stable: int = 15,
    generations: int = 150,
    makes: Pattern | str | None = None,
    count: int | None = 1,
    timeout: float = math.inf,
    threads: int | None = None,
    memory: int | None = None,
) -> Finding:
    """`reaction` with so many still lifes, each of which changes it and comes back.

    They are chosen from `using`, or else from six common ones. The first is touched in a generation from `contact`,
    both ends included. Each is back within `recover` generations and stands for `stable`, before `generations`.
    The answers differ in what the reaction has become by then, and `count=None` gives them all. `makes` keeps those
    that leave these objects besides the catalysts, or in which this reaction appears.
    """
    if isinstance(using, Pattern | str):
        using = [using]
    first, last = contact
    times = [whole("a number of generations", time, bits=32) for time in (first, last, recover, stable, generations)]
    product = None if makes is None else as_pattern(makes)._core
    shapes = [as_pattern(catalyst)._core for catalyst in using]
    finder = _native.Finder.catalysts(
        as_pattern(reaction)._core, whole("number", number, bits=32), shapes, times, product
    )
    return _find(finder, sys.maxsize if count is None else count, timeout, threads, memory)


def synthesis(
    target: Pattern | str,
    gliders: int | None = None,
    *,
    window: int = 128,
    count: int = 1,
    timeout: float = math.inf,
    threads: int | None = None,
    memory: int | None = None,
) -> Finding:
    """The fewest gliders, and at most `gliders`, that come from afar and leave `target` and nothing else.

    Each meets the reaction within `window` generations of its start.
    """
    finder = _native.Finder.synthesis(
        as_pattern(target)._core, positive("gliders", gliders, bits=32), whole("window", window, bits=32)
    )
    return _find(finder, count, timeout, threads, memory)


def rule(
    pattern: Pattern | str,
    speed: str | None = None,
    *,
    period: int | None = None,
    displacement: tuple[int, int] | None = None,
    between: tuple[str, str] | None = None,
    count: int = 1,
    timeout: float = math.inf,
    threads: int | None = None,
    memory: int | None = None,
) -> Finding:
    """`pattern` in a rule in which it has that speed in some direction, or with only a period is an oscillator.

    The rule lies `between` the two that are given. The answer's `identify()` has the whole range of such rules.
    """
    if speed is None and displacement is None:
        displacement = (0, 0)
    finder = _native.Finder.rule(as_pattern(pattern)._core, _speed(speed, period, displacement))
    if between is not None:
        least, most = between
        finder = finder.between(rule_bearer(least), rule_bearer(most))
    return _find(finder, count, timeout, threads, memory)


def _knowing(finder: _native.Finder, symmetry: str, max_population: int | None, like: StrPath | None) -> _native.Finder:
    if max_population is not None:
        finder = finder.max_population(whole("max_population", max_population, bits=32))
    if isinstance(like, str) and ("\n" in like or set(like) <= set("Oo*.? ")):
        finder = finder.like(like)
    elif like is not None:
        finder = finder.like_file(like)
    return finder.symmetry(symmetry)


def _speed(speed: str | None, period: int | None, displacement: tuple[int, int] | None) -> str:
    if speed is None and period is not None and displacement is not None:
        dx, dy = map(operator.index, displacement)
        return f"({dx},{dy})c/{whole('period', period)}"
    if speed is None or period is not None or displacement is not None:
        raise ValueError("give a speed, or a period and a displacement")
    return speed


def _within_margin(finder: _native.Finder, margin: int | None) -> _native.Finder:
    return finder if margin is None else finder.margin(whole("margin", margin, bits=32))


def _within_room(finder: _native.Finder, width: int | None, size: tuple[int, int] | None) -> _native.Finder:
    if width is not None and size is not None:
        raise ValueError("give a width or a size, not both")
    if width is not None:
        finder = finder.width(whole("width", width, bits=32))
    if size is not None:
        finder = finder.size(*(whole("a side", side, bits=32) for side in size))
    return finder


def _find(finder: _native.Finder, count: int, timeout: float, threads: int | None, memory: int | None) -> Finding:
    with unwinding_on_signals():
        (outcome, patterns, orphan, partial, continuation, is_stopped), failure = finder.find(
            whole("count", count, least=1), timeout, positive("threads", threads), positive("memory", memory)
        )
    longest = Pattern._of(partial) if partial else None
    finding = Finding(outcome, tuple(map(Pattern._of, patterns)), orphan, longest, continuation)
    if failure:
        vars(failure)["finding"] = finding
        raise failure
    if is_stopped:
        raise Timeout(finding)
    return finding
