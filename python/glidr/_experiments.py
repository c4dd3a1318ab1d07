"""Many patterns at once: making them, joining them and identifying them."""

import json
import math
import operator
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Literal, NamedTuple

from . import _native
from ._arguments import most_generations, positive, rule_bearer, whole
from ._identity import Identity
from ._pattern import Pattern, as_pattern

_PATTERNS_AT_ONCE = 32_768
_NO_LIMIT = 2**63


def _cores(patterns: Iterable[Pattern]) -> Iterator[_native.Pattern]:
    if isinstance(patterns, Pattern):
        raise TypeError("give several patterns, in a list say")
    for pattern in patterns:
        if not isinstance(pattern, Pattern):
            raise TypeError(f"{pattern!r} is not a pattern; glidr.load makes one")
        yield pattern._core


def identify(
    patterns: Iterable[Pattern],
    *,
    generations: int | None = None,
    timeout: float = 20,
    threads: int | None = None,
    memory: int | None = None,
) -> list[Identity]:
    """What each pattern's own `identify` gives, in their order, on all cores. The limits are those for each pattern."""
    limits = most_generations(generations), timeout, positive("threads", threads), positive("memory", memory)
    unread = _cores(patterns)
    identities: list[Identity] = []
    while batch := list(islice(unread, _PATTERNS_AT_ONCE)):
        identities += map(Identity._from_fields, json.loads(_native.identify_all(batch, *limits)))
    return identities


def union(patterns: Iterable[Pattern]) -> Pattern:
    """The cells of all, as with `|` between them, but in a time that follows their total size."""
    return Pattern._of(_native.Pattern.union_of(list(_cores(patterns))))


def stamp_collection(patterns: Iterable[Pattern], gap: int = 20) -> Pattern:
    """The patterns side by side in rows, with at least `gap` cells between them."""
    return Pattern._of(_native.Pattern.stamp_collection(list(_cores(patterns)), whole("gap", gap, bits=32)))


def glider(direction: Literal["NW", "NE", "SW", "SE"] = "SE", lane: int = 0, timing: int = 0) -> Pattern:
    """A glider. The one that flies south-east is `bo$2bo$3o!` with its corner at (`lane`, 0), `timing` generations on.

    A negative `timing` puts it further back. The other directions are its mirror images in the axes.
    """
    lane, timing = operator.index(lane), operator.index(timing)
    if max(abs(lane), abs(timing)) >= 2**31:
        raise ValueError("lane and timing must be within 2^31 of 0")
    return Pattern._of(_native.Pattern.glider(direction, lane, timing))


class Collision(NamedTuple):
    """One way for gliders to collide."""

    pattern: Pattern
    """A few generations before anything meets. A target is where and as it was given."""
    identity: Identity
    """What becomes of it."""


class CollisionTimeout(TimeoutError):
    """The time ran out before all collisions were listed."""

    def __init__(self, collisions: list[Collision]) -> None:
        super().__init__(f"the time ran out, with {len(collisions)} listed")
        self.collisions = collisions
        """Those that had been listed by then."""

    def __reduce__(self) -> tuple[type["CollisionTimeout"], tuple[list[Collision]]]:
        return CollisionTimeout, (self.collisions,)


def collide(
    target: Pattern | str | None = None,
    *,
    gliders: int | None = None,
    window: int = 32,
    makes: Pattern | str | None = None,
    clean: bool = False,
    rule: str | None = None,
    limit: int | None = None,
    timeout: float = math.inf,
    threads: int | None = None,
    memory: int | None = None,
) -> list[Collision]:
    """Each different way for gliders to hit one another or `target`: by default two gliders, or one with a target.

    All arrive within `window` generations of the first meeting. Only those are kept that leave the objects of `makes`,
    with `clean` nothing else, and at most `limit` of them. If the time runs out, it raises `CollisionTimeout`.
    """
    if clean and makes is None:
        raise ValueError("clean needs makes")
    if target is None:
        core = rule_bearer(rule or "B3/S23")
    else:
        target = as_pattern(target)
        core = (target if rule is None else target.with_rule(rule))._core
    if gliders is None:
        gliders = 1 if target else 2
    listed, is_stopped = _native.collide(
        core,
        (whole("gliders", gliders, bits=32), whole("window", window, bits=32)),
        None if makes is None else (as_pattern(makes)._core, clean),
        positive("limit", limit) or _NO_LIMIT,
        timeout,
        (positive("threads", threads), positive("memory", memory)),
    )
    collisions = [Collision(Pattern._of(pattern), Identity._from_json(identity)) for pattern, identity in listed]
    if is_stopped:
        raise CollisionTimeout(collisions)
    return collisions
