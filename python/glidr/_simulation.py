"""A pattern in motion."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, final

from . import _native
from ._arguments import Count, Rectangle, StrPath, count, positive, warn
from ._arrays import as_counts, states_of
from ._pattern import Bounds, Pattern
from ._signals import unwinding_on_signals

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


@final
class Simulation:
    """A pattern that advances in place and keeps its engine, so that many short steps cost little.

    After Ctrl-C or an error it holds the generation that it had reached, and can go on.
    """

    __slots__ = ("_core",)

    def __init__(
        self, pattern: Pattern, *, engine: str = "auto", threads: int | None = None, memory: int | None = None
    ) -> None:
        """`memory` is in bytes."""
        if not isinstance(pattern, Pattern):
            raise TypeError("a simulation starts from a Pattern, such as glidr.load gives")
        self._core = _native.Simulation(pattern._core, engine, positive("threads", threads), positive("memory", memory))

    @property
    def generation(self) -> int:
        """The generation reached."""
        return self._core.generation()

    @property
    def population(self) -> int:
        """The number of cells that are not dead."""
        return self._core.population()

    @property
    def bounds(self) -> Bounds | None:
        """The smallest rectangle that holds every cell; None if there is none."""
        bounds = self._core.bounds()
        return None if bounds is None else Bounds(*bounds)

    @property
    def engine(self) -> str:
        """The engine at work, which is never "auto"."""
        return self._core.engine()

    @property
    def pattern(self) -> Pattern:
        """The present generation, as a value."""
        return Pattern._of(self._core.pattern())

    def to_numpy(self, region: Rectangle | None = None, *, true_states: bool = True) -> NDArray[np.uint8]:
        """The present generation, as `Pattern.to_numpy` gives it."""
        return states_of(self._core.pattern(), region, true_states)

    def advance(
        self,
        generations: Count | None = None,
        *,
        to: Count | None = None,
        checkpoint: StrPath | None = None,
        checkpoint_every: float = 600,
    ) -> None:
        """Advances by so many generations, or to generation `to`, or else by one.

        `checkpoint` is an .mc or .rle file. It is written every `checkpoint_every` seconds and when the call
        ends, also by Ctrl-C, SIGTERM, SIGHUP or an error. A simulation from the same start goes on
        from it. Any other file that exists is refused.
        """
        if generations is not None and to is not None:
            raise ValueError("give generations or to, not both")
        if to is None:
            to = self.generation + count("generations", 1 if generations is None else generations)
        warn(self._run(count("to", to), False, checkpoint, checkpoint_every))

    def advance_until_stable(
        self, limit: Count | None = None, *, checkpoint: StrPath | None = None, checkpoint_every: float = 600
    ) -> None:
        """Advances to the generation at which it has died, settled or become periodic.

        If that is more than `limit` generations away, it goes just so far and warns. With no limit, a pattern
        that grows for ever is a ValueError.
        """
        target = None if limit is None else self.generation + count("limit", limit)
        warn(self._run(target, True, checkpoint, checkpoint_every))

    def populations(self, generations: Count, step: Count = 1) -> NDArray[Any]:
        """Advances, and gives the population now, after every `step` generations, and at the end."""
        counts, doubts = self._core.populations(count("generations", generations), count("step", step))
        warn(doubts)
        return as_counts(counts)

    def _run(self, target: int | None, until_stable: bool, checkpoint: StrPath | None, interval: float) -> list[str]:
        if checkpoint is None:
            return self._core.run(target, until_stable, None)
        with unwinding_on_signals():
            return self._core.run(target, until_stable, (checkpoint, interval))

    def _repr_png_(self) -> bytes:
        return self.pattern.picture().data

    def __repr__(self) -> str:
        return f"<glidr.Simulation: generation {self.generation:,}, population {self.population:,}, on {self.engine}>"
